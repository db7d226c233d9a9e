package terminal

import (
	"io"
	"slices"

	"github.com/chzyer/readline"
)

// buffer is the entry being edited: readline's text, cursor, word motions and kill buffer. Positions count runes.
//
// Readline's own loop and drawing are disabled. They assume a single line that fits the screen, advance one cell for a wide
// character, redraw for every pasted character and race on a resize.
type buffer struct {
	*readline.RuneBuffer
}

func newBuffer() buffer {
	silent := &readline.Config{FuncIsTerminal: func() bool { return false }}
	return buffer{readline.NewRuneBuffer(io.Discard, "", silent, fallbackWidth)}
}

// split returns the text on either side of the cursor.
func (b buffer) split() (before, after string) {
	text := b.Runes()
	return string(text[:b.Pos()]), string(text[b.Pos():])
}

func (b buffer) text() string { return string(b.Runes()) }

// set replaces the text and puts the cursor between its two parts.
func (b buffer) set(before, after string) {
	b.SetWithIdx(len([]rune(before)), []rune(before+after))
}

// edit performs an action that concerns only the text and the cursor.
func (b buffer) edit(a action) {
	text, pos := b.Runes(), b.Pos()
	start, end := findLineBounds(text, pos)
	switch a {
	case left:
		b.SetWithIdx(findPreviousChar(text, pos), text)
	case right:
		b.SetWithIdx(findNextChar(text, pos), text)
	case wordLeft:
		b.MoveToPrevWord()
	case wordRight:
		b.MoveToNextWord()
	case lineStart:
		b.SetWithIdx(start, text)
	case lineEnd:
		b.SetWithIdx(end, text)
	case backspace:
		b.remove(findPreviousChar(text, pos), pos)
	case deleteChar:
		b.remove(pos, findNextChar(text, pos))
	case killWordLeft:
		// BackEscapeWord would empty the whole entry from within its first word.
		b.MoveToPrevWord()
		b.kill(b.Pos(), pos)
	case killWordRight:
		b.DeleteWord()
	case killToStart:
		b.kill(start, pos)
	case killToEnd:
		b.kill(pos, max(end, min(pos+1, len(text)))) // at the end of a line, join the next
	case yank:
		b.Yank()
	case transpose:
		if len(text) > 1 { // on one character, Transpose moves the cursor past the end
			b.Transpose()
		}
	}
}

func (b buffer) remove(from, to int) {
	b.SetWithIdx(from, slices.Delete(b.Runes(), from, to))
}

// kill removes a range and keeps it for yank.
func (b buffer) kill(from, to int) {
	if from == to {
		return
	}
	text := b.Runes()
	b.Set(text[from:to])
	b.Erase()
	b.SetWithIdx(from, slices.Delete(text, from, to))
}

// moveLine moves the cursor one line up (-1) or down (+1), and reports whether
// the entry has such a line.
func (b buffer) moveLine(step int) bool {
	text, pos := b.Runes(), b.Pos()
	start, end := findLineBounds(text, pos)
	neighbour := end + 1
	if step < 0 {
		neighbour = start - 1
	}
	if neighbour < 0 || neighbour > len(text) {
		return false
	}
	column := pos - start
	start, end = findLineBounds(text, neighbour)
	b.SetWithIdx(min(start+column, end), text)
	return true
}

func findLineBounds(text []rune, pos int) (start, end int) {
	start, end = pos, pos
	for start > 0 && text[start-1] != '\n' {
		start--
	}
	for end < len(text) && text[end] != '\n' {
		end++
	}
	return start, end
}

// findPreviousChar steps back over a character together with its combining marks.
func findPreviousChar(text []rune, pos int) int {
	pos = max(pos-1, 0)
	for pos > 0 && runeWidth(text[pos]) == 0 {
		pos--
	}
	return pos
}

// findNextChar steps over a character together with its combining marks.
func findNextChar(text []rune, pos int) int {
	pos = min(pos+1, len(text))
	for pos < len(text) && runeWidth(text[pos]) == 0 {
		pos++
	}
	return pos
}
