package terminal

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"
)

func historyFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "history")
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func addEntries(t *testing.T, h *history, entries ...string) {
	t.Helper()
	for _, entry := range entries {
		if err := h.add(entry); err != nil {
			t.Error(err)
		}
	}
}

func assertHistory(t *testing.T, path string, expected ...string) {
	t.Helper()
	if got := loadHistory(path).entries; !slices.Equal(got, expected) {
		t.Errorf("got %q, expected %q", got, expected)
	}
}

// Every later release must read this file. Add new ones; never change it.
func TestFirstFormatStillOpens(t *testing.T) {
	assertHistory(t, "testdata/history-v1", "1 + 1", ":mode plan", "{\n\tname = \"café 世界\"\n}", `regex("\\d+", "a1")`)
}

func TestCorruptLinesAreSkipped(t *testing.T) {
	path := historyFile(t, "v1 \"a\"\r\n\x00\xff\nv2 \"later\"\n\nv1 \"\\x1b[2J\"\nv1 \"cut sho")
	addEntries(t, loadHistory(path), "b")
	assertHistory(t, path, "a", `\u001b[2J`, "b")
}

func TestWhatIsNotSaved(t *testing.T) {
	path := historyFile(t, "")
	h := loadHistory(path)
	long := strings.Repeat("x", maxRecordBytes)
	addEntries(t, h, "a", "a\n", " \n", long, "b")
	assertHistory(t, path, "a", "b")
	if !slices.Equal(h.entries, []string{"a", long, "b"}) {
		t.Errorf("%d entries in memory, expected a, the long one and b", len(h.entries))
	}
}

func TestHistoryIsPrivate(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("no permission bits")
	}
	for _, path := range []string{historyFile(t, ""), filepath.Join(t.TempDir(), "new", "history")} {
		addEntries(t, loadHistory(path), "a")
		if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o600 {
			t.Errorf("%s: %v, %v", path, info, err)
		}
	}
}

func TestConsolesAppendConcurrently(t *testing.T) {
	const consoles, each = 4, 100
	path := historyFile(t, "")
	var wg sync.WaitGroup
	for console := range consoles {
		wg.Go(func() {
			h := loadHistory(path)
			for i := range each {
				addEntries(t, h, fmt.Sprintf("[\n%d, %d]", console, i))
			}
		})
	}
	wg.Wait()
	if got := len(loadHistory(path).entries); got != consoles*each {
		t.Errorf("%d entries, expected %d", got, consoles*each)
	}
}

func TestOnlyTheEndOfAHugeHistoryIsRead(t *testing.T) {
	assertHistory(t, historyFile(t, formatRecord("old")+strings.Repeat("x", maxLoadedBytes)+"\n"+formatRecord("new")), "new")

	many := strings.Repeat(formatRecord("a")+formatRecord("b"), maxLoadedEntries) + formatRecord("last")
	if got := loadHistory(historyFile(t, many)).entries; len(got) != maxLoadedEntries || got[len(got)-1] != "last" {
		t.Errorf("%d entries ending in %q", len(got), got[len(got)-1])
	}
}

func TestDefaultHistoryPath(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("XDG_STATE_HOME", dir)
	if got, expected := DefaultHistoryPath(), filepath.Join(dir, "hclconsole", "history"); got != expected {
		t.Errorf("got %s, expected %s", got, expected)
	}
	t.Setenv("XDG_STATE_HOME", "relative")
	if got := DefaultHistoryPath(); strings.HasPrefix(got, "relative") {
		t.Errorf("got %s, which would be inside the module", got)
	}
}

func FuzzHistory(f *testing.F) {
	f.Add([]byte("v1 \"a\\n\\tb\"\nv1 \"\\x1b\\xff\\r\"\nv1 \"cut"))
	f.Add([]byte("\n\nv1 `a`\r\nv2 x"))
	f.Fuzz(func(t *testing.T, data []byte) {
		entries := parseHistory(data)
		var saved strings.Builder
		for _, entry := range entries {
			if strings.ContainsFunc(entry, func(c rune) bool { return unicode.IsControl(c) && c != '\n' && c != '\t' }) {
				t.Errorf("%q holds a control character", entry)
			}
			saved.WriteString(formatRecord(entry))
		}
		if again := parseHistory([]byte(saved.String())); !slices.Equal(again, entries) {
			t.Errorf("%q was saved and came back as %q", entries, again)
		}
	})
}

func BenchmarkParseFullHistory(b *testing.B) {
	pair := formatRecord(strings.Repeat("a", 200)) + formatRecord(strings.Repeat("b", 200))
	data := []byte(strings.Repeat(pair, maxLoadedBytes/len(pair)))
	for b.Loop() {
		parseHistory(data)
	}
}
