package vfs_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/vfs"
)

// caseInsensitiveDisk resolves the directory name Infra to infra.
type caseInsensitiveDisk struct{ vfs.Disk }

func (caseInsensitiveDisk) Lstat(name string) (fs.FileInfo, error) {
	return os.Lstat(strings.ReplaceAll(name, "Infra", "infra"))
}

func TestOverlayFoldsCaseOnlyIfItsBaseDoes(t *testing.T) {
	dir := vfs.ResolveExisting(vfs.Disk{}, t.TempDir())
	if err := os.Mkdir(filepath.Join(dir, "infra"), 0o700); err != nil {
		t.Fatal(err)
	}
	isDiskInsensitive := vfs.Exists(vfs.Disk{}, filepath.Join(dir, "Infra"))
	for base, expected := range map[vfs.FS]bool{caseInsensitiveDisk{}: true, vfs.Disk{}: isDiskInsensitive} {
		overlay := vfs.NewOverlay(base)
		overlay.Add(filepath.Join(dir, "infra", "main.tf"), nil)
		if actual := vfs.Exists(overlay, filepath.Join(dir, "Infra", "main.tf")); actual != expected {
			t.Errorf("over %T, Exists returns %t", base, actual)
		}
	}
}
