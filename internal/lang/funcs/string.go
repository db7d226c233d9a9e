package funcs

import (
	"errors"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/hclconsole/hclconsole/internal/limit"
)

func stringEntries() []entry {
	return []entry{
		{"chomp(string) string", "Drops the line breaks at the end.", useFunction(stdlib.ChompFunc)},
		{"endswith(string, suffix) bool", "Whether the string ends in the suffix.", definePredicate("suffix", strings.HasSuffix)},
		{"indent(spaces, string) string", "Puts spaces in front of every line except the first.", useChecked(stdlib.IndentFunc, checkIndent)},
		{"join(separator, lists...) string", "Strings the elements together with the separator between them.", useChecked(stdlib.JoinFunc, checkJoin)},
		{"lower(string) string", "The string in small letters.", useFunction(stdlib.LowerFunc)},
		{"regex(pattern, string) any", "The first match: a string, or its groups as a tuple or object. Fails if there is none.", useFunction(stdlib.RegexFunc)},
		{"regexall(pattern, string) list", "Every match, each shaped as regex gives it; empty if there is none.", useChecked(stdlib.RegexAllFunc, checkRegexAll)},
		{
			"replace(string, old, new) string", "Swaps each occurrence of old for new; old between slashes is a regular expression.",
			defineFunction(cty.String, replace, stringParams("str", "substr", "replace")...),
		},
		{"split(separator, string) list(string)", "Cuts the string at each separator.", useChecked(stdlib.SplitFunc, checkSplit)},
		{"startswith(string, prefix) bool", "Whether the string begins with the prefix; the known start of an unknown can settle it.", startsWithFunction},
		{"strcontains(string, part) bool", "Whether the part occurs anywhere in the string.", strContainsFunction},
		{"strrev(string) string", "The characters in the opposite order.", withGraphemeRules(useFunction(stdlib.ReverseFunc))},
		{
			"substr(string, offset, length) string", "A run of characters; a negative offset counts from the end, and length -1 takes the rest.",
			withGraphemeRules(useFunction(stdlib.SubstrFunc)),
		},
		{"title(string) string", "Gives each word a capital first letter.", useFunction(stdlib.TitleFunc)},
		{"trim(string, characters) string", "Strips any of the characters from both ends.", useFunction(stdlib.TrimFunc)},
		{"trimprefix(string, prefix) string", "Strips the prefix once, if it is there.", useFunction(stdlib.TrimPrefixFunc)},
		{"trimspace(string) string", "Strips white space from both ends.", useFunction(stdlib.TrimSpaceFunc)},
		{"trimsuffix(string, suffix) string", "Strips the suffix once, if it is there.", useFunction(stdlib.TrimSuffixFunc)},
		{"upper(string) string", "The string in capital letters.", useFunction(stdlib.UpperFunc)},
	}
}

func newPredicateSpec(second string, test func(s, part string) bool) *function.Spec {
	return newSpec(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		return cty.BoolVal(test(args[0].AsString(), args[1].AsString())), nil
	}, stringParams("str", second)...)
}

func definePredicate(second string, test func(s, part string) bool) builder {
	return func(*Table) function.Function { return function.New(newPredicateSpec(second, test)) }
}

func strContainsFunction(*Table) function.Function {
	s := newPredicateSpec("substr", strings.Contains)
	s.RefineResult = nil
	return function.New(s)
}

func startsWithFunction(*Table) function.Function {
	s := newSpec(cty.Bool, startsWith, stringParams("str", "prefix")...)
	s.Params[0].AllowUnknown = true
	return function.New(s)
}

func startsWith(args []cty.Value) (cty.Value, error) {
	str, prefix := args[0], args[1].AsString()
	if str.IsKnown() {
		return cty.BoolVal(strings.HasPrefix(str.AsString(), prefix)), nil
	}
	if start := str.Range().StringPrefix(); len(start) >= len(prefix) {
		return cty.BoolVal(strings.HasPrefix(start, prefix)), nil
	}
	return cty.UnknownVal(cty.Bool), nil
}

func checkIndent(args []cty.Value) error {
	spaces, text := asFloat(args[0]), args[1].AsString()
	if spaces <= -1 {
		return errors.New("the number of spaces must not be negative")
	}
	// The library builds the padding even for a single line.
	return checkBytes(float64(len(text)) + spaces*float64(max(1, strings.Count(text, "\n"))))
}

func checkJoin(args []cty.Value) error {
	separator := len(args[0].AsString())
	size := -float64(separator)
	for _, list := range args[1:] {
		for _, element := range list.Elements() {
			if element.IsKnown() && !element.IsNull() {
				size += float64(separator + len(element.AsString()))
			}
		}
	}
	return checkBytes(size)
}

func checkSplit(args []cty.Value) error {
	return checkElements(float64(strings.Count(args[1].AsString(), args[0].AsString())))
}

func checkRegexAll(args []cty.Value) error {
	pattern, text := args[0].AsString(), args[1].AsString()
	if float64(len(text)+1)*float64(strings.Count(pattern, "(")+1) <= limit.Elements {
		return nil
	}
	matcher, err := regexp.Compile(pattern)
	if err != nil {
		return nil // the library reports it
	}
	_, err = findMatches(matcher, text)
	return err
}

// maxMatches keeps the search for too many matches itself within a second or two.
const maxMatches = limit.Elements / 5

// findMatches returns the positions of all matches and their groups, unless there are too many.
func findMatches(matcher *regexp.Regexp, text string) ([][]int, error) {
	maxCount := min(maxMatches, limit.Elements/(matcher.NumSubexp()+1))
	matches := matcher.FindAllStringSubmatchIndex(text, maxCount+1)
	if len(matches) > maxCount {
		return nil, limit.Exceeded("elements", "the regular expression matches more than %d times", maxCount)
	}
	return matches, nil
}

func replace(args []cty.Value) (cty.Value, error) {
	text, old, replacement := args[0].AsString(), args[1].AsString(), args[2].AsString()
	if len(old) > 1 && old[0] == '/' && old[len(old)-1] == '/' {
		return newStringResult(replaceMatches(text, old[1:len(old)-1], replacement))
	}
	growth := float64(strings.Count(text, old)) * float64(len(replacement)-len(old))
	if err := checkBytes(float64(len(text)) + growth); err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(strings.ReplaceAll(text, old, replacement)), nil
}

func replaceMatches(text, pattern, replacement string) (string, error) {
	matcher, err := regexp.Compile(pattern)
	if err != nil {
		return "", err
	}
	matches, err := findMatches(matcher, text)
	if err != nil {
		return "", err
	}
	// Each $ can expand to as much as the whole match. Half of that is enough to stop unbounded growth; the caller checks the
	// exact size.
	references := float64(strings.Count(replacement, "$"))
	var result []byte
	done := 0
	for _, match := range matches {
		if err := checkBytes(float64(len(result)) + references*float64(match[1]-match[0])/2); err != nil {
			return "", err
		}
		result = append(result, text[done:match[0]]...)
		result = matcher.ExpandString(result, replacement, text, match)
		done = match[1]
	}
	return string(result) + text[done:], nil
}
