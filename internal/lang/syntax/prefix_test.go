package syntax

import (
	"fmt"
	"strings"
	"testing"
)

func TestParsePrefixFindsLoops(t *testing.T) {
	for text, expected := range map[string]string{
		"[for k, v in a.b:": "[{k v a.b}]",
		"[for v in a":       "[]",
		"[for v in a: v]":   "[]",
		"{\nfor v in a ? b : {c: 1}: [for w in v: ": "[{ v a ? b : {c: 1}} { w v}]",
		"[for k, in in a: k ? 1 : ":                 "[{k in a}]",
		`"%{for v in a~}%{for w in v}${`:            "[{ v a} { w v}]",
		`"%{for v in a}%{for w in v}%{endfor}${`:    "[{ v a}]",
		"<<A\n%{for v in a}\n%{ if ":                "[{ v a}]",
		`"for${1}in:`:                               "[]",
	} {
		if actual := fmt.Sprint(ParsePrefix(text).ListLoops()); actual != expected {
			t.Errorf("%q has the loops %s, expected %s", text, actual, expected)
		}
	}
}

func TestParsePrefixFindsCalls(t *testing.T) {
	for text, expected := range map[string]string{
		"f(1, [2, 3], g(": "f:2 g:0", `f("a,`: "f:0 :0", "1 + provider::a::b(1,": "provider::a::b:1", "a ? (": ":0", "f(1)": "",
	} {
		var calls []string
		for _, group := range ParsePrefix(text).Groups {
			calls = append(calls, fmt.Sprintf("%s:%d", group.Function, group.ArgumentIndex))
		}
		if actual := strings.Join(calls, " "); actual != expected {
			t.Errorf("%q has the groups %q, expected %q", text, actual, expected)
		}
	}
}

func TestCloseGroups(t *testing.T) {
	for text, expected := range map[string]string{
		"1": "", `f([{a = "${b`: `}"}])`, "[1 # c": "\n]", "f(<<-A\nb": "\nA\n)", "<<A\nb\nA": "\n", "<<A\n${b": "}\nA\n", `"%{for a in b}c`: `%{ endfor }"`,
	} {
		if actual := CloseGroups(text); actual != text+expected {
			t.Errorf("got %q, expected %q", actual, text+expected)
		}
	}
}

func FuzzParsePrefix(f *testing.F) {
	for _, seed := range []string{"", "[for k, v in a : f(v", `"%{for a in b}${a`, "<<A\n%{endfor}", "[for in in in :", `"%{)}`, "]]"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, loop := range ParsePrefix(text).ListLoops() {
			if loop.ValueName == "" || !strings.Contains(text, loop.Collection) {
				t.Errorf("%q has the loop %+v", text, loop)
			}
		}
		if closed := CloseGroups(text); !strings.HasPrefix(closed, text) {
			t.Errorf("%q is closed as %q", text, closed)
		}
	})
}
