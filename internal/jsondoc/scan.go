package jsondoc

import (
	"encoding/binary"
	"errors"
	"math/bits"
	"strings"

	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/limit"
)

// scanner validates JSON and its limits in one pass, and records where the large arrays and objects end. The same pass on
// jsontext.Decoder takes nearly twice the CPU time on the states of state.BenchmarkParse. Each scan method takes an offset and
// returns the offset after what it has read, or after an error the length of the text.
type scanner struct {
	text string
	// isValidated is true if an earlier pass has recorded the large values.
	isValidated bool
	// large is sorted by start.
	large []span

	err       error
	errOffset int
}

// span is the extent of an array or object.
type span struct {
	start, end int
	// nestedCount is the number of spans within this one.
	nestedCount int
}

// largeBytes is the minimum size at which skipping a value is faster than scanning it again.
const largeBytes = 128

func (s *scanner) fail(i int, err error) int {
	if s.err == nil {
		s.err, s.errOffset = err, i
	}
	return len(s.text)
}

func (s *scanner) failExpecting(i int, expected string) int {
	switch {
	case i >= len(s.text):
		return s.fail(len(strings.TrimRight(s.text, " \t\r\n")), errors.New("not valid JSON: it ends too early, and may have been cut short"))
	case strings.HasPrefix(s.text[i:], "<<<<<<<"):
		return s.fail(i, errors.New("not valid JSON: a merge conflict is unresolved"))
	default:
		return s.fail(i, errors.New("not valid JSON: expected "+expected))
	}
}

// peek returns the byte at offset i, or 0 past the end.
func (s *scanner) peek(i int) byte {
	if i < len(s.text) {
		return s.text[i]
	}
	return 0
}

// loadUint64 returns the eight bytes at offset i as a little-endian number.
func loadUint64(text string, i int) uint64 {
	return binary.LittleEndian.Uint64([]byte(text[i : i+8]))
}

// everyByte times a byte repeats that byte eight times.
const everyByte = 0x0101010101010101

// skipSpace returns the offset of the first byte from i on that is not white space. It skips indentation, a third of a state, eight bytes at a time.
func skipSpace(text string, i int) int {
	for i < len(text) {
		if c := text[i]; c > ' ' || c != ' ' && c != '\n' && c != '\r' && c != '\t' {
			break
		}
		for i++; i+8 <= len(text); i += 8 {
			if others := loadUint64(text, i) ^ ' '*everyByte; others != 0 {
				i += bits.TrailingZeros64(others) / 8
				break
			}
		}
	}
	return i
}

// skipPlain stops at the first quote, backslash or control character, or within eight bytes of the end.
func skipPlain(text string, i int) int {
	for ; i+8 <= len(text); i += 8 {
		w := loadUint64(text, i)
		// Each subtraction sets the top bit of an ASCII byte that it takes below zero.
		borrows := (w - ' '*everyByte) | ((w ^ '"'*everyByte) - everyByte) | ((w ^ '\\'*everyByte) - everyByte)
		if special := borrows &^ w & (0x80 * everyByte); special != 0 {
			return i + bits.TrailingZeros64(special)/8
		}
	}
	return i
}

func (s *scanner) scanDocument() {
	if i := skipSpace(s.text, s.scanValue(skipSpace(s.text, 0), 0)); i < len(s.text) {
		s.failExpecting(i, "nothing more")
	}
}

func (s *scanner) scanValue(i, depth int) int {
	switch c := s.peek(i); c {
	case '"':
		return s.scanString(i)
	case '{':
		return s.scanContainer(i, depth+1, '}')
	case '[':
		return s.scanContainer(i, depth+1, ']')
	case 't':
		return s.scanKeyword(i, "true")
	case 'f':
		return s.scanKeyword(i, "false")
	case 'n':
		return s.scanKeyword(i, "null")
	default:
		return s.scanNumber(i)
	}
}

func (s *scanner) scanContainer(start, depth int, closer byte) int {
	if depth > limit.Nesting {
		return s.fail(start, limit.Exceeded("nesting", "the JSON is nested more than %d levels deep", limit.Nesting))
	}
	slot := len(s.large)
	if !s.isValidated {
		s.large = append(s.large, span{})
	}
	i := skipSpace(s.text, start+1)
	for more := s.peek(i) != closer; more; {
		if closer == '}' {
			i = s.scanName(i)
		}
		i = skipSpace(s.text, s.scanValue(i, depth))
		more = s.peek(i) == ','
		if more {
			i = skipSpace(s.text, i+1)
		}
	}
	if s.peek(i) != closer {
		return s.failExpecting(i, "a comma or "+string(closer))
	}
	if i-start < largeBytes {
		s.large = s.large[:slot]
	} else {
		s.large[slot] = span{start: start, end: i + 1, nestedCount: len(s.large) - slot - 1}
	}
	return i + 1
}

// scanName scans a member's name and colon.
func (s *scanner) scanName(i int) int {
	if s.peek(i) != '"' {
		return s.failExpecting(i, "a name in double quotes")
	}
	i = skipSpace(s.text, s.scanString(i))
	if s.peek(i) != ':' {
		return s.failExpecting(i, "a colon")
	}
	return skipSpace(s.text, i+1)
}

func (s *scanner) scanString(i int) int {
	for i = skipPlain(s.text, i+1); i < len(s.text); i = skipPlain(s.text, i+1) {
		switch c := s.text[i]; {
		case c == '"':
			return i + 1
		case c == '\\':
			i = s.scanEscape(i+1) - 1
		case c < ' ':
			return s.failExpecting(i, "a closing quote before this line break or control character")
		}
	}
	return s.failExpecting(i, "a closing quote")
}

func (s *scanner) scanEscape(i int) int {
	const hexDigits = 4
	switch c := s.peek(i); {
	case strings.IndexByte(`"\/bfnrt`, c) >= 0:
		return i + 1
	case c == 'u' && i+hexDigits < len(s.text) && strings.Trim(s.text[i+1:][:hexDigits], "0123456789abcdefABCDEF") == "":
		return i + 1 + hexDigits
	default:
		return s.failExpecting(i, "a valid escape after the backslash")
	}
}

func (s *scanner) scanKeyword(i int, keyword string) int {
	if !strings.HasPrefix(s.text[i:], keyword) {
		return s.failExpecting(i, "a value")
	}
	return i + len(keyword)
}

func (s *scanner) scanNumber(start int) int {
	i := start
	if s.peek(i) == '-' {
		i++
	}
	if s.peek(i) == '0' {
		i++
	} else {
		i = s.scanDigits(i, "a value")
	}
	if s.peek(i) == '.' {
		i = s.scanDigits(i+1, "a digit")
	}
	exponent := s.peek(i) == 'e' || s.peek(i) == 'E'
	if exponent {
		i++
		if s.peek(i) == '+' || s.peek(i) == '-' {
			i++
		}
		i = s.scanDigits(i, "a digit")
	}
	if s.err == nil && (exponent || i-start > limit.Exponent) {
		if err := syntax.CheckJSON([]byte(s.text[start:i])); err != nil {
			return s.fail(start, err)
		}
	}
	return i
}

func (s *scanner) scanDigits(start int, expected string) int {
	i := start
	for '0' <= s.peek(i) && s.peek(i) <= '9' {
		i++
	}
	if i == start {
		return s.failExpecting(i, expected)
	}
	return i
}
