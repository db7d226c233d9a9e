//go:build unix

package vfs

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

func expectFile(t *testing.T, path, expectedContent string, expectedMode fs.FileMode) {
	t.Helper()
	content, readErr := os.ReadFile(path)
	info, statErr := os.Lstat(path)
	if err := errors.Join(readErr, statErr); err != nil {
		t.Fatal(err)
	}
	if string(content) != expectedContent || info.Mode() != expectedMode {
		t.Errorf("%s has %q and mode %v, expected %q and %v", path, content, info.Mode(), expectedContent, expectedMode)
	}
}

func TestWriteFileFollowsLinksAndKeepsPermissions(t *testing.T) {
	directory := t.TempDir()
	link, target := filepath.Join(directory, "link"), filepath.Join(directory, "target")
	if err := errors.Join(os.Symlink("target", link), WriteFile(link, []byte("created"), 0o640)); err != nil {
		t.Fatal(err)
	}
	expectFile(t, target, "created", 0o640)
	if err := WriteFile(link, []byte("replaced"), 0o600); err != nil {
		t.Fatal(err)
	}
	expectFile(t, target, "replaced", 0o640)
}

func TestWriteFileRejectsLinkCycle(t *testing.T) {
	link := filepath.Join(t.TempDir(), "link")
	if err := os.Symlink("link", link); err != nil {
		t.Fatal(err)
	}
	if err := WriteFile(link, []byte("text"), 0o600); err == nil {
		t.Error("expected an error")
	}
}

func TestConcurrentUpdatesAreNotLost(t *testing.T) {
	const writerCount = 16
	directory := t.TempDir()
	path := filepath.Join(directory, "file")
	var writers sync.WaitGroup
	for range writerCount {
		writers.Go(func() {
			err := UpdateFile(path, 0o600, func() ([]byte, error) {
				content, _ := os.ReadFile(path)
				return append(content, 'x'), nil
			})
			if err != nil {
				t.Error(err)
			}
		})
	}
	writers.Wait()
	expectFile(t, path, strings.Repeat("x", writerCount), 0o600)
	if entries, _ := os.ReadDir(directory); len(entries) != 1 {
		t.Errorf("the directory contains %v", entries)
	}
}
