package terminal

import (
	"bufio"
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An action is the editor command that a key is bound to.
type action int

const (
	ignore action = iota
	insert
	submit
	interrupt
	deleteOrQuit
	complete
	up
	down
	searchBack
	searchForward
	cancelSearch
	clearScreen
	suspendJob
	openEditor

	left
	right
	wordLeft
	wordRight
	lineStart
	lineEnd
	backspace
	deleteChar
	killWordLeft
	killWordRight
	killToStart
	killToEnd
	yank
	transpose
)

// A key is one key press, or a run of typed or pasted text.
type key struct {
	action action
	text   string // for insert; already printable
}

const (
	escapeKey  = '\x1b'
	ctrlX      = '\x18'
	ctrlE      = '\x05'
	pasteStart = "[200~"
	pasteEnd   = "\x1b[201~"
)

// readKey decodes the next key. It waits for the rest of an escape sequence, so one that arrives in pieces is never read as text.
func readKey(r *bufio.Reader) (key, error) {
	c, _, err := r.ReadRune()
	switch {
	case err != nil:
		return key{}, err
	case c == escapeKey:
		return readEscaped(r)
	case c == ctrlX:
		return readChord(r)
	case unicode.IsControl(c):
		return key{action: lookUpControlAction(c)}, nil
	}
	return key{insert, escapeText(string(c) + readBufferedText(r))}, nil
}

// readChord decodes what follows Ctrl-X. A key that forms no chord with it has its usual effect.
func readChord(r *bufio.Reader) (key, error) {
	c, err := r.ReadByte()
	if err != nil {
		return key{}, err
	}
	if c == ctrlE {
		return key{action: openEditor}, nil
	}
	return key{}, r.UnreadByte()
}

// readBufferedText consumes the ordinary characters that have already arrived, so that a burst of them is one edit.
func readBufferedText(r *bufio.Reader) string {
	waiting, _ := r.Peek(r.Buffered())
	n := 0
	for utf8.FullRune(waiting[n:]) {
		c, size := utf8.DecodeRune(waiting[n:])
		if unicode.IsControl(c) {
			break
		}
		n += size
	}
	text := string(waiting[:n])
	_, _ = r.Discard(n) // these bytes are buffered
	return text
}

func lookUpControlAction(c rune) action {
	const ctrl = 0x1f
	switch c {
	case '\r', '\n':
		return submit
	case '\t':
		return complete
	case '\b', '\x7f':
		return backspace
	case ctrl & 'A':
		return lineStart
	case ctrl & 'B':
		return left
	case ctrl & 'C':
		return interrupt
	case ctrl & 'D':
		return deleteOrQuit
	case ctrl & 'E':
		return lineEnd
	case ctrl & 'F':
		return right
	case ctrl & 'G':
		return cancelSearch
	case ctrl & 'K':
		return killToEnd
	case ctrl & 'L':
		return clearScreen
	case ctrl & 'N':
		return down
	case ctrl & 'P':
		return up
	case ctrl & 'R':
		return searchBack
	case ctrl & 'S':
		return searchForward
	case ctrl & 'T':
		return transpose
	case ctrl & 'U':
		return killToStart
	case ctrl & 'W':
		return killWordLeft
	case ctrl & 'Y':
		return yank
	case ctrl & 'Z':
		return suspendJob
	}
	return ignore
}

// readEscaped decodes what follows an Escape: a sequence or a key with Alt.
func readEscaped(r *bufio.Reader) (key, error) {
	c, err := r.ReadByte()
	if err != nil {
		return key{}, err
	}
	switch c {
	case '[', 'O':
		return readSequence(r, c)
	case '\r', '\n':
		return key{insert, "\n"}, nil
	case 'b':
		return key{action: wordLeft}, nil
	case 'f':
		return key{action: wordRight}, nil
	case 'd':
		return key{action: killWordRight}, nil
	case '\b', '\x7f':
		return key{action: killWordLeft}, nil
	}
	return key{}, r.UnreadByte() // a stray Escape does not consume the next key
}

func readSequence(r *bufio.Reader, introducer byte) (key, error) {
	sequence := []byte{introducer}
	for {
		c, err := r.ReadByte()
		if err != nil {
			return key{}, err
		}
		if c < ' ' || c > '~' {
			return key{}, r.UnreadByte()
		}
		sequence = append(sequence, c)
		// The Linux console's function keys are ESC [ [ and a letter.
		if c >= '@' && string(sequence) != "[[" {
			break
		}
	}
	if string(sequence) == pasteStart {
		return readPaste(r)
	}
	return key{action: lookUpSequenceAction(string(sequence[1:]))}, nil
}

func lookUpSequenceAction(sequence string) action {
	switch sequence {
	case "A":
		return up
	case "B":
		return down
	case "C":
		return right
	case "D":
		return left
	case "H", "1~", "7~":
		return lineStart
	case "F", "4~", "8~":
		return lineEnd
	case "3~":
		return deleteChar
	case "1;3C", "1;5C":
		return wordRight
	case "1;3D", "1;5D":
		return wordLeft
	case "3;3~", "3;5~":
		return killWordRight
	}
	return ignore
}

func readPaste(r *bufio.Reader) (key, error) {
	var pasted []byte
	for !bytes.HasSuffix(pasted, []byte(pasteEnd)) {
		c, err := r.ReadByte()
		if err != nil {
			return key{}, err
		}
		pasted = append(pasted, c)
	}
	return key{insert, escapeText(strings.TrimSuffix(string(pasted), pasteEnd))}, nil
}
