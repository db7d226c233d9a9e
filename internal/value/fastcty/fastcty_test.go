package fastcty

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"pgregory.net/rapid"

	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
	"github.com/hclconsole/hclconsole/internal/value/fastcty/ctytest"
)

const seeds = 4000

var errPanic = errors.New("panic")

// callRecovering converts a panic to an error: the library panics on some mixtures of types.
func callRecovering(f func() (cty.Value, error)) (v cty.Value, err error) {
	defer func() {
		if recover() != nil {
			err = errPanic
		}
	}()
	return f()
}

// compareResults tolerates library results that depend on map iteration order.
func compareResults(fast, plain func() (cty.Value, error)) error {
	got, gotErr := callRecovering(fast)
	var expected cty.Value
	var expectedErr error
	for range 50 {
		expected, expectedErr = callRecovering(plain)
		if errors.Is(expectedErr, errPanic) || gotErr != nil && expectedErr != nil || gotErr == nil && expectedErr == nil && got.RawEquals(expected) {
			return nil
		}
	}
	return fmt.Errorf("got %#v, %v\nexpected %#v, %v", got, gotErr, expected, expectedErr)
}

func requireShare(t *testing.T, what string, count int) {
	t.Helper()
	if count < seeds/10 {
		t.Errorf("%s in only %d of %d cases", what, count, seeds)
	}
}

func TestConvertAgreesWithLibrary(t *testing.T) {
	converted := 0
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		expected := ctytest.Type(t, 3)
		v := ctytest.Value(t, expected)
		if expected.IsCollectionType() {
			expected = ctytest.Pick(t, expected, expected, cty.List(cty.DynamicPseudoType), cty.Set(cty.DynamicPseudoType), cty.Map(cty.DynamicPseudoType))
		}
		err := compareResults(func() (cty.Value, error) {
			if _, ok := (Converter{}).convertValue(v, expected); ok && (Converter{}).builderFor(v.Type(), expected) != nil {
				converted++
			}
			return Convert(v, expected)
		}, func() (cty.Value, error) { return convert.Convert(v, expected) })
		if err != nil {
			return fmt.Errorf("%#v to %#v: %w", v, expected, err)
		}
		return nil
	})
	requireShare(t, "the fast path converted", converted)
}

func TestUnifyAgreesWithLibrary(t *testing.T) {
	asValue := func(ty cty.Type) (cty.Value, error) {
		if ty == cty.NilType {
			return cty.NilVal, errors.New("no common type")
		}
		return cty.NullVal(ty), nil
	}
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		shape := ctytest.Type(t, 2)
		few := []cty.Type{ctytest.Value(t, shape).Type(), ctytest.Value(t, shape).Type(), ctytest.Value(t, shape).Type()}
		types := make([]cty.Type, ctytest.Pick(t, 1, 2, 3, 8))
		for i := range types {
			types[i] = ctytest.Pick(t, few...)
		}
		return compareResults(func() (cty.Value, error) { return asValue(Unify(types)) }, func() (cty.Value, error) {
			common, _ := convert.UnifyUnsafe(types)
			return asValue(common)
		})
	})
}

func plainConditional(cond, a, b cty.Value) (cty.Value, error) {
	literal := func(v cty.Value) hclsyntax.Expression { return &hclsyntax.LiteralValueExpr{Val: v} }
	v, diags := (&hclsyntax.ConditionalExpr{Condition: literal(cond), TrueResult: literal(a), FalseResult: literal(b)}).Value(nil)
	if diags.HasErrors() {
		return v, diags
	}
	return v, nil
}

func TestConditionalAgreesWithHCL(t *testing.T) {
	handled := 0
	ctytest.Check(t, seeds, func(t *rapid.T) error {
		shape := ctytest.Type(t, 2)
		a, b := ctytest.Value(t, shape), ctytest.Value(t, shape)
		cond := ctytest.Pick(t, cty.True, cty.False, cty.UnknownVal(cty.Bool), cty.DynamicVal, cty.True.Mark("m"), ctytest.Value(t, cty.Bool))
		b = ctytest.Pick(t, b, b, b, b, cty.NullVal(cty.DynamicPseudoType))
		err := compareResults(func() (cty.Value, error) {
			if v, ok := selectWithoutConversion(cond, a, b); ok {
				return v, nil
			}
			if v, ok := (Converter{}).conditional(cond, a, b); ok {
				handled++
				return v, nil
			}
			return plainConditional(cond, a, b)
		}, func() (cty.Value, error) { return plainConditional(cond, a, b) })
		if err != nil {
			return fmt.Errorf("%#v ? %#v : %#v: %w", cond, a, b, err)
		}
		return nil
	})
	requireShare(t, "the fast path handled", handled)
}

func TestMemoizedConversionsAgreeWithLibrary(t *testing.T) {
	converter := Converter{Memo: &ctymem.Memo{}}
	shared := cty.TupleVal(slices.Repeat([]cty.Value{cty.ObjectVal(map[string]cty.Value{"a": cty.StringVal("1")})}, 50))
	for _, element := range []string{"object({ a = number })", `object({ a = string, b = optional(string, "x") })`, "object({ a = bool })", "map(any)"} {
		ty, defaults := constraint(t, "object({ key = string, all = list("+element+") })")
		for key, all := range []cty.Value{shared, shared, shared.Mark("m"), shared} {
			v := cty.ObjectVal(map[string]cty.Value{"key": cty.NumberIntVal(int64(key)), "all": all})
			err := compareResults(func() (cty.Value, error) { return converter.Convert(converter.ApplyDefaults(defaults, v), ty) },
				func() (cty.Value, error) { return convert.Convert(ApplyDefaults(defaults, v), ty) })
			if err != nil {
				t.Errorf("%s, instance %d: %v", element, key, err)
			}
		}
	}
}

func TestConditionalTakesOnlyBigBranches(t *testing.T) {
	if _, ok := (Converter{}).Conditional(cty.True, strings10k(), cty.EmptyTupleVal); !ok {
		t.Error("declined a big tuple")
	}
	if _, ok := (Converter{}).Conditional(cty.True, cty.TupleVal([]cty.Value{cty.True}), cty.EmptyTupleVal); ok {
		t.Error("took a small tuple")
	}
}

func constraint(tb testing.TB, text string) (cty.Type, *typeexpr.Defaults) {
	tb.Helper()
	expr, _ := hclsyntax.ParseExpression([]byte(text), "", hcl.InitialPos)
	ty, defaults, diags := typeexpr.TypeConstraintWithDefaults(expr)
	if diags.HasErrors() {
		tb.Fatal(diags)
	}
	return ty, defaults
}

func TestApplyDefaultsAgreesWithLibrary(t *testing.T) {
	const inner = `object({ a = optional(string, "d"), b = optional(any, 1) })`
	for _, shape := range []string{
		"%s", "list(%s)", "set(%s)", "map(%s)", "tuple([string, %s])", "map(list(%s))",
		"object({ a = optional(%s, {}), b = optional(list(%[1]s), [{}]) })", "list(object({ a = optional(%s) }))",
	} {
		ty, defaults := constraint(t, fmt.Sprintf(shape, inner))
		ctytest.Check(t, seeds/8, func(t *rapid.T) error {
			v := ctytest.Value(t, ty)
			if typed, err := callRecovering(func() (cty.Value, error) { return convert.Convert(v, ty) }); err == nil {
				v = ctytest.Pick(t, v, typed)
			}
			return compareResults(func() (cty.Value, error) { return ApplyDefaults(defaults, v), nil },
				func() (cty.Value, error) { return defaults.Apply(v), nil })
		})
	}
}

func TestUnboundedConversionsAreRejected(t *testing.T) {
	huge := cty.StringVal("1e100000000")
	object := cty.Object(map[string]cty.Type{"a": cty.Number})
	for _, c := range []struct {
		v        cty.Value
		expected cty.Type
		rejected bool
	}{
		{huge, cty.Number, true},
		{cty.ListVal(slices.Repeat([]cty.Value{cty.UnknownVal(cty.String)}, maxUnknownMembers+1)), cty.Set(cty.String), true},
		{cty.StringVal("1p999999999").Mark("m"), cty.Number, true},
		{cty.StringVal(strings.Repeat("1", limit.Exponent+1)), cty.Number, true},
		{cty.ListVal([]cty.Value{huge}), cty.Set(cty.Number), true},
		{cty.MapVal(map[string]cty.Value{"a": huge}), object, true},
		{cty.TupleVal([]cty.Value{cty.ObjectVal(map[string]cty.Value{"a": huge})}), cty.Tuple([]cty.Type{object}), true},
		{cty.ObjectVal(map[string]cty.Value{"a": cty.StringVal("1"), "b": huge}), object, false},
		{cty.StringVal("1e10000"), cty.Number, false},
		{cty.StringVal("release 100000000"), cty.Number, false},
	} {
		if _, err := Convert(c.v, c.expected); (limit.FindError(err) != nil) != c.rejected {
			t.Errorf("%.80s to %#v: %v", c.v.GoString(), c.expected, err)
		}
	}
}

func tuple10k(element func(name string) cty.Value) cty.Value {
	elements := make([]cty.Value, 10_000)
	for i := range elements {
		elements[i] = element(fmt.Sprint("n", i))
	}
	return cty.TupleVal(elements)
}

func strings10k() cty.Value { return tuple10k(cty.StringVal) }

func objects10k() cty.Value {
	return tuple10k(func(name string) cty.Value {
		tags := cty.ObjectVal(map[string]cty.Value{name: cty.StringVal("x")})
		return cty.ObjectVal(map[string]cty.Value{"name": cty.StringVal(name), "port": cty.Zero, "tags": tags})
	})
}

func byName(tuple cty.Value) cty.Value {
	attrs := map[string]cty.Value{}
	for i, element := range tuple.AsValueSlice() {
		attrs[fmt.Sprint("k", i)] = element
	}
	return cty.ObjectVal(attrs)
}

const serverType = `object({ name = string, port = string, tags = map(string), size = optional(number, 1) })`

func BenchmarkConvert(b *testing.B) {
	for _, c := range []struct {
		name, expected string
		v              cty.Value
	}{
		{"strings to list(any)", "list(any)", strings10k()},
		{"strings to set(string)", "set(string)", strings10k()},
		{"strings to map(any)", "map(any)", byName(strings10k())},
		{"objects to list(any)", "list(any)", objects10k()},
		{"objects to list(object)", "list(" + serverType + ")", objects10k()},
		{"objects to map(object)", "map(" + serverType + ")", byName(objects10k())},
		{"objects to map(any)", "map(any)", byName(objects10k())},
		{"nested", "map(list(string))", cty.ObjectVal(map[string]cty.Value{"a": strings10k()})},
	} {
		expected, _ := constraint(b, c.expected)
		b.Run(c.name, func(b *testing.B) {
			for b.Loop() {
				if _, err := Convert(c.v, expected); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

func BenchmarkApplyDefaults(b *testing.B) {
	ty, defaults := constraint(b, "list("+serverType+")")
	v, _ := Convert(objects10k(), ty)
	for b.Loop() {
		ApplyDefaults(defaults, v)
	}
}

func BenchmarkConditional(b *testing.B) {
	for name, branches := range map[string][2]cty.Value{
		"strings or none":   {strings10k(), cty.EmptyTupleVal},
		"strings or a list": {strings10k(), cty.ListValEmpty(cty.String)},
		"objects or none":   {byName(objects10k()), cty.EmptyObjectVal},
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, ok := (Converter{}).Conditional(cty.True, branches[0], branches[1]); !ok {
					b.Fatal("declined")
				}
			}
		})
	}
}
