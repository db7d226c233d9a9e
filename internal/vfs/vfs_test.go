package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

// createTree writes files whose content is their name, and returns their directory.
func createTree(t *testing.T, names ...string) string {
	t.Helper()
	files := fixture.Files{}
	for _, name := range names {
		files[name] = name
	}
	return files.Extract(t)
}

func TestOverlay(t *testing.T) {
	dir := createTree(t, "kept", "masked", "removed", "old/a", "recreated/a", "sub/a")
	if err := os.Symlink("new/deep", filepath.Join(dir, "into")); err != nil {
		t.Skip(err)
	}
	o := NewOverlay(Disk{})
	o.Add(filepath.Join(dir, "masked"), []byte("over"))
	o.Add(filepath.Join(dir, "new/deep/file"), []byte("deep"))
	o.Add(filepath.Join(dir, "sub/b"), []byte("b"))
	o.AddLink(filepath.Join(dir, "link"), "sub")
	o.AddLink(filepath.Join(dir, "loop"), "loop")
	for _, name := range []string{"removed", "old", "recreated"} {
		o.Remove(filepath.Join(dir, name))
	}
	o.Add(filepath.Join(dir, "recreated/b"), []byte("again"))

	for name, expected := range map[string]string{
		"kept": "kept", "masked": "over", "link/a": "sub/a", "link/b": "b", "into/file": "deep", "into/../deep/file": "deep", "recreated/b": "again",
	} {
		if actual, err := ReadFile(o, dir+"/"+name); err != nil || string(actual) != expected {
			t.Errorf("%s: actual %q, %v; expected %q", name, actual, err, expected)
		}
	}
	for _, name := range []string{"removed", "old/a", "recreated/a", "masked/x", "new/x"} {
		if _, err := o.Stat(filepath.Join(dir, name)); !IsAbsent(err) {
			t.Errorf("%s: actual %v, expected it absent", name, err)
		}
	}
	if _, err := o.Stat(filepath.Join(dir, "loop")); err == nil || errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a loop of links: actual %v", err)
	}
	for name, expected := range map[string]string{".": "into kept link loop masked new recreated sub", "link": "a b", "recreated": "b", "new": "deep"} {
		if entries, err := o.List(filepath.Join(dir, name), nil); err != nil || strings.Join(listNames(entries), " ") != expected {
			t.Errorf("%s lists %v, %v; expected %s", name, listNames(entries), err, expected)
		}
	}
	if actual, _ := o.RealPath(filepath.Join(dir, "link")); actual != filepath.Join(dir, "sub") {
		t.Errorf("the link resolves to %s", actual)
	}
}

func listNames(entries []fs.DirEntry) []string {
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}
