package funcs

import (
	"strings"

	yaml "github.com/zclconf/go-cty-yaml"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

func yamlEncodeFunction(*Table) function.Function {
	return withCheck(yaml.YAMLEncodeFunc, checkTextSize)
}

// yamlDecodeFunction decodes without first inferring the type, as the library's function does. An alias shares its anchor's
// value, so decoding is cheap, but aliases can make any walk over the value or its type exponential.
func yamlDecodeFunction(t *Table) function.Function {
	s := newSpec(cty.DynamicPseudoType, func(args []cty.Value) (cty.Value, error) {
		text := args[0].AsString()
		if err := checkSeparators(args); err != nil {
			return cty.NilVal, err
		}
		if exceeded := checkYAML(text); exceeded != nil {
			return cty.NilVal, exceeded
		}
		text, err := t.restrictMerges(text)
		if err != nil {
			return cty.NilVal, err
		}
		decoded, err := yaml.Standard.Unmarshal([]byte(text), cty.DynamicPseudoType)
		if err != nil {
			return cty.NilVal, err
		}
		if exceeded := limit.CheckSize(decoded); exceeded != nil {
			return cty.NilVal, exceeded
		}
		return decoded, checkMagnitudes(decoded)
	}, param("src", cty.String))
	s.RefineResult = nil
	return function.New(s)
}

// checkMagnitudes rejects a value that holds a number too large or too small to print.
func checkMagnitudes(v cty.Value) error {
	const bitsPerDigit = 3.33
	for _, part := range cty.DeepValues(v) {
		if !isPlain(part, cty.Number) {
			continue
		}
		if bits := part.AsBigFloat().MantExp(nil); float64(max(bits, -bits)) > limit.Exponent*bitsPerDigit {
			return limit.Exceeded("exponent", "a number has an exponent beyond %d", limit.Exponent)
		}
	}
	return nil
}

// checkYAML finds, before parsing, nesting that would overflow the parser's
// stack and numbers that would take too long to read. Nesting by indentation
// needs no check: each level costs a longer line.
func checkYAML(text string) *limit.Error {
	deepest := measureFlowDepth(text)
	for line := range strings.Lines(text) {
		depth := 0
		for word := range strings.FieldsSeq(line) {
			if word == "-" || word == "?" || word == ":" {
				depth++
			} else if len(word) > limit.Exponent {
				if exceeded := fastcty.CheckNumber(strings.Trim(word, "[]{},")); exceeded != nil {
					return exceeded
				}
			} else {
				deepest, depth = max(deepest, depth), 0
			}
		}
		deepest = max(deepest, depth)
	}
	if deepest > limit.Nesting {
		return limit.Exceeded("nesting", "the YAML is nested more than %d levels deep", limit.Nesting)
	}
	return nil
}

// measureFlowDepth returns how deeply [ and { nest, outside quotes and comments.
func measureFlowDepth(text string) int {
	depth, deepest := 0, 0
	for i := 0; i < len(text); i++ {
		startsToken := i == 0 || strings.IndexByte(" \t\r\n[{,:", text[i-1]) >= 0
		switch c := text[i]; {
		case c == '[' || c == '{':
			depth++
			deepest = max(deepest, depth)
		case c == ']' || c == '}':
			depth = max(0, depth-1)
		case c == '#' && startsToken:
			i = skipTo(text, i, '\n')
		case (c == '"' || c == '\'') && startsToken:
			i = skipTo(text, i, c)
		}
	}
	return deepest
}

// skipTo returns the position of the next end byte after start, or of the end of the line.
func skipTo(text string, start int, end byte) int {
	for i := start + 1; i < len(text); i++ {
		switch {
		case text[i] == end || text[i] == '\n':
			return i
		case text[i] == '\\' && end == '"':
			i++
		}
	}
	return len(text)
}
