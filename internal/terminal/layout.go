package terminal

import (
	"strings"
	"unicode/utf8"
)

const tabWidth = 4

// A view is the content that the editor displays.
type view struct {
	prompt string
	text   string // the entry, with colour escapes
	cursor int    // a byte offset into the entry without them
	status string // a line below the entry, if not empty
}

// A row is one line of the screen.
type row struct {
	colour  string // the escapes in effect where it starts
	text    []byte
	wrapped bool // it is full and continues on the next row
}

// A layout is a view wrapped into rows of a given width.
type layout struct {
	rows                    []row
	cursorRow, cursorColumn int

	width, column int
	colour        string
}

func (v view) layout(width int) *layout {
	l := &layout{rows: []row{{}}, width: width}
	more := formatContinuation(v.prompt)
	l.putText(v.prompt)
	offset := 0
	for text := v.text; text != ""; {
		if n := colourLength(text); n > 0 {
			l.putColour(text[:n])
			text = text[n:]
			continue
		}
		c, size := utf8.DecodeRuneInString(text)
		l.reserveCells(runeWidth(c))
		if offset == v.cursor {
			l.markCursor()
		}
		switch c {
		case '\n':
			l.newLine(more)
		case '\t':
			l.putText(strings.Repeat(" ", tabWidth))
		default:
			l.put(c)
		}
		text, offset = text[size:], offset+size
	}
	l.reserveCells(1)
	if offset == v.cursor {
		l.markCursor()
	}
	l.endColour()
	if v.status != "" {
		l.newLine(v.status)
	}
	return l
}

func (l *layout) last() *row { return &l.rows[len(l.rows)-1] }

func (l *layout) markCursor() {
	l.cursorRow, l.cursorColumn = len(l.rows)-1, min(l.column, l.width-1)
}

// reserveCells starts a new row unless the current one has room for cells. It pads the space before a wide character, which
// terminals handle inconsistently.
func (l *layout) reserveCells(cells int) {
	if l.column+cells <= l.width || l.column == 0 || cells == 0 {
		return
	}
	for ; l.column < l.width; l.column++ {
		l.last().text = append(l.last().text, ' ')
	}
	l.last().wrapped = true
	l.rows, l.column = append(l.rows, row{colour: l.colour}), 0
}

func (l *layout) put(c rune) {
	l.reserveCells(runeWidth(c))
	l.last().text = utf8.AppendRune(l.last().text, c)
	l.column += runeWidth(c)
}

func (l *layout) putText(text string) {
	for text != "" {
		var plain, colour string
		plain, colour, text = cutColour(text)
		for _, c := range plain {
			l.put(c)
		}
		l.putColour(colour)
	}
}

func (l *layout) putColour(escapes string) {
	l.last().text = append(l.last().text, escapes...)
	if escapes == resetColour || escapes == "\x1b[m" {
		l.colour = ""
	} else {
		l.colour += escapes
	}
}

func (l *layout) endColour() {
	if l.colour != "" {
		l.putColour(resetColour)
	}
}

// newLine starts a line with prefix, to which a colour that spans lines does not apply.
func (l *layout) newLine(prefix string) {
	colour := l.colour
	l.endColour()
	l.rows, l.column = append(l.rows, row{}), 0
	l.putText(prefix)
	l.putColour(colour)
}
