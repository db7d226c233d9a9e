package terminal

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hclconsole/hclconsole/internal/terminal/ptytest"
)

// emulate returns what a terminal shows for some output, scrollback included,
// with "|" before the cell under the cursor.
func emulate(output string, width, height int) string {
	cells := [][]string{make([]string, width)}
	y, x := 0, 0
	lineFeed := func() {
		y++
		if y == len(cells) {
			cells = append(cells, make([]string, width))
		}
	}
	for output != "" {
		c, size := utf8.DecodeRuneInString(output)
		switch c {
		case '\r':
			x = 0
		case '\n':
			lineFeed()
		case escapeKey:
			size = strings.IndexAny(output, "ACJKhlm") + 1
			if size == 0 {
				return "" // the rest has yet to arrive
			}
			n, _ := strconv.Atoi(output[2 : size-1])
			switch output[size-1] {
			case 'A':
				y = max(y-n, len(cells)-height, 0)
			case 'C':
				x = min(x+n, width-1)
			case 'J':
				for _, below := range cells[y+1:] {
					clear(below)
				}
				fallthrough
			case 'K':
				clear(cells[y][x:])
			}
		default:
			if x+runeWidth(c) > width {
				x = 0
				lineFeed()
			}
			cells[y][x] = string(c)
			x += runeWidth(c)
		}
		output = output[size:]
	}
	var rows []string
	for i, row := range cells {
		if i == y {
			row = slices.Insert(row, x, "|")
		}
		rows = append(rows, strings.TrimRight(strings.Join(row, ""), " "))
	}
	return strings.TrimRight(strings.Join(rows, "\n"), "\n")
}

func TestDrawing(t *testing.T) {
	const width, height = 12, 4
	type step struct{ keys, screen string }
	for name, steps := range map[string][]step{
		"wrapping": {
			{"123456", "echo> 123456\n|"},
			{"78", "echo> 123456\n78|"},
			{strings.Repeat(keyLeft, 3), "echo> 12345|6\n78"},
			{ptytest.Delete + ptytest.Delete, "echo> 12345|8"},
			{"\r", "echo> 123458\n\"123458\"\necho> |"},
		},
		"wide characters": {
			{"a世界世🙂", "echo> a世界\n世🙂|"},
			{keyLeft + keyLeft, "echo> a世界\n|世🙂"},
			{keyLeft, "echo> a世|界\n世🙂"},
			{ptytest.Home + ptytest.Delete, "echo> |世界世\n🙂"},
		},
		"lines": {
			{"[12345\r", "echo> [12345\n\n  ... |"},
			{"\t7]", "echo> [12345\n\n  ...     7]\n|"},
			{keyUp + ptytest.Backspace, "echo> [1|345\n  ...     7]"},
		},
		"taller than the terminal": {
			{ptytest.Paste("1\n2\n3\n4\n5\n6"), "  ... 3\n  ... 4\n  ... 5\n  ... 6|"},
			{strings.Repeat(keyUp, 5), "echo> 1|\n  ... 2\n  ... 3\n  ... 4"},
			{ptytest.CtrlC, "echo> 1\n  ... 2\n  ... 3\n  ... 4\n  ... 5\n  ... 6^C\necho> |"},
		},
		"listing": {
			{"世\t", "echo> 世\n世界  世間\necho> 世|"},
		},
		"search": {
			{"abc\r", "echo> abc\n\"abc\"\necho> |"},
			{ctrlR + "b", "echo> abc\n\"abc\"\necho> a|bc\nsearch: b"},
			{ptytest.End, "echo> abc\n\"abc\"\necho> abc|"},
		},
		"preview": {
			{"?ab", "echo> ?ab|\nAB"},
			{keyLeft + "x", "echo> ?ax|b\nAXB"},
			{"\r", "echo> ?axb\n\"?axb\"\necho> |"},
			{"?c", "echo> ?axb\n\"?axb\"\necho> ?c|\nC"},
			{ctrlR + "x", "echo> ?axb\n\"?axb\"\necho> ?a|xb\nsearch: x"},
			{ptytest.End, "echo> ?axb\n\"?axb\"\necho> ?axb|\nAXB"},
			{ptytest.CtrlC, "echo> ?axb\n\"?axb\"\necho> ?axb^C\necho> |"},
		},
		"preview of wide characters and lines": {
			{ptytest.Paste("?世界\n世界世界"), "echo> ?世界\n  ... 世界世\n界|\n世界 世界世"},
		},
		"preview with a listing": {
			{"? 世", "echo> ? 世|\n 世"},
			{"\t", "echo> ? 世\n世界  世間\necho> ? 世|\n 世"},
		},
		"slow preview": {
			{"?slo", "echo> ?slo|\nSLO"},
			{"w", "echo> ?slow|\npending"},
			{ptytest.CtrlU, "echo> |"},
			{"wait\r", "echo> wait\ncancelled\necho> |"},
		},
		"indentation": {
			{"([", "echo> ([|"},
			{"\r", "echo> ([\n  ...   |"},
			{"]", "echo> ([\n  ... ]|"},
		},
		"no indentation of a paste": {
			{"([\r1\r ]", "echo> ([\n  ... 1\n  ...  ]|"},
			{ptytest.Paste("[\n"), "echo> ([\n  ... 1\n  ...  ][\n  ... |"},
		},
		"output without a final newline": {
			{"bare\r", "echo> bare\nno newline\necho> |"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := ptytest.StartSized(t, echoCommand(""), width, height)
			s.Prompt(prompt)
			for _, step := range steps {
				s.Send(step.keys)
				s.WaitUntil("the screen\n"+step.screen+"\n", func(output string) bool {
					return emulate(output, width, height) == step.screen
				})
			}
		})
	}
}

func TestResizeRedrawsAtTheNewWidth(t *testing.T) {
	s := startEcho(t, "")
	s.Send("abcdefghijklmn" + keyLeft)
	s.WaitUntil("the cursor in column 19", func(output string) bool { return strings.HasSuffix(output, "\x1b[19C") })
	s.Resize(12, 24)
	s.WaitUntil("the cursor in column 7", func(output string) bool { return strings.HasSuffix(output, "\x1b[7C") })
	assertEntry(t, s, "_", "abcdefghijklm_n")
}

func TestInputIsColoured(t *testing.T) {
	s := startEcho(t, "")
	s.Send("a7")
	s.WaitUntil("a coloured digit", func(output string) bool { return strings.Contains(output, "a\x1b[36m7\x1b[0m") })
}
