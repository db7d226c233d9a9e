package vfs

import (
	"io/fs"
	"os"
)

// Stamp identifies a version of a file by its metadata.
type Stamp struct {
	// info is nil for a missing file, and for a pipe or device, which cannot be read a second time.
	info fs.FileInfo
}

// ReadStamp returns the current stamp of the file called name.
func ReadStamp(files FS, name string) Stamp { return newStamp(files.Stat(name)) }

func newStamp(info fs.FileInfo, err error) Stamp {
	if err != nil || !info.Mode().IsRegular() && !info.IsDir() {
		return Stamp{}
	}
	return Stamp{info}
}

// CanReread reports whether the stamp is that of a regular file or a directory.
func (s Stamp) CanReread() bool { return s.info != nil }

// Equal reports whether s and other identify the same version. A directory's entries do not affect its stamp.
func (s Stamp) Equal(other Stamp) bool {
	a, b := s.info, other.info
	if file, isInMemory := a.(*node); isInMemory && !file.IsDir() {
		// It has no modification time.
		return a == b
	}
	switch {
	case a == nil || b == nil:
		return a == nil && b == nil
	case a.Mode() != b.Mode() || a.Sys() != nil && !os.SameFile(a, b):
		return false
	default:
		return a.IsDir() || a.Size() == b.Size() && a.ModTime().Equal(b.ModTime())
	}
}
