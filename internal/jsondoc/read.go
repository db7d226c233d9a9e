package jsondoc

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// maxBytes stops an endless stream before the memory runs out.
const maxBytes = 512 << 20

// checkSize rejects a document of size bytes before its buffer is allocated, since a failed allocation is fatal.
func checkSize(size int64) error {
	if size > maxBytes {
		return limit.Exceeded("JSON file size", "it is larger than %d MB", maxBytes>>20)
	}
	if allowed := limit.Memory(); size > int64(allowed) {
		return limit.Exceeded("memory", "it is larger than %d MB", allowed>>20)
	}
	return nil
}

// Read parses a regular file or a pipe.
func Read(files vfs.FS, path string) (*Document, error) {
	src, err := readFile(files, path)
	if failed, ok := errors.AsType[*fs.PathError](err); ok {
		err = failed.Err
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", path, err)
	}
	return Parse(src, path)
}

func readFile(files vfs.FS, path string) ([]byte, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	switch {
	case err != nil:
		return nil, err
	case info.IsDir():
		return nil, errors.New("it is a directory")
	case info.Mode().IsRegular():
		if err := checkSize(info.Size()); err != nil {
			return nil, err
		}
		return vfs.ReadShared(file, info.Size(), maxBytes)
	}
	return ReadAll(file)
}

// ReadAll reads a stream to its end, within the size limit.
func ReadAll(r io.Reader) ([]byte, error) {
	var chunks [][]byte
	for total, size := 0, 64<<10; ; size = min(2*size, 4<<20) {
		if err := checkSize(int64(total)); err != nil {
			return nil, err
		}
		chunk := make([]byte, size)
		n, err := io.ReadFull(r, chunk)
		chunks, total = append(chunks, chunk[:n]), total+n
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return bytes.Join(chunks, nil), nil
		}
		if err != nil {
			return nil, err
		}
	}
}
