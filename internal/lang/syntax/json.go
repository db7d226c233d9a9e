package syntax

import (
	"bytes"

	"github.com/hashicorp/hcl/v2"
	hcljson "github.com/hashicorp/hcl/v2/json"

	"github.com/hclconsole/hclconsole/internal/limit"
)

// ParseJSON parses a configuration or variable file in JSON. After an error the result is nil.
func ParseJSON(src []byte, filename string) (hcl.Expression, hcl.Diagnostics) {
	in := input{src, filename, hcl.InitialPos}
	// hcl's tree for JSON is larger than that for native syntax, and is converted afterwards.
	maxJSONTokens := tokenLimit() / 2
	offset, exceeded := checkJSON(src)
	if len(src) > maxBytes {
		offset, exceeded = 0, tooManyBytes()
	} else if exceeded == nil && len(src) > maxJSONTokens && countJSONTokens(src) > maxJSONTokens {
		exceeded = tooManyTokens(maxJSONTokens)
	}
	if exceeded != nil {
		return nil, hcl.Diagnostics{exceeded.Diagnostic(in.span(offset, offset+1))}
	}
	expr, diags := hcljson.ParseExpression(src, filename)
	if diags.HasErrors() {
		return nil, hcl.Diagnostics{in.firstError(diags)}
	}
	return expr, nil
}

// countJSONTokens counts each separator and opening bracket together with the value after it.
func countJSONTokens(src []byte) int {
	count := 0
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case '"':
			i = StringEnd(src, i) - 1
		case ',', ':', '[', '{':
			count += 2
		}
	}
	return count
}

// CheckJSON returns a *limit.Error if src nests too deeply or holds a number
// that is too large to work with. It does not check that src is valid JSON.
func CheckJSON(src []byte) error {
	if _, exceeded := checkJSON(src); exceeded != nil {
		return exceeded
	}
	return nil
}

func checkJSON(src []byte) (offset int, exceeded *limit.Error) {
	depth := 0
	for i := 0; i < len(src); i++ {
		switch c := src[i]; {
		case c <= ' ':
		case c == '"':
			i = StringEnd(src, i) - 1
		case c == '[' || c == '{':
			depth++
			if depth > limit.Nesting {
				return i, limit.Exceeded("nesting", "the JSON is nested more than %d levels deep", limit.Nesting)
			}
		case c == ']' || c == '}':
			depth = max(depth-1, 0)
		case isDigit(c):
			start := i
			for i+1 < len(src) && inNumber(src[i+1]) {
				i++
			}
			if exceeded := checkNumber(src[start : i+1]); exceeded != nil {
				return start, exceeded
			}
		}
	}
	return 0, nil
}

// StringEnd returns the offset after the JSON string that opens at src[start],
// or the length of src if it never closes.
func StringEnd(src []byte, start int) int {
	for i := start + 1; ; {
		quote := bytes.IndexByte(src[i:], '"')
		if quote < 0 {
			return len(src)
		}
		i += quote + 1
		backslashes := 0
		for src[i-2-backslashes] == '\\' {
			backslashes++
		}
		if backslashes%2 == 0 {
			return i
		}
	}
}

func inNumber(c byte) bool {
	return isDigit(c) || c == '.' || c == 'e' || c == 'E' || c == '+' || c == '-'
}

// checkNumber bounds the digits that a number has when it is written out.
func checkNumber(text []byte) *limit.Error {
	if len(text) > limit.Exponent {
		return limit.Exceeded("exponent", "a number is written with more than %d digits", limit.Exponent)
	}
	exponent, inExponent := 0, false
	for _, c := range text {
		if c == 'e' || c == 'E' {
			exponent, inExponent = 0, true
		} else if inExponent && isDigit(c) {
			exponent = exponent*10 + int(c-'0')
			if exponent > limit.Exponent {
				return limit.Exceeded("exponent", "a number has a decimal exponent beyond %d", limit.Exponent)
			}
		}
	}
	return nil
}
