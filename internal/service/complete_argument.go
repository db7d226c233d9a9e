package service

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// CompleteArgumentPath offers the directories, and the files whose name contains extension, relative to the current directory.
func CompleteArgumentPath(prefix, extension string) Completion {
	directory, _ := filepath.Split(prefix)
	// A directory that cannot be read has no candidates.
	entries, _ := os.ReadDir(cmp.Or(directory, "."))
	var paths []string
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, directory+entry.Name()+"/")
		} else if extension != "" && strings.Contains(entry.Name(), extension) {
			paths = append(paths, directory+entry.Name())
		}
	}
	return NewCompletion(prefix, paths)
}
