package fastcty

import (
	"fmt"
	"regexp"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"pgregory.net/rapid"

	"github.com/hclconsole/hclconsole/internal/value/fastcty/ctytest"
)

func TestCallAgreesWithLibrary(t *testing.T) {
	// Between them these have every setting of a parameter, and results with and without refinements.
	functions := []function.Function{
		stdlib.ContainsFunc, stdlib.ConcatFunc, stdlib.MergeFunc, stdlib.KeysFunc, stdlib.FlattenFunc, stdlib.UpperFunc, stdlib.JSONEncodeFunc,
		stdlib.CoalesceListFunc, stdlib.FormatFunc, stdlib.LookupFunc, stdlib.SetUnionFunc, stdlib.SortFunc, stdlib.MaxFunc, stdlib.EqualFunc,
	}
	succeeded := 0
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		f := ctytest.Pick(t, functions...)
		var args []cty.Value
		for _, param := range f.Params() {
			args = append(args, ctytest.Value(t, param.Type))
		}
		for range ctytest.Pick(t, 0, 0, 1, 2) {
			ty := cty.String
			if f.VarParam() != nil {
				ty = f.VarParam().Type
			}
			args = append(args, ctytest.Value(t, ty))
		}
		if _, err := callRecovering(func() (cty.Value, error) { return f.Call(args) }); err == nil {
			succeeded++
		}
		if err := compareResults(func() (cty.Value, error) { return Call(f, args, nil) }, func() (cty.Value, error) { return f.Call(args) }); err != nil {
			return fmt.Errorf("%s of %#v: %w", f.Description(), args, err)
		}
		return nil
	})
	requireShare(t, "the call succeeded", succeeded)
}

func FuzzDecodeJSON(f *testing.F) {
	for text, regular := range map[string]bool{
		`{"a": [1, 2.50, -0, 1e3, true, null, [], {}], "b:": "x\":\\", "c": {"a": "e\u0301"}}`: true,
		` null `: true, `"\ud800"`: true, "\"\xff\"": true,
		`{"a": 1, "a": "b"}`: false, `{"a": 1, "a": 2}`: false, `{"e\u0301": 1}`: false, `{}}`: false, `1 2`: false, ``: false, `[1,]`: false,
	} {
		if _, ok := DecodeJSON(text); ok != regular {
			f.Errorf("%s is decoded: %t", text, ok)
		}
		f.Add(text)
	}
	longExponent := regexp.MustCompile(`[eE][+-]?\d{4}`)
	f.Fuzz(func(t *testing.T, text string) {
		// A long exponent takes minutes to compare. jsondecode rejects one before it gets here.
		if longExponent.MatchString(text) {
			t.Skip()
		}
		if got, ok := DecodeJSON(text); ok {
			expected, err := stdlib.JSONDecodeFunc.Call([]cty.Value{cty.StringVal(text)})
			if cty.NormalizeString(text) == text && (err != nil || !got.RawEquals(expected)) {
				t.Errorf("got %#v, expected %#v, %v", got, expected, err)
			}
		}
	})
}
