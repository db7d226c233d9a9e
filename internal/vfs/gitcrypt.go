package vfs

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
)

// gitCryptHeader starts every file that git-crypt has encrypted.
const gitCryptHeader = "\x00GITCRYPT\x00"

// LockedError is the error for a file that git-crypt has encrypted and not unlocked.
type LockedError struct {
	// Digest is the hash of the ciphertext. git-crypt is deterministic, so equal digests mean equal content.
	Digest string
}

func (*LockedError) Error() string { return "it is locked by git-crypt; run git-crypt unlock" }

// CheckUnlocked returns a *LockedError if content is git-crypt's ciphertext, and otherwise nil.
func CheckUnlocked(content []byte) error {
	if !bytes.HasPrefix(content, []byte(gitCryptHeader)) {
		return nil
	}
	sum := sha256.Sum256(content)
	return &LockedError{Digest: hex.EncodeToString(sum[:])}
}

// FindLock returns the LockedError that ReadFile would return for name, or nil. Of any other file it reads only the first bytes.
func FindLock(files FS, name string) *LockedError {
	if info, err := files.Stat(name); err != nil || !info.Mode().IsRegular() {
		return nil
	}
	file, err := files.Open(name)
	if err != nil {
		return nil
	}
	defer func() { _ = file.Close() }()
	header := make([]byte, len(gitCryptHeader))
	if _, err := io.ReadFull(file, header); err != nil || string(header) != gitCryptHeader {
		return nil
	}
	_, err = ReadFile(files, name)
	locked, _ := errors.AsType[*LockedError](err)
	return locked
}
