package vfs

import (
	"os"
	"path/filepath"
)

// IsSameFile reports whether both names exist and denote one file on disk.
func IsSameFile(files FS, first, second string) bool {
	firstInfo, firstErr := files.Stat(first)
	secondInfo, secondErr := files.Stat(second)
	return firstErr == nil && secondErr == nil && os.SameFile(firstInfo, secondInfo)
}

// Contains reports whether path is dir or is below it. The comparison is lexical.
func Contains(dir, path string) bool {
	relative, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(relative)
}

// ResolveExisting is FS.RealPath for a name that need not exist: the elements after the last existing one are appended unchanged.
func ResolveExisting(files FS, name string) string {
	if path, err := files.RealPath(name); err == nil {
		return path
	}
	parent := filepath.Dir(name)
	if parent == name {
		return name
	}
	return filepath.Join(ResolveExisting(files, parent), filepath.Base(name))
}

// ResolveParent is ResolveExisting, except that it does not follow a symbolic link in the last element of name.
func ResolveParent(files FS, name string) string {
	dir, base := filepath.Split(name)
	return filepath.Join(ResolveExisting(files, dir+"."), base)
}
