// Package vfs reads the user's files through FS, so that a Git revision or generated
// files can be substituted for the disk. Only WriteFile and UpdateFile write.
package vfs

import (
	"errors"
	"io/fs"
	"iter"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/hclconsole/hclconsole/internal/limit"
)

// FS is a file system that is safe for concurrent use. Unlike those of io/fs, its
// names are operating system paths: absolute, or relative to the working directory.
type FS interface {
	Open(name string) (fs.File, error)
	Stat(name string) (fs.FileInfo, error)
	Lstat(name string) (fs.FileInfo, error)
	ReadLink(name string) (string, error)
	// List returns the sorted entries of dir that include accepts, or all if it is nil.
	// A Snapshot ignores the others, such as an editor's swap file.
	List(dir string, include func(name string) bool) ([]fs.DirEntry, error)
	// RealPath makes name absolute, and resolves its symbolic links.
	RealPath(name string) (string, error)
}

// Disk is the operating system's file system.
type Disk struct{}

// OrDisk returns files, or the disk if that is nil.
func OrDisk(files FS) FS {
	if files == nil {
		return Disk{}
	}
	return files
}

// Open implements FS.
func (Disk) Open(name string) (fs.File, error) { return os.Open(name) }

// Stat implements FS.
func (Disk) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

// Lstat implements FS.
func (Disk) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(name) }

// ReadLink implements FS.
func (Disk) ReadLink(name string) (string, error) { return os.Readlink(name) }

// List implements FS.
func (Disk) List(dir string, include func(string) bool) ([]fs.DirEntry, error) {
	entries, err := os.ReadDir(dir)
	return filterEntries(entries, include), err
}

// filterEntries removes, in place, the entries that a non-nil include rejects.
func filterEntries(entries []fs.DirEntry, include func(string) bool) []fs.DirEntry {
	return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return include != nil && !include(entry.Name()) })
}

func sortEntries(entries []fs.DirEntry) {
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
}

// RealPath implements FS.
func (Disk) RealPath(name string) (string, error) {
	name, err := makeAbsolute(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

// makeAbsolute preserves "..", which filepath.Abs would resolve lexically across a symbolic link in the working directory.
func makeAbsolute(name string) (string, error) {
	if filepath.IsAbs(name) {
		return name, nil
	}
	if filepath.Separator != '/' {
		return filepath.Abs(name)
	}
	cwd, err := os.Getwd()
	return cwd + "/" + name, err
}

// ErrNotRegular is the error for a directory, pipe or device where a regular file is required.
var ErrNotRegular = errors.New("it is not a regular file")

// ReadFile returns the content of a regular file, within the size limit. It opens nothing
// else: a pipe would block, and a device may never end. Its errors do not name the file.
// For git-crypt's ciphertext the error is a *LockedError.
func ReadFile(files FS, name string) ([]byte, error) {
	info, err := files.Stat(name)
	switch {
	case err != nil:
		return nil, UnwrapPathError(err)
	case !info.Mode().IsRegular():
		return nil, ErrNotRegular
	case info.Size() > limit.StringBytes:
		return nil, newSizeLimitError()
	}
	file, err := files.Open(name)
	if err != nil {
		return nil, UnwrapPathError(err)
	}
	return readAndClose(file, info.Size())
}

// ReadStream reads a pipe or device on the disk to its end, within the size limit. It blocks until a named pipe has a writer.
func ReadStream(name string) ([]byte, error) {
	file, err := os.Open(name)
	if err != nil {
		return nil, UnwrapPathError(err)
	}
	return readAndClose(file, 0)
}

func readAndClose(file fs.File, size int64) ([]byte, error) {
	defer func() { _ = file.Close() }()
	data, err := readUpTo(file, size, limit.StringBytes+1)
	if err != nil {
		return nil, UnwrapPathError(err)
	}
	if len(data) > limit.StringBytes {
		return nil, newSizeLimitError()
	}
	if err := CheckUnlocked(data); err != nil {
		return nil, err
	}
	return data, nil
}

func newSizeLimitError() error {
	return limit.Exceeded("file size", "the file is larger than %d MB", limit.StringBytes>>20)
}

// UnwrapPathError returns the error that an *fs.PathError wraps, or else err.
func UnwrapPathError(err error) error {
	if pathError, ok := errors.AsType[*fs.PathError](err); ok {
		return pathError.Err
	}
	return err
}

// IsAbsent reports whether err means that a file does not exist.
func IsAbsent(err error) bool {
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

// Exists reports whether name exists, following symbolic links.
func Exists(files FS, name string) bool {
	_, err := files.Stat(name)
	return err == nil
}

// WalkAncestors yields dir, an absolute path, and then each of its ancestors.
func WalkAncestors(dir string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for current := dir; yield(current) && current != filepath.Dir(current); current = filepath.Dir(current) {
			continue
		}
	}
}

// FormatPath formats path for display: with slashes, and relative to the working directory if possible.
func FormatPath(path string) string {
	if workingDir, err := (Disk{}).RealPath("."); err == nil && filepath.IsAbs(path) {
		if relative, err := filepath.Rel(workingDir, path); err == nil {
			path = relative
		}
	}
	return filepath.ToSlash(path)
}
