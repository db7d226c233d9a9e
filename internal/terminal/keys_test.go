package terminal

import (
	"bufio"
	"os"
	"slices"
	"strings"
	"testing"
	"testing/iotest"
)

func TestKeysMayArriveByteByByte(t *testing.T) {
	r := bufio.NewReader(iotest.OneByteReader(strings.NewReader("世\x1b[1;5D\x1b[200~a\r\tb\x1b[201~\x1b[3~")))
	var got []key
	for k, err := readKey(r); err == nil; k, err = readKey(r) {
		got = append(got, k)
	}
	if expected := []key{{insert, "世"}, {action: wordLeft}, {insert, "a\n\tb"}, {action: deleteChar}}; !slices.Equal(got, expected) {
		t.Errorf("got %v, expected %v", got, expected)
	}
}

// FuzzKeys checks that no input breaks the editor or gets a control character
// into an entry.
func FuzzKeys(f *testing.F) {
	f.Add("ab\x14\x17\x19\x1bd\x1bf\x0b\x15", uint8(80))
	f.Add("\x10\x10\x02\x10世\u0301\x12o\x12\x7f\x07\t\xff", uint8(1))
	f.Add("\x1b[200~\x1b[2J\r\n\x1b[201~\x1b[A\x1b\r", uint8(2))
	out, err := os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = out.Close() })
	f.Fuzz(func(t *testing.T, keys string, width uint8) {
		r := bufio.NewReader(strings.NewReader(keys))
		e := newEditor(&Terminal{
			config:  Config{Complete: completeWord, Indent: indentBrackets},
			keys:    r,
			tty:     &tty{out: out},
			buffer:  newBuffer(),
			history: &history{entries: []string{"one", "[\ntwo]"}},
		}, prompt)
		for k, err := readKey(r); err == nil; k, err = readKey(r) {
			if k.action != suspendJob && k.action != openEditor {
				_, _ = e.handle(k) // continue past the end of an entry
			}
			if text := e.buffer.text(); text != escapeText(text) {
				t.Fatalf("the entry is %q", text)
			}
			if l := e.view().layout(int(width) + 1); l.cursorColumn > int(width) {
				t.Fatalf("the cursor is in column %d of %d", l.cursorColumn, int(width)+1)
			}
		}
	})
}
