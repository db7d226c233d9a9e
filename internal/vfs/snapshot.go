package vfs

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"io"
	"io/fs"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Open retains the content of a file within both limits. Other files, such as the archives
// that a module hashes, are streamed from the base at each Open, and only their hash is recorded.
const (
	maxRetainedFileBytes  = 1 << 20
	maxRetainedTotalBytes = 32 << 20
)

// Snapshot is an FS that records the first result of Stat, Open and List for each name, including
// failures of Stat and List, and returns it from then on. Each file that is read to its end has a content hash.
type Snapshot struct {
	base     FS
	isClosed atomic.Bool

	mu            sync.Mutex
	files         map[string]fileRecord
	listings      map[string]*listing
	retainedBytes int64
}

// fileRecord is what a Snapshot knows of one name.
type fileRecord struct {
	// info and err are the result of Stat.
	info fs.FileInfo
	err  error
	// content is nil until the file has been read to its end.
	content *content
	// lastComparison saves hashing the file again while its stamp stays the same.
	lastComparison comparison
}

// listing is the unfiltered result of List for one directory.
type listing struct {
	entries []fs.DirEntry
	err     error
	// isIncluded has the names that a call of List has returned.
	isIncluded map[string]bool
	// filters holds the include argument of each call. It is no longer extended once isUnfiltered is true.
	filters      []func(string) bool
	isUnfiltered bool
}

// NewSnapshot returns a Snapshot of base with no recorded accesses.
func NewSnapshot(base FS) *Snapshot {
	return &Snapshot{base: base, files: map[string]fileRecord{}, listings: map[string]*listing{}}
}

// Base returns the underlying file system. Accesses through it are not recorded.
func (s *Snapshot) Base() FS { return s.base }

// Close makes every later Open fail, which stops abandoned work from reading further files.
func (s *Snapshot) Close() { s.isClosed.Store(true) }

// IsClosed reports whether Close has been called.
func (s *Snapshot) IsClosed() bool { return s.isClosed.Load() }

// getRecord returns the record of name, and creates it before the first use of the file, so that a concurrent edit is detected later.
func (s *Snapshot) getRecord(name string) fileRecord {
	s.mu.Lock()
	record, isRecorded := s.files[name]
	s.mu.Unlock()
	if isRecorded {
		return record
	}
	now := time.Now()
	info, err := s.base.Stat(name)
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, isRecorded := s.files[name]; !isRecorded {
		s.files[name] = fileRecord{info: info, err: err, lastComparison: comparison{stamp: newStamp(info, err), time: now, isEqual: true}}
	}
	return s.files[name]
}

// recordContent returns the content that is recorded for name after the call. The first retained content wins, or else the first.
func (s *Snapshot) recordContent(name string, c *content) *content {
	s.mu.Lock()
	defer s.mu.Unlock()
	record := s.files[name]
	if record.content == nil || c.isRetained && !record.content.isRetained {
		record.content = c
		s.files[name] = record
		s.retainedBytes += c.countAgainstLimit()
	}
	return record.content
}

// Stat implements FS.
func (s *Snapshot) Stat(name string) (fs.FileInfo, error) {
	record := s.getRecord(name)
	return record.info, record.err
}

// Lstat implements FS.
func (s *Snapshot) Lstat(name string) (fs.FileInfo, error) {
	s.getRecord(name)
	return s.base.Lstat(name)
}

// ReadLink implements FS.
func (s *Snapshot) ReadLink(name string) (string, error) { return s.base.ReadLink(name) }

// RealPath implements FS.
func (s *Snapshot) RealPath(name string) (string, error) {
	s.getRecord(name)
	return s.base.RealPath(name)
}

// Open implements FS.
func (s *Snapshot) Open(name string) (fs.File, error) {
	if s.isClosed.Load() {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrClosed}
	}
	record := s.getRecord(name)
	if record.err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: UnwrapPathError(record.err)}
	}
	if record.content != nil && record.content.isRetained {
		return newMemoryFile(record.info, record.content.data), nil
	}
	file, err := s.base.Open(name)
	if err != nil || record.info.IsDir() {
		return file, err
	}
	if !record.info.Mode().IsRegular() {
		// No later read of a pipe can be compared with this one, so a unique value replaces its hash.
		s.recordContent(name, newStreamedContent(0, sha256.Sum256([]byte(rand.Text()))))
		return file, nil
	}
	stream := &streamedFile{File: file, source: file, hasher: sha256.New(), record: func(c *content) *content { return s.recordContent(name, c) }}
	size := record.info.Size()
	if !s.canRetain(size) {
		return stream, nil
	}
	data, err := readUpTo(file, size, size+1)
	if err == nil && int64(len(data)) > size {
		// Some files, such as those under /proc, are longer than their reported size.
		stream.source = io.MultiReader(bytes.NewReader(data), file)
		return stream, nil
	}
	_ = file.Close()
	if err != nil {
		return nil, err
	}
	return newMemoryFile(record.info, s.recordContent(name, newRetainedContent(data)).data), nil
}

func (s *Snapshot) canRetain(size int64) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return size <= maxRetainedFileBytes && s.retainedBytes+size <= maxRetainedTotalBytes
}

// List implements FS.
func (s *Snapshot) List(dir string, include func(string) bool) ([]fs.DirEntry, error) {
	recorded := s.getListing(dir)
	entries := filterEntries(slices.Clone(recorded.entries), include)
	s.mu.Lock()
	defer s.mu.Unlock()
	if recorded.isUnfiltered = recorded.isUnfiltered || include == nil; !recorded.isUnfiltered {
		recorded.filters = append(recorded.filters, include)
	}
	for _, entry := range entries {
		recorded.isIncluded[entry.Name()] = true
	}
	return entries, recorded.err
}

func (s *Snapshot) getListing(dir string) *listing {
	s.mu.Lock()
	recorded := s.listings[dir]
	s.mu.Unlock()
	if recorded != nil {
		return recorded
	}
	entries, err := s.base.List(dir, nil)
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.listings[dir] == nil {
		s.listings[dir] = &listing{entries: entries, err: err, isIncluded: map[string]bool{}}
	}
	return s.listings[dir]
}
