package terminal

import (
	"fmt"
	"strings"
)

const (
	eraseRow    = "\x1b[K"
	eraseBelow  = "\x1b[J"
	eraseScreen = "\x1b[H\x1b[2J"
)

// screen draws each view over the previous one.
type screen struct {
	tty *tty

	shown     *view // nil if the cursor is on a fresh row
	width     int   // at which shown was drawn
	top       int   // the first row drawn, if shown is taller than the terminal
	cursorRow int   // counted from top
}

// startRow moves to a fresh row unless the cursor is at the start of one, so
// that output without a final newline survives: a row of spaces wraps only if
// it starts past the first column.
func (s *screen) startRow() {
	width, _ := s.tty.size()
	s.tty.write(strings.Repeat(" ", width) + "\r")
	s.reset()
}

func (s *screen) clear() {
	s.tty.write(eraseScreen)
	s.reset()
}

// remove erases what was drawn, and leaves the cursor where that began.
func (s *screen) remove() {
	width, _ := s.tty.size()
	var b strings.Builder
	s.erase(&b, width)
	s.tty.write(b.String())
	s.reset()
}

func (s *screen) reset() { *s = screen{tty: s.tty} }

// draw shows as much of v as fits around the cursor.
func (s *screen) draw(v view) {
	width, height := s.tty.size()
	var b strings.Builder
	s.erase(&b, width)

	l := v.layout(width)
	top := min(s.top, l.cursorRow, max(len(l.rows)-height, 0))
	top = max(top, l.cursorRow-height+1)
	rows := l.rows[top:min(top+height, len(l.rows))]
	writeRows(&b, rows)
	if bottom := top + len(rows) - 1; l.cursorRow != len(l.rows)-1 || l.cursorColumn != l.column {
		b.WriteByte('\r')
		move(&b, bottom-l.cursorRow, 'A')
		move(&b, l.cursorColumn, 'C')
	}
	s.tty.write(b.String())
	s.shown, s.width, s.top, s.cursorRow = &v, width, top, l.cursorRow-top
}

// commit draws all of v and suffix permanently, and moves the cursor below them.
func (s *screen) commit(v view, suffix string) {
	width, _ := s.tty.size()
	var b strings.Builder
	s.erase(&b, width)
	v.text, v.status = v.text+suffix, ""
	rows := v.layout(width).rows
	if len(rows) > 1 && rows[len(rows)-2].wrapped && stripColour(string(rows[len(rows)-1].text)) == "" {
		rows = rows[:len(rows)-1] // that row held only the cursor
	}
	writeRows(&b, rows)
	s.tty.write(b.String() + "\r\n")
	s.reset()
}

// erase removes what was drawn and returns to where it began.
func (s *screen) erase(b *strings.Builder, width int) {
	rowsAbove := s.cursorRow
	if s.shown != nil && width != s.width {
		// Most terminals rewrap the text after a resize.
		rowsAbove = max(s.shown.layout(width).cursorRow-s.top, 0)
	}
	b.WriteByte('\r')
	move(b, rowsAbove, 'A')
	// Erasing downwards from the top left corner makes some terminals copy the
	// screen into their scrollback, so do it from the second column.
	b.WriteString(eraseRow + "\x1b[1C" + eraseBelow + "\r")
}

// writeRows lets the terminal do the wrapping, so that a long line is copied
// from the screen as one line.
func writeRows(b *strings.Builder, rows []row) {
	b.WriteString(rows[0].colour)
	for i, r := range rows {
		if i > 0 && rows[i-1].wrapped && stripColour(string(r.text)) == "" {
			b.WriteString(" \r") // the cursor wraps only when a character follows
		}
		b.Write(r.text)
		switch last := i == len(rows)-1; {
		case last && r.wrapped:
			b.WriteString(resetColour)
		case !last && !r.wrapped:
			b.WriteString("\r\n")
		}
	}
}

func move(b *strings.Builder, cells int, direction byte) {
	if cells > 0 {
		fmt.Fprintf(b, "\x1b[%d%c", cells, direction)
	}
}
