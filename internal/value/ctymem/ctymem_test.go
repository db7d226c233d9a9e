package ctymem_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"pgregory.net/rapid"

	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
	"github.com/hclconsole/hclconsole/internal/value/fastcty/ctytest"
)

const seeds = 1500

func TestWalksAgreeWithLibrary(t *testing.T) {
	var memo ctymem.Memo
	ctytest.Check(t, seeds/5, func(t *rapid.T) error {
		part := ctytest.Value(t, ctytest.Type(t, 3))
		// The second is large enough to be memoized, and the third hits the memo.
		large := cty.TupleVal(slices.Repeat([]cty.Value{part}, 70))
		for _, v := range []cty.Value{part, large, cty.ObjectVal(map[string]cty.Value{"a": large})} {
			plain, marks := memo.UnmarkDeep(v)
			wantPlain, wantMarks := v.UnmarkDeep()
			if memo.ContainsMarked(v) != v.ContainsMarked() || memo.IsWhollyKnown(v) != v.IsWhollyKnown() ||
				!plain.RawEquals(wantPlain) || !marks.Equal(wantMarks) || !memo.Summarise(v).Marks.Equal(wantMarks) {
				return fmt.Errorf("%#v is summarised as %+v", v, memo.Summarise(v))
			}
		}
		return nil
	})
}

func TestSharedPartsCountEachTimeButAreWalkedOnce(t *testing.T) {
	v, ty := cty.StringVal("abc"), cty.String
	for range 25 {
		v, ty = cty.TupleVal([]cty.Value{v, v}), cty.Tuple([]cty.Type{ty, ty})
	}
	var memo ctymem.Memo
	if got, expected := memo.Summarise(v), (ctymem.Summary{Elements: 1<<26 - 1, Bytes: 3 << 25, Depth: 25}); !reflect.DeepEqual(got, expected) {
		t.Errorf("got %+v, expected %+v", got, expected)
	}
	if got, expected := memo.Summarise(cty.UnknownVal(ty)), (ctymem.Summary{Unknown: true, Elements: 1<<26 - 1, Depth: 25}); !reflect.DeepEqual(got, expected) {
		t.Errorf("got %+v, expected %+v", got, expected)
	}
	for range 200 {
		v = cty.TupleVal([]cty.Value{v, v})
	}
	if got := memo.Summarise(v); got.Elements < 1<<26 || got.Depth != 225 {
		t.Errorf("the counts overflow: %+v", got)
	}
}

func TestSamenessAgreesWithLibrary(t *testing.T) {
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		a := ctytest.Type(t, 2)
		if b := ctytest.Pick(t, a, a.WithoutOptionalAttributesDeep(), ctytest.Type(t, 1)); ctymem.SameType(a, b) != a.Equals(b) {
			return fmt.Errorf("%#v and %#v", a, b)
		}
		v := ctytest.Value(t, a)
		_, hasID := ctymem.IDOf(v)
		if other := ctytest.Value(t, a); ctymem.Identical(v, v) != hasID || ctymem.Identical(v, other) {
			return fmt.Errorf("%#v and %#v", v, other)
		}
		return nil
	})
}

func TestEqualityAgreesWithLibrary(t *testing.T) {
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		ty := ctytest.Type(t, 1)
		a := ctytest.Value(t, ty)
		b := ctytest.Pick(t, a, ctytest.Value(t, ty), ctytest.Value(t, ctytest.Type(t, 1)))
		if ctymem.RawEquals(a, b) != a.RawEquals(b) || ctymem.RawEquals(a, cty.NilVal) || !ctymem.RawEquals(cty.NilVal, cty.NilVal) {
			return fmt.Errorf("%#v and %#v", a, b)
		}
		return nil
	})
}

func TestSetsAgreeWithLibrary(t *testing.T) {
	unknown := cty.UnknownVal(cty.String)
	texts := []cty.Value{cty.StringVal("b"), cty.StringVal("é"), cty.StringVal("B"), cty.StringVal(""), cty.StringVal("10"), cty.StringVal("9")}
	odd := []cty.Value{cty.NullVal(cty.String), unknown, unknown.RefineNotNull(), unknown.Refine().StringPrefix("a-").NewValue(), texts[0].Mark("m")}
	sorted := 0
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		nested, choices := ctytest.Pick(t, false, true), ctytest.Pick(t, texts, slices.Concat(texts, odd))
		elements := make([]cty.Value, ctytest.Pick(t, 1, 3, 12))
		for n := range elements {
			elements[n] = ctytest.Pick(t, choices...)
			if nested {
				elements[n] = cty.ObjectVal(map[string]cty.Value{"a": elements[n], "b": cty.SetVal([]cty.Value{ctytest.Pick(t, texts[0], unknown)})})
			}
		}
		got, expected := ctymem.SetVal(elements), cty.SetVal(elements)
		if !got.RawEquals(expected) || got.GoString() != expected.GoString() {
			return fmt.Errorf("got %#v, expected %#v", got, expected)
		}
		if members, ok := ctymem.SortedStrings(got); ok {
			sorted++
			if !slices.EqualFunc(members, expected.AsValueSlice(), cty.Value.RawEquals) {
				return fmt.Errorf("%#v is sorted as %#v", expected, members)
			}
		}
		return nil
	})
	if sorted < seeds/10 {
		t.Errorf("only %d sets were sorted", sorted)
	}
}

func TestMergeAgreesWithLibrary(t *testing.T) {
	merged := 0
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		objects := make([]cty.Value, ctytest.Pick(t, 0, 1, 2, 3))
		for n := range objects {
			objects[n] = ctytest.Value(t, cty.Map(ctytest.Type(t, 1)))
		}
		got, ok := ctymem.MergeObjects(objects)
		if !ok {
			return nil
		}
		merged++
		if expected, err := stdlib.Merge(objects...); err != nil || !got.RawEquals(expected) {
			return fmt.Errorf("%#v: got %#v, expected %#v, %v", objects, got, expected, err)
		}
		return nil
	})
	if merged < seeds/4 {
		t.Errorf("only %d merges succeeded", merged)
	}
}

func TestNamedPartsAgreeWithLibrary(t *testing.T) {
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		v := ctytest.Value(t, cty.Map(ctytest.Type(t, 1)))
		names, ok := ctymem.SortedKeys(v)
		if plain := v.IsKnown() && !v.IsNull() && !v.IsMarked() && value.IsMapping(v.Type()); ok != plain {
			return fmt.Errorf("Names of %#v returns %v", v, ok)
		}
		if _, found := ctymem.LookUpChild(v, "absent"); found {
			return fmt.Errorf("%#v has an absent name", v)
		}
		if !ok {
			return nil
		}
		for name, expected := range v.Elements() {
			if got, _ := ctymem.LookUpChild(v, names[0]); names[0] != name.AsString() || !got.RawEquals(expected) {
				return fmt.Errorf("%#v has %#v under %q", v, got, names[0])
			}
			names = names[1:]
		}
		return nil
	})
}

func TestObjectsAgreeWithLibraryWhateverTheModel(t *testing.T) {
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		attrs := map[string]cty.Value{"a": ctytest.Value(t, cty.String), "b": ctytest.Value(t, ctytest.Type(t, 1))}
		expected := cty.ObjectVal(attrs)
		optional := cty.ObjectWithOptionalAttrs(expected.Type().AttributeTypes(), []string{"a"})
		model := ctytest.Pick(t, expected.Type(), optional, ctytest.Type(t, 1))
		if got := ctymem.ObjectLike(model, attrs); !got.RawEquals(expected) {
			return fmt.Errorf("like %#v: got %#v, expected %#v", model, got, expected)
		}
		return nil
	})
}
