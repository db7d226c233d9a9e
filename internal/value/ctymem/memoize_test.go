package ctymem

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestOnceMemoizesOnlyInterchangeableOperands(t *testing.T) {
	elements := slices.Repeat([]cty.Value{cty.True}, 2*memoThreshold)
	large, small := cty.TupleVal(elements), cty.TupleVal(elements[:2])
	pair := func(a, b cty.Value) []cty.Value { return []cty.Value{a, b} }
	object := func(name string) cty.Value { return cty.ObjectVal(map[string]cty.Value{"a": cty.StringVal(name)}) }
	for _, c := range []struct {
		name          string
		first, second []cty.Value
		computed      int
	}{
		{"equal small operands", pair(large, object("x")), pair(large, object("x")), 1},
		{"equal marks", pair(large.Mark("m"), cty.DynamicVal), pair(large.Mark("m"), cty.DynamicVal), 1},
		{"nothing large", pair(small, cty.True), pair(small, cty.True), 2},
		{"a copy", pair(large, cty.True), pair(cty.TupleVal(elements), cty.True), 2},
		{"another small operand", pair(large, object("x")), pair(large, object("y")), 2},
		{"another mark", pair(large, cty.True), pair(large.Mark("m"), cty.True), 2},
		{"a marked part", pair(large, small), pair(large, cty.TupleVal(pair(cty.True, cty.True.Mark("m")))), 2},
		{"another type", pair(large, cty.NullVal(cty.String)), pair(large, cty.NullVal(cty.Number)), 2},
		{"another refinement", pair(large, cty.UnknownVal(cty.String)), pair(large, cty.UnknownVal(cty.String).RefineNotNull()), 2},
		{"another precision", pair(large, cty.NumberIntVal(1)), pair(large, cty.MustParseNumberVal("1")), 2},
		{"another zero", pair(large, cty.Zero), pair(large, cty.Zero.Negate()), 2},
		{"another set", pair(large, cty.SetVal(elements)), pair(large, cty.SetVal([]cty.Value{cty.False})), 2},
	} {
		var memo Memo
		computed := 0
		count := func() (cty.Value, bool) { computed++; return cty.NumberIntVal(int64(computed)), true }
		memo.Memoize("count", c.first, count)
		if got, _ := memo.Memoize("count", c.second, count); computed != c.computed || !got.RawEquals(cty.NumberIntVal(int64(computed))) {
			t.Errorf("%s: computed %d times and gave %#v", c.name, computed, got)
		}
	}
}

func TestOnceSkipsFailuresAndDistinguishesOperations(t *testing.T) {
	var memo Memo
	operands := []cty.Value{cty.ListVal(slices.Repeat([]cty.Value{cty.True}, memoThreshold))}
	memo.Memoize("a", operands, func() (cty.Value, bool) { return cty.NilVal, false })
	for _, operation := range []string{"a", "b"} {
		expected := cty.StringVal(operation)
		if got, ok := memo.Memoize(operation, operands, func() (cty.Value, bool) { return expected, true }); !ok || !got.RawEquals(expected) {
			t.Errorf("%s gave %#v", operation, got)
		}
	}
}
