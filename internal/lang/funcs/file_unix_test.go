//go:build unix

package funcs

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/hclconsole/hclconsole/internal/limit"
)

func TestEndlessFiles(t *testing.T) {
	dir := t.TempDir()
	err := errors.Join(
		syscall.Mkfifo(filepath.Join(dir, "pipe"), 0o600),
		os.Symlink(".", filepath.Join(dir, "a")),
		os.Symlink(".", filepath.Join(dir, "b")),
	)
	if err != nil {
		t.Fatal(err)
	}
	ctx := contextFor(Options{BaseDir: dir})
	for _, probe := range []string{`file("pipe")`, `filemd5("pipe")`, `templatefile("pipe", {})`, `file("/dev/zero")`, `fileset(".", "**/x")`} {
		if _, diags := evaluate(ctx, probe); limit.FindError(diags) == nil {
			t.Errorf("%s: expected a limit, got %v", probe, diags)
		}
	}
}
