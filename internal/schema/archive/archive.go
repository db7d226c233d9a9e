// Package archive stores one line of text for each type of a provider release, so that one type can be read without the others.
// Schemas and provider metadata share it.
//
// An archive is a zip file of sorted lines "KEY TEXT", split into entries of about 12 KB that are named after their first key, so
// that a lookup inflates only one entry. The zip comment, which ends the file, is the format name, a space, and eight hexadecimal
// digits: the CRC-32 of every byte before them.
package archive

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"sort"
	"strings"
	"sync"

	"github.com/hclconsole/hclconsole/internal/limit"
)

// Archive is an open archive. It is safe for concurrent use.
type Archive struct {
	entries []*zip.File
	// inflated holds the text of the entries that Line has read. A module's types are mostly neighbours, as those of aws_iam are.
	inflated sync.Map
}

// Format names what the lines of an archive mean, and begins its comment.
type Format string

const (
	checksumDigits = 8
	// entryBytes trades the size of the bundle against the time of one look-up.
	entryBytes = 12 << 10
)

// Open reads only the index of an archive.
func (f Format) Open(r io.ReaderAt, size int64) (*Archive, error) {
	reader, err := zip.NewReader(r, size)
	if err != nil {
		return nil, err
	}
	if sum, found := strings.CutPrefix(reader.Comment, string(f)+" "); !found || len(sum) != checksumDigits {
		return nil, errors.New("it is in an unknown format")
	}
	return &Archive{entries: reader.File}, nil
}

// OpenChecked also finds damage anywhere in the file, not only in the entries that get read.
func (f Format) OpenChecked(data []byte) (*Archive, error) {
	end := len(data) - checksumDigits
	if end < 0 || checksum(data[:end]) != string(data[end:]) {
		return nil, errors.New("its checksum is wrong")
	}
	return f.Open(bytes.NewReader(data), int64(len(data)))
}

func checksum(data []byte) string {
	return fmt.Sprintf("%0*x", checksumDigits, crc32.ChecksumIEEE(data))
}

// Line returns the text of a key, or nil if the archive lacks it. The text must not be changed.
func (a *Archive) Line(key string) ([]byte, error) {
	after := sort.Search(len(a.entries), func(i int) bool { return a.entries[i].Name > key })
	if after == 0 {
		return nil, nil
	}
	entry, err := a.text(a.entries[after-1])
	if err != nil {
		return nil, err
	}
	prefix := []byte(key + " ")
	for line := range bytes.Lines(entry) {
		if text, found := bytes.CutPrefix(line, prefix); found {
			return bytes.TrimSuffix(text, []byte("\n")), nil
		}
	}
	return nil, nil
}

func (a *Archive) text(entry *zip.File) ([]byte, error) {
	once, _ := a.inflated.LoadOrStore(entry, sync.OnceValues(func() ([]byte, error) { return inflate(entry) }))
	return once.(func() ([]byte, error))()
}

// Lines returns the text of every key.
func (a *Archive) Lines() (map[string][]byte, error) {
	lines := make(map[string][]byte)
	for _, file := range a.entries {
		entry, err := inflate(file)
		if err != nil {
			return nil, err
		}
		for line := range bytes.Lines(entry) {
			key, text, _ := bytes.Cut(line, []byte(" "))
			lines[string(key)] = bytes.TrimSuffix(text, []byte("\n"))
		}
	}
	return lines, nil
}

func inflate(entry *zip.File) ([]byte, error) {
	if entry.UncompressedSize64 > limit.StringBytes {
		return nil, errors.New("an entry is too large")
	}
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	defer func() { _ = r.Close() }()
	text := bytes.NewBuffer(make([]byte, 0, entry.UncompressedSize64+bytes.MinRead))
	_, err = text.ReadFrom(r)
	return text.Bytes(), err
}

// Pack encodes lines as an archive. The output is deterministic.
func (f Format) Pack(lines map[string][]byte) ([]byte, error) {
	var packed bytes.Buffer
	w := zip.NewWriter(&packed)
	w.RegisterCompressor(zip.Deflate, func(out io.Writer) (io.WriteCloser, error) {
		return flate.NewWriter(out, flate.BestCompression)
	})
	var entry io.Writer
	written := 0
	for _, key := range slices.Sorted(maps.Keys(lines)) {
		if strings.ContainsAny(key, " \n/") {
			return nil, fmt.Errorf("%q is not the name of a type", key)
		}
		line := fmt.Appendf(nil, "%s %s\n", key, lines[key])
		if entry == nil || written+len(line) > entryBytes {
			var err error
			entry, err = w.Create(key)
			if err != nil {
				return nil, err
			}
			written = 0
		}
		if _, err := entry.Write(line); err != nil {
			return nil, err
		}
		written += len(line)
	}
	if err := errors.Join(w.SetComment(string(f)+" "+checksum(nil)), w.Close()); err != nil {
		return nil, err
	}
	data := packed.Bytes()[:packed.Len()-checksumDigits]
	return append(data, checksum(data)...), nil
}
