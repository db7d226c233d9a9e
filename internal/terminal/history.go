package terminal

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// The history file has one record per line: the format version, a space and the entry as a Go string literal. Records are
// independent, so consoles of any release can append concurrently, and corruption affects only the lines it touches.
const (
	recordVersion = "v1 "

	maxRecordBytes   = 64 << 10 // a longer entry is kept in memory only
	maxLoadedBytes   = 1 << 20  // read from the end of the file
	maxLoadedEntries = 5000
)

// DefaultHistoryPath returns the path of the history file in the user's state directory, or "" if the user has none.
func DefaultHistoryPath() string {
	dir, err := findStateDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "hclconsole", "history")
}

func findStateDir() (string, error) {
	if dir := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(dir) {
		return dir, nil
	}
	switch runtime.GOOS {
	case "windows":
		return os.UserCacheDir() // %LocalAppData%
	case "darwin":
		return os.UserConfigDir() // ~/Library/Application Support
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state"), err
}

type history struct {
	path    string   // "" for no file
	entries []string // printable, oldest first
}

func loadHistory(path string) *history {
	// Opening a pipe would block, and a link to /dev/null disables the history.
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() && !info.IsDir() {
		return &history{}
	}
	data, _ := readTail(path) // a console works without its history
	return &history{path: path, entries: parseHistory(data)}
}

// readTail returns the whole lines among the last maxLoadedBytes of a file.
func readTail(path string) (data []byte, err error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	info, err := f.Stat()
	if err != nil {
		return nil, err
	}
	start := max(info.Size()-maxLoadedBytes, 0)
	data, err = io.ReadAll(io.NewSectionReader(f, start, maxLoadedBytes))
	if start > 0 {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	return data, err
}

// parseHistory returns the newest entries, skipping invalid lines.
func parseHistory(data []byte) []string {
	var entries []string
	for len(data) > 0 && len(entries) < maxLoadedEntries {
		end := bytes.LastIndexByte(data, '\n')
		entry := parseRecord(string(data[end+1:]))
		data = data[:max(end, 0)]
		if shouldAppend(entries, entry) {
			entries = append(entries, entry)
		}
	}
	slices.Reverse(entries)
	return entries
}

// parseRecord returns the entry on a line, or "" if there is none.
func parseRecord(line string) string {
	literal, ok := strings.CutPrefix(strings.TrimSuffix(line, "\r"), recordVersion)
	if !ok {
		return ""
	}
	entry, err := strconv.Unquote(literal)
	if err != nil {
		return ""
	}
	return escapeText(entry)
}

func formatRecord(entry string) string {
	return recordVersion + strconv.Quote(entry) + "\n"
}

// shouldAppend reports whether entry is neither blank nor equal to the last of entries.
func shouldAppend(entries []string, entry string) bool {
	return strings.TrimSpace(entry) != "" && (len(entries) == 0 || entries[len(entries)-1] != entry)
}

func (h *history) add(entry string) error {
	entry = strings.TrimRight(escapeText(entry), "\n")
	if !shouldAppend(h.entries, entry) {
		return nil
	}
	h.entries = append(h.entries, entry)
	record := formatRecord(entry)
	if h.path == "" || len(record) > maxRecordBytes {
		return nil
	}
	if err := appendRecord(h.path, record); err != nil {
		h.path = ""
		return fmt.Errorf("the history will not be saved: %w", err)
	}
	return nil
}

// appendRecord adds a record in one write, so that it does not interleave with those of other consoles.
func appendRecord(path, record string) (err error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	info, err := f.Stat()
	if err != nil {
		return err
	}
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		if err := f.Chmod(0o600); err != nil {
			return err
		}
	}
	last := make([]byte, 1)
	if n, _ := f.ReadAt(last, info.Size()-1); n == 1 && last[0] != '\n' {
		record = "\n" + record // do not extend a truncated record
	}
	_, err = f.WriteString(record)
	return err
}
