package repl

import (
	"slices"
	"strings"
	"testing"
)

func TestCompleteLine(t *testing.T) {
	c := newSampleConsole(t, Text)
	for _, test := range []struct{ line, expected string }{
		{":mo|", ":mode"},
		{":mode v|", "validate"},
		{":doc zip|", "zipmap"},
		{":help st|", "status"},
		{":diff --v|", "--versions"},
		{":diff var.r|", "region"},
		{":all :tr|", ":trace"},
		{":watch :why var.r|", "region"},
		{"upper(var.r|) == 1", "region"},
		{":why local.sites.|", "web"},
		{":cd mod|", "module.net"},
		{":unit |", ""},
	} {
		cursor := strings.Index(test.line, "|")
		line := strings.Replace(test.line, "|", "", 1)
		start, candidates := c.completeLine(line, cursor)
		if actual := strings.Join(candidates, " "); actual != test.expected {
			t.Errorf("%s: the candidates are %q, expected %q", test.line, actual, test.expected)
		}
		if slices.ContainsFunc(candidates, func(candidate string) bool { return !strings.HasPrefix(candidate, line[start:cursor]) }) {
			t.Errorf("%s: the candidates %q do not continue %q", test.line, candidates, line[start:cursor])
		}
	}
}
