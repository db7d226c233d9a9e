package funcs

import (
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"pgregory.net/rapid"

	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
	"github.com/hclconsole/hclconsole/internal/value/fastcty/ctytest"
)

const seeds = 2000

func compareResults(f, plain function.Function, args ...cty.Value) error {
	got, gotErr := f.Call(args)
	expected, expectedErr := plain.Call(args)
	if (gotErr == nil) != (expectedErr == nil) || gotErr == nil && !got.RawEquals(expected) {
		return fmt.Errorf("%#v: got %#v, %v; expected %#v, %v", args, got, gotErr, expected, expectedErr)
	}
	return nil
}

func TestShortcutAgreesWithFunction(t *testing.T) {
	table := New(Options{})
	handled := map[string]int{}
	ctytest.Check(t, 3*seeds, func(t *rapid.T) error {
		element := ctytest.Type(t, 1)
		name := ctytest.Pick(t, "element", "lookup", "length")
		args := []cty.Value{ctytest.Value(t, ctytest.Pick(t, cty.List(element), cty.Map(element)))}
		switch name {
		case "element":
			args = append(args, ctytest.Pick(t, cty.NumberIntVal(7), cty.NumberIntVal(-1), ctytest.Value(t, cty.Number)))
		case "lookup":
			args = append(args, ctytest.Value(t, cty.String), ctytest.Value(t, element))[:ctytest.Pick(t, 2, 3)]
		}
		got, ok := table.CallFastPath(name, args)
		if !ok {
			return nil
		}
		handled[name]++
		f, _ := table.Lookup(name)
		if expected, err := f.Call(args); err != nil || !got.RawEquals(expected) {
			return fmt.Errorf("%s of %#v: got %#v; expected %#v, %v", name, args, got, expected, err)
		}
		return nil
	})
	for _, name := range []string{"element", "lookup", "length"} {
		if handled[name] < seeds/20 {
			t.Errorf("%s took the fast path only %d times", name, handled[name])
		}
	}
}

func TestRepeatedSearchAgreesWithFunction(t *testing.T) {
	table := New(Options{})
	outcomes := map[string]int{}
	ctytest.Check(t, seeds/2, func(t *rapid.T) error {
		ty := ctytest.Type(t, 1)
		elements := make([]cty.Value, shortSequence+4)
		for n := range elements {
			elements[n], _ = ctytest.Value(t, ty).UnmarkDeep()
		}
		sequence := cty.TupleVal(elements)
		if converted, err := fastcty.Convert(sequence, ctytest.Pick(t, cty.List(cty.String), cty.Set(ty), cty.DynamicPseudoType)); err == nil {
			sequence = ctytest.Pick(t, converted, converted, converted.Mark(value.Sensitive))
		}
		for _, name := range []string{"contains", "index", "contains", "index"} {
			args := []cty.Value{sequence, ctytest.Value(t, ty)}
			if got, ok := table.CallFastPath(name, args); ok {
				outcomes[fmt.Sprint(name, got.IsKnown())]++
				// A table's own function would memoize its first result.
				f := table.index()[name].build(table)
				// Whether two objects differ or may yet be equal depends, in the library, on the order of a Go map.
				expected, err := f.Call(args)
				for tries := 0; tries < 2000 && (err != nil || !got.RawEquals(expected)); tries++ {
					expected, err = f.Call(args)
				}
				if err != nil || !got.RawEquals(expected) {
					return fmt.Errorf("%s of %#v: got %#v; expected %#v, %v", name, args, got, expected, err)
				}
			}
		}
		return nil
	})
	if len(outcomes) != 4 {
		t.Errorf("not each function gave both known and unknown results: %v", outcomes)
	}
}

func TestRangeAgreesWithLibrary(t *testing.T) {
	numbers, _ := New(Options{}).Lookup("range")
	for _, end := range []string{"3", "0", "1024", "1025", "-2", "2.5", "1", "1e30"} {
		if err := compareResults(numbers, stdlib.RangeFunc, cty.MustParseNumberVal(end)); err != nil {
			t.Error(err)
		}
	}
	three := []cty.Value{cty.NumberIntVal(3)}
	got, _ := numbers.Call(three)
	expected, _ := stdlib.RangeFunc.Call(three)
	for n, number := range got.Elements() {
		if number.AsBigFloat().Prec() != expected.Index(n).AsBigFloat().Prec() {
			t.Errorf("%#v has another precision", number)
		}
	}
}

func TestSliceAgreesWithLibrary(t *testing.T) {
	slice, _ := New(Options{}).Lookup("slice")
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		position := func() cty.Value { return cty.MustParseNumberVal(ctytest.Pick(t, "0", "0", "1", "2", "3", "-1", "0.5")) }
		return compareResults(slice, stdlib.SliceFunc, ctytest.Value(t, cty.List(ctytest.Type(t, 1))), position(), position())
	})
}

func TestConcatAgreesWithLibrary(t *testing.T) {
	concat, _ := New(Options{}).Lookup("concat")
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		list := cty.List(ctytest.Type(t, 1))
		return compareResults(concat, stdlib.ConcatFunc, ctytest.Value(t, list), ctytest.Value(t, list))
	})
}

func TestJSONEncodeAgreesWithLibrary(t *testing.T) {
	encode, _ := New(Options{}).Lookup("jsonencode")
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		odd := ctytest.Pick(t, cty.StringVal("<é>&\u2028"), cty.StringVal("\"\\\n\x7f"), cty.MustParseNumberVal("1e30"), cty.PositiveInfinity, cty.EmptyObjectVal)
		v := ctytest.Value(t, ctytest.Type(t, 2))
		return compareResults(encode, stdlib.JSONEncodeFunc, ctytest.Pick(t, v, cty.ObjectVal(map[string]cty.Value{"<": v, "é": odd})))
	})
}

func TestDistinctAgreesWithLibrary(t *testing.T) {
	distinct, _ := New(Options{}).Lookup("distinct")
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		shape := cty.List(ctytest.Pick(t, cty.Number, ctytest.Type(t, 1)))
		list, err := fastcty.Convert(ctytest.Value(t, shape), shape)
		if err != nil {
			return nil
		}
		return compareResults(distinct, stdlib.DistinctFunc, list)
	})
}

func TestSetOperationsAgreeWithLibrary(t *testing.T) {
	table := New(Options{})
	for name, plain := range map[string]function.Function{
		"setunion": stdlib.SetUnionFunc, "setintersection": stdlib.SetIntersectionFunc, "setsubtract": stdlib.SetSubtractFunc,
	} {
		f, _ := table.Lookup(name)
		ctytest.Check(t, seeds/2, func(t *rapid.T) error {
			var sets []cty.Value
			for range ctytest.Pick(t, 1, 2, 2, 3) {
				if set, err := fastcty.Convert(ctytest.Value(t, cty.Set(cty.String)), cty.Set(cty.DynamicPseudoType)); err == nil {
					sets = append(sets, set)
				}
			}
			return compareResults(f, plain, sets...)
		})
	}
}

func TestSetProductAgreesWithLibrary(t *testing.T) {
	product, _ := New(Options{}).Lookup("setproduct")
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		return compareResults(product, stdlib.SetProductFunc,
			ctytest.Value(t, cty.List(ctytest.Type(t, 1))), ctytest.Value(t, cty.List(cty.String)))
	})
}

// BenchmarkBigArguments converts the arguments as the evaluator does, then calls the function on 10,000 elements.
func BenchmarkBigArguments(b *testing.B) {
	names, objects, attrs := make([]cty.Value, 10_000), make([]cty.Value, 10_000), map[string]cty.Value{}
	for i := range names {
		names[i] = cty.StringVal(fmt.Sprint("n", i))
		objects[i] = cty.ObjectVal(map[string]cty.Value{"name": names[i], "port": cty.NumberIntVal(int64(i))})
		attrs[names[i].AsString()] = names[i]
	}
	tuple, object, servers := cty.TupleVal(names), cty.ObjectVal(attrs), cty.TupleVal(objects)
	for _, c := range []struct {
		name string
		args []cty.Value
	}{
		{"tolist", []cty.Value{tuple}}, {"toset", []cty.Value{tuple}}, {"toset", []cty.Value{servers}}, {"tomap", []cty.Value{object}},
		{"join", []cty.Value{cty.StringVal(","), tuple}}, {"distinct", []cty.Value{tuple}}, {"distinct", []cty.Value{servers}},
		{"concat", []cty.Value{tuple, tuple}}, {"flatten", []cty.Value{servers}}, {"merge", []cty.Value{object, object}},
		{"contains", []cty.Value{tuple, cty.True}}, {"setunion", []cty.Value{tuple, tuple}}, {"sort", []cty.Value{tuple}},
		{"zipmap", []cty.Value{tuple, tuple}}, {"matchkeys", []cty.Value{tuple, tuple, tuple}},
		{"setproduct", []cty.Value{tuple, cty.TupleVal(names[:2])}}, {"coalesce", []cty.Value{tuple, cty.EmptyTupleVal}},
		{"formatlist", []cty.Value{cty.StringVal("%s"), tuple}}, {"setsubtract", []cty.Value{tuple, tuple}},
	} {
		f, _ := New(Options{}).Lookup(c.name)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				args := make([]cty.Value, len(c.args))
				for i, arg := range c.args {
					p := f.VarParam()
					if params := f.Params(); i < len(params) {
						p = &params[i]
					}
					args[i], _ = fastcty.Convert(arg, p.Type)
				}
				if _, err := f.Call(args); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkShortcut(b *testing.B) {
	elements := make([]cty.Value, 10_000)
	for i := range elements {
		elements[i] = cty.NumberIntVal(int64(i))
	}
	table, args := New(Options{}), []cty.Value{cty.TupleVal(elements), cty.NumberIntVal(7)}
	for b.Loop() {
		table.CallFastPath("element", args)
	}
}

func BenchmarkFirstLookup(b *testing.B) {
	for b.Loop() {
		New(Options{}).Lookup("upper")
	}
}
