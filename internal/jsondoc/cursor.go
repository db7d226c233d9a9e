package jsondoc

import (
	"sort"
	"strings"

	"github.com/tidwall/gjson"
)

// cursor iterates over the members of one array or object in validated text.
type cursor struct {
	scanner scanner
	offset  int
	// ahead holds the large values that start at or after offset.
	ahead []span
}

func (d *Document) newCursor(offset int) cursor {
	return cursor{scanner: scanner{text: d.text, isValidated: true}, offset: skipSpace(d.text, offset), ahead: skipSpansBefore(d.large, offset)}
}

func skipSpansBefore(spans []span, offset int) []span {
	return spans[sort.Search(len(spans), func(i int) bool { return spans[i].start >= offset }):]
}

// readRaw returns the text of the next value, and advances past the colon, comma or bracket after it.
func (c *cursor) readRaw() string {
	text, start := c.scanner.text, c.offset
	var end int
	if len(c.ahead) > 0 && c.ahead[0].start == start {
		end, c.ahead = c.ahead[0].end, c.ahead[1+c.ahead[0].nestedCount:]
	} else {
		end = c.scanner.scanValue(start, 0)
	}
	c.offset = skipSpace(text, skipSpace(text, end)+1)
	return text[start:end]
}

func (c *cursor) readName() string {
	raw := c.readRaw()
	if strings.IndexByte(raw, '\\') >= 0 {
		return gjson.Parse(raw).Str
	}
	return raw[1 : len(raw)-1]
}

func (c *cursor) readValue() gjson.Result {
	start := c.offset
	value := gjson.Parse(c.readRaw())
	value.Index = start
	return value
}
