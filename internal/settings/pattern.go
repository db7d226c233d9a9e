package settings

import (
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

func isPattern(name string) bool { return strings.ContainsAny(name, "*?[{") }

// matchPattern reports whether dir, a clean relative path with slashes, matches a valid pattern.
// As in .gitignore, a/** matches a too, but only if a has no wildcard.
func matchPattern(pattern, dir string) bool {
	return pattern == dir || pattern == "**" || pattern == dir+"/**" || doublestar.MatchUnvalidated(translatePattern(pattern), dir)
}

// translatePattern converts a pattern of the settings file to doublestar's syntax. In the file only ^ negates
// a character class, ** at the start of an alternative equals *, and a final ** matches at least one directory.
func translatePattern(pattern string) string {
	pattern = strings.NewReplacer(`\[`, `\[`, "[!", `[\!`, "{**", "{*", ",**", ",*").Replace(pattern)
	if prefix, hasSuffix := strings.CutSuffix(pattern, "/**"); hasSuffix {
		return prefix + "/*/**"
	}
	if start := strings.LastIndex(pattern, "{"); start >= 0 && strings.HasSuffix(pattern, "}") {
		return pattern[:start] + strings.NewReplacer("/**,", "/*/**,", "/**}", "/*/**}").Replace(pattern[start:])
	}
	return pattern
}
