//go:build unix

package loader

import (
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/limit"
)

func TestLinksAndSpecialFiles(t *testing.T) {
	dir := fixture.Files{
		"real/root/main.tf": `module "m" { source = "../link" }`, "real/root/huge.tf": "", "real/m/main.tf": "", "shared.txt": "locals { a = 1 }",
	}.Extract(t)
	in := func(name string) string { return filepath.Join(dir, name) }
	if err := errors.Join(
		os.Symlink("real/root", in("root")), os.Symlink("m", in("real/link")), os.Symlink("../../shared.txt", in("root/shared.tf")),
		os.Symlink("nowhere", in("root/dangling.tf")), os.Symlink("nowhere", in("root/.#main.tf")),
		syscall.Mkfifo(in("root/pipe.tf"), 0o600), os.Truncate(in("root/huge.tf"), limit.StringBytes+1),
	); err != nil {
		t.Fatal(err)
	}
	root := mustLoad(t, Options{Dir: in("root")}).Root
	assertDiagnostics(t, root.Diagnostics, "dangling.tf:1 Failed to read file", "huge.tf:1 Limit exceeded", "pipe.tf:1 Failed to read file")
	assertEqual(t, "linked file", evaluateToJSON(t, root.Locals["a"].Expr), "1")
	assertEqual(t, "path.module", mustChild(t, root, "m").Dir, "../m")
}
