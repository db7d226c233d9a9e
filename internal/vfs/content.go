package vfs

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"hash"
	"io"
	"io/fs"
	"sync"
)

// Hash is a SHA-256 digest.
type Hash [sha256.Size]byte

// String returns the digest in hexadecimal.
func (h Hash) String() string { return hex.EncodeToString(h[:]) }

// content is one version of a file. It is immutable, and shared between Snapshots.
type content struct {
	// data is valid only if isRetained is true.
	data       []byte
	isRetained bool
	size       int64
	getHash    func() Hash
}

// newRetainedContent defers hashing, which most runs never need.
func newRetainedContent(data []byte) *content {
	return &content{data: data, isRetained: true, size: int64(len(data)), getHash: sync.OnceValue(func() Hash { return sha256.Sum256(data) })}
}

func newStreamedContent(size int64, digest Hash) *content {
	return &content{size: size, getHash: func() Hash { return digest }}
}

// countAgainstLimit returns the bytes that count towards maxRetainedTotalBytes. A larger file is retained only by ReadShared, whose caller keeps it anyway.
func (c *content) countAgainstLimit() int64 {
	if c == nil || !c.isRetained || c.size > maxRetainedFileBytes {
		return 0
	}
	return c.size
}

// memoryFile is an open file whose content is in memory.
type memoryFile struct {
	*bytes.Reader
	info fs.FileInfo
	data []byte
}

func newMemoryFile(info fs.FileInfo, data []byte) *memoryFile {
	return &memoryFile{bytes.NewReader(data), info, data}
}

func (f *memoryFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f *memoryFile) Close() error               { return nil }

// streamedFile hashes what is read from it, and calls record at the end of the file.
type streamedFile struct {
	fs.File
	source io.Reader
	hasher hash.Hash
	size   int64
	record func(*content) *content
}

func (f *streamedFile) Read(buffer []byte) (int, error) {
	count, err := f.source.Read(buffer)
	f.hasher.Write(buffer[:count])
	f.size += int64(count)
	if errors.Is(err, io.EOF) {
		f.record(newStreamedContent(f.size, Hash(f.hasher.Sum(nil))))
	}
	return count, err
}

// ReadShared returns at most maxBytes of a regular file that has just been opened and has the given size. The caller must not
// modify the result: a Snapshot that opened the file keeps the same bytes, whatever their size, and hashes them only on demand.
func ReadShared(file fs.File, size, maxBytes int64) ([]byte, error) {
	switch file := file.(type) {
	case *memoryFile:
		return file.data[:min(int64(len(file.data)), maxBytes)], nil
	case *streamedFile:
		data, err := readUpTo(file.source, size, maxBytes)
		if err != nil {
			return nil, err
		}
		return file.record(newRetainedContent(data)).data, nil
	default:
		return readUpTo(file, size, maxBytes)
	}
}

// readUpTo allocates once if reader has expectedSize bytes, which halves the peak memory.
func readUpTo(reader io.Reader, expectedSize, maxBytes int64) ([]byte, error) {
	buffer := bytes.NewBuffer(make([]byte, 0, expectedSize+bytes.MinRead))
	_, err := buffer.ReadFrom(io.LimitReader(reader, maxBytes))
	return buffer.Bytes(), err
}

// hashFile reads a regular file to its end.
func hashFile(files FS, name string) (Hash, error) {
	file, err := files.Open(name)
	if err != nil {
		return Hash{}, err
	}
	defer func() { _ = file.Close() }()
	hasher := sha256.New()
	_, err = io.Copy(hasher, file)
	return Hash(hasher.Sum(nil)), err
}
