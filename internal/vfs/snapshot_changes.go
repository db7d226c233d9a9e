package vfs

import (
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// timestampResolution bounds the interval within which two writes can leave a file with the same modification time.
const timestampResolution = 50 * time.Millisecond

// comparison is the result of comparing the recorded content with the file that had stamp at time.
type comparison struct {
	stamp   Stamp
	time    time.Time
	isEqual bool
}

// appliesTo reports whether the comparison still holds for a file with the current stamp.
func (c comparison) appliesTo(current Stamp) bool {
	return c.stamp.Equal(current) && c.time.Sub(current.info.ModTime()).Abs() > timestampResolution
}

// compare compares the record with the file called name in files: by content hash if the file has been read, and otherwise by stamp.
func (r fileRecord) compare(files FS, name string) comparison {
	result, recorded := comparison{time: time.Now(), stamp: ReadStamp(files, name)}, newStamp(r.info, r.err)
	switch current := result.stamp.info; {
	case r.content == nil || !recorded.CanReread() || current == nil:
		result.isEqual = recorded.Equal(result.stamp)
	case r.lastComparison.appliesTo(result.stamp):
		return r.lastComparison
	case current.Mode() == r.info.Mode() && (current.Size() == r.info.Size() || current.Size() == r.content.size):
		digest, err := hashFile(files, name)
		result.isEqual = err == nil && digest == r.content.getHash()
	}
	return result
}

// copyRecords returns copies that can be read without the lock.
func (s *Snapshot) copyRecords() (files map[string]fileRecord, listings map[string]listing) {
	s.mu.Lock()
	defer s.mu.Unlock()
	listings = make(map[string]listing, len(s.listings))
	for dir, recorded := range s.listings {
		copied := *recorded
		copied.isIncluded = maps.Clone(recorded.isIncluded)
		listings[dir] = copied
	}
	return maps.Clone(s.files), listings
}

// ListChanged returns the sorted names, as they were passed to the Snapshot, of the files that were edited, added or removed
// since their first access. A file that was rewritten with the content that was read is not among them.
// It reads only the files whose stamp differs, once for each stamp.
func (s *Snapshot) ListChanged() []string {
	files, listings := s.copyRecords()
	var changed, unread []string
	// touched maps the real path of each file that has a new stamp and the same content to its recorded stamp.
	touched := map[string]Stamp{}
	for name, record := range files {
		result, recorded := record.compare(s.base, name), newStamp(record.info, record.err)
		switch {
		case !result.isEqual && record.content == nil:
			unread = append(unread, name)
		case !result.isEqual:
			changed = append(changed, name)
		case !recorded.Equal(result.stamp):
			touched[ResolveExisting(s.base, name)] = recorded
		}
		if record.content != nil {
			s.recordComparison(name, result)
		}
	}
	for _, name := range unread {
		// The file may have been read under another name.
		if stamp, isTouched := touched[ResolveExisting(s.base, name)]; !isTouched || !stamp.Equal(newStamp(files[name].info, files[name].err)) {
			changed = append(changed, name)
		}
	}
	for dir, recorded := range listings {
		changed = append(changed, recorded.listChanged(s.base, dir)...)
	}
	slices.Sort(changed)
	return slices.Compact(changed)
}

func (s *Snapshot) recordComparison(name string, result comparison) {
	s.mu.Lock()
	defer s.mu.Unlock()
	record := s.files[name]
	record.lastComparison = result
	s.files[name] = record
}

// listChanged returns the added and removed entries of dir that a filter accepts.
func (l listing) listChanged(files FS, dir string) []string {
	current, err := files.List(dir, nil)
	if (l.err == nil) != (err == nil) {
		return []string{dir}
	}
	var changed []string
	for _, entry := range slices.Concat(current, l.entries) {
		name := entry.Name()
		if hasEntry(current, name) == hasEntry(l.entries, name) {
			continue
		}
		if l.isUnfiltered || l.isIncluded[name] || slices.ContainsFunc(l.filters, func(include func(string) bool) bool { return include(name) }) {
			changed = append(changed, filepath.Join(dir, name))
		}
	}
	return changed
}

func hasEntry(sorted []fs.DirEntry, name string) bool {
	_, found := slices.BinarySearchFunc(sorted, name, func(entry fs.DirEntry, name string) int { return strings.Compare(entry.Name(), name) })
	return found
}

// ShareContent reports whether the file called name has the content that previous read, and if so shares that content instead
// of reading it. A pipe, and a file that is still missing, count as unchanged. With ignoresStamps it always compares the hashes.
func (s *Snapshot) ShareContent(previous *Snapshot, name string, ignoresStamps bool) bool {
	previous.mu.Lock()
	before, isRecorded := previous.files[name]
	previous.mu.Unlock()
	if !isRecorded {
		return false
	}
	if ignoresStamps {
		before.lastComparison = comparison{}
	}
	record := s.getRecord(name)
	switch {
	case record.content != nil && before.content != nil:
		if record.content != before.content && record.content.getHash() != before.content.getHash() {
			return false
		}
	case before.content == nil && before.err == nil, !before.compare(s.base, name).isEqual:
		return false
	}
	if before.content != nil {
		s.recordContent(name, before.content)
	}
	return true
}

// Clone returns a Snapshot of base with the records of s, except that it reads again whatever is at or below changedPaths,
// which are real paths. The result does not retain s.
func (s *Snapshot) Clone(base FS, changedPaths []string) *Snapshot {
	// isChanged is false for the ancestors of the changed paths, which may have been created.
	isChanged := map[string]bool{}
	for _, path := range changedPaths {
		for ancestor := range WalkAncestors(path) {
			isChanged[ancestor] = isChanged[ancestor] || ancestor == path
		}
	}
	classify := func(name string) (isInside, isAncestor bool) {
		// A symbolic link in name may itself be what has changed.
		for _, path := range []string{ResolveExisting(s.base, name), ResolveExisting(base, name)} {
			_, isListed := isChanged[path]
			isAncestor = isAncestor || isListed
			for ancestor := range WalkAncestors(path) {
				isInside = isInside || isChanged[ancestor]
			}
		}
		return isInside || isChanged[ResolveParent(base, name)], isAncestor
	}
	next := NewSnapshot(base)
	files, listings := s.copyRecords()
	for name, record := range files {
		if isInside, isAncestor := classify(name); !isInside && !isAncestor {
			next.files[name] = record
			next.retainedBytes += record.content.countAgainstLimit()
		} else if info, err := next.Stat(name); err == nil && info.Mode().IsRegular() && record.content != nil {
			// The reader of the file reports a failure.
			_, _ = hashFile(next, name)
		}
	}
	for dir, recorded := range listings {
		// A filter may retain the values of its caller.
		recorded.filters = nil
		if isInside, isAncestor := classify(dir); isInside || isAncestor {
			realDir := ResolveExisting(base, dir)
			recorded.update(base, dir, func(name string) bool {
				_, isListed := isChanged[filepath.Join(realDir, name)]
				return isInside || isListed
			})
		}
		next.listings[dir] = &recorded
	}
	return next
}

// update replaces the entries whose names isAffected accepts with the current ones.
func (l *listing) update(files FS, dir string, isAffected func(name string) bool) {
	current, err := files.List(dir, isAffected)
	for _, entry := range current {
		// An earlier call of List may have returned it, had it existed.
		l.isIncluded[entry.Name()] = l.isIncluded[entry.Name()] || !hasEntry(l.entries, entry.Name())
	}
	l.entries, l.err = append(filterEntries(slices.Clone(l.entries), func(name string) bool { return !isAffected(name) }), current...), err
	sortEntries(l.entries)
}

// WriteManifest writes a deterministic description of everything that has been accessed: the content hash of each file that
// was read, the stamp of each other file, and the names that List has returned. It also reads and describes extraPaths.
func (s *Snapshot) WriteManifest(w io.Writer, extraPaths []string) {
	files, listings := s.copyRecords()
	extra := NewSnapshot(s.base)
	for _, path := range extraPaths {
		if files[path].content == nil {
			// A file that cannot be read is described by its stamp.
			_, _ = hashFile(extra, path)
			files[path] = extra.getRecord(path)
		}
	}
	descriptions, lines := map[string]string{}, map[string]bool{}
	for name, record := range files {
		// All names of one file share a description, which is the hash if it was read under any of them.
		path := ResolveExisting(s.base, name)
		if absolute, _ := filepath.Abs(name); absolute != path {
			lines[fmt.Sprintf("link %q %q\n", absolute, path)] = true
		}
		descriptions[path] = max(descriptions[path], record.describe())
	}
	for path, description := range descriptions {
		lines[fmt.Sprintf("file %q %s\n", path, description)] = true
	}
	for dir, recorded := range listings {
		for _, entry := range filterEntries(slices.Clone(recorded.entries), func(name string) bool { return recorded.isIncluded[name] }) {
			lines[fmt.Sprintf("entry %q %q\n", dir, entry.Name())] = true
		}
	}
	for _, line := range slices.Sorted(maps.Keys(lines)) {
		_, _ = io.WriteString(w, line)
	}
}

// describe returns a text that sorts last if it has the content hash.
func (r fileRecord) describe() string {
	switch {
	case r.content != nil:
		return fmt.Sprint("sha256 ", r.content.getHash(), r.info.Mode())
	case r.err != nil:
		return "absent"
	case r.info.Mode().IsRegular():
		return fmt.Sprint("metadata ", r.info.Mode(), r.info.Size(), r.info.ModTime().UnixNano())
	default:
		return "mode " + r.info.Mode().Type().String()
	}
}
