package vfs

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/moby/sys/atomicwriter"
	"github.com/rogpeppe/go-internal/lockedfile"

	"github.com/hclconsole/hclconsole/internal/supervise"
)

// WriteFile replaces a file on disk atomically: after a failure or a signal it has the old content or the new.
// It follows symbolic links. An existing file keeps its permissions, and a new one gets newFileMode.
func WriteFile(name string, content []byte, newFileMode fs.FileMode) error {
	target, err := resolveTarget(name)
	if err != nil {
		return err
	}
	_, release := supervise.DelayTermination(context.Background())
	defer release()
	return replaceFile(target, content, newFileMode)
}

// UpdateFile is WriteFile for content that depends on the file's current content, which compute must read.
// Calls for the same file are serialized, also across processes, so no update is lost.
func UpdateFile(name string, newFileMode fs.FileMode, compute func() ([]byte, error)) error {
	target, err := resolveTarget(name)
	if err != nil {
		return err
	}
	_, release := supervise.DelayTermination(context.Background())
	defer release()
	unlock, err := acquireLock(target + ".hclconsole-lock")
	if err != nil {
		return UnwrapPathError(err)
	}
	defer unlock()
	content, err := compute()
	if err != nil {
		return err
	}
	return replaceFile(target, content, newFileMode)
}

func replaceFile(target string, content []byte, mode fs.FileMode) error {
	if info, err := os.Stat(target); err == nil {
		mode = info.Mode().Perm()
	}
	return UnwrapPathError(atomicwriter.WriteFile(target, content, mode))
}

// resolveTarget returns the absolute path, without symbolic links, of the file that name refers to. That file need not exist.
func resolveTarget(name string) (string, error) {
	const maxLinks = 40
	for range maxLinks {
		directory, base := filepath.Split(name)
		directory, err := Disk{}.RealPath(directory + ".")
		if err != nil {
			return "", UnwrapPathError(err)
		}
		name = filepath.Join(directory, base)
		destination, err := os.Readlink(name)
		if err != nil {
			return name, nil //nolint:nilerr // The file is absent or is not a link.
		}
		if name = destination; !filepath.IsAbs(name) {
			name = directory + string(filepath.Separator) + name
		}
	}
	return "", syscall.ELOOP
}

// acquireLock creates and locks the file at path. Unlock removes it.
func acquireLock(path string) (unlock func(), err error) {
	for {
		file, err := lockedfile.Edit(path)
		if err != nil {
			return nil, err
		}
		locked, err := file.Stat()
		if err != nil {
			return nil, errors.Join(err, file.Close())
		}
		// The previous holder may have removed the file while this call waited for it.
		if current, err := os.Stat(path); err == nil && os.SameFile(locked, current) {
			return func() {
				if os.Remove(path) != nil {
					// Windows removes only a file that no process has open.
					defer func() { _ = os.Remove(path) }()
				}
				_ = file.Close()
			}, nil
		}
		_ = file.Close()
	}
}
