package settings

import (
	"slices"
	"strings"
	"testing"
)

func TestMatchPattern(t *testing.T) {
	dirs := strings.Fields(". a b ! a/b a/b/c b/c")
	for pattern, expected := range map[string]string{
		".":          ".",
		"*":          ". a b !",
		"**":         ". a b ! a/b a/b/c b/c",
		"a/**":       "a a/b a/b/c",
		"a/*/**":     "a/b/c",
		"**/c":       "a/b/c b/c",
		"a/**/b":     "a/b",
		"a**":        "a",
		"{a,b/c}":    "a b/c",
		"{a/**,b}":   "b a/b a/b/c",
		"{a/**,b}/b": "a/b",
		"{**,a}/c":   "b/c",
		"[^a]":       ". b !",
		"[!a]":       "a !",
	} {
		actual := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return !matchPattern(pattern, dir) })
		if strings.Join(actual, " ") != expected {
			t.Errorf("%s matches %v, expected %s", pattern, actual, expected)
		}
	}
}
