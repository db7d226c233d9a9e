package funcs

import (
	"math/big"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

// call is the body of a function.
type call func(args []cty.Value) (cty.Value, error)

// useFunction returns a builder for a function that is the same in every table.
func useFunction(f function.Function) builder {
	return func(*Table) function.Function { return f }
}

// wrapFunction returns a function with f's parameters that passes every call to body, including null, unknown and marked
// arguments.
func wrapFunction(f function.Function, body call) function.Function {
	spec := &function.Spec{
		Params:   f.Params(),
		VarParam: f.VarParam(),
		Type:     function.StaticReturnType(cty.DynamicPseudoType),
		Impl:     func(args []cty.Value, _ cty.Type) (cty.Value, error) { return body(args) },
	}
	for i, p := range spec.Params {
		spec.Params[i] = permissiveParam(p.Name, p.Type)
	}
	if p := spec.VarParam; p != nil {
		spec.VarParam = new(permissiveParam(p.Name, p.Type))
	}
	return function.New(spec)
}

// useChecked returns a builder for a library function whose arguments must pass check first. check receives them unmarked, and
// only if all are known and none is null.
func useChecked(f function.Function, check func(args []cty.Value) error) builder {
	return func(*Table) function.Function { return withCheck(f, check) }
}

func withCheck(f function.Function, check func(args []cty.Value) error) function.Function {
	return wrapFunction(f, func(args []cty.Value) (cty.Value, error) {
		if !slices.ContainsFunc(args, func(arg cty.Value) bool { return !arg.IsKnown() || arg.IsNull() }) {
			if err := check(unmarkAll(args)); err != nil {
				return cty.NilVal, err
			}
		}
		return fastcty.Call(f, args, nil)
	})
}

func unmarkAll(args []cty.Value) []cty.Value {
	plain := make([]cty.Value, len(args))
	for i, arg := range args {
		plain[i], _ = ctymem.UnmarkDeep(arg)
	}
	return plain
}

func param(name string, ty cty.Type) function.Parameter {
	return function.Parameter{Name: name, Type: ty}
}

// permissiveParam returns a parameter that passes any value of type ty to the body.
func permissiveParam(name string, ty cty.Type) function.Parameter {
	return function.Parameter{Name: name, Type: ty, AllowNull: true, AllowUnknown: true, AllowDynamicType: true, AllowMarked: true}
}

func stringParams(names ...string) []function.Parameter {
	params := make([]function.Parameter, len(names))
	for i, name := range names {
		params[i] = param(name, cty.String)
	}
	return params
}

func notNull(b *cty.RefinementBuilder) *cty.RefinementBuilder { return b.NotNull() }

// newSpec describes a function whose result has a fixed type and is never null.
func newSpec(result cty.Type, body call, params ...function.Parameter) *function.Spec {
	return &function.Spec{
		Params:       params,
		Type:         function.StaticReturnType(result),
		RefineResult: notNull,
		Impl:         func(args []cty.Value, _ cty.Type) (cty.Value, error) { return body(args) },
	}
}

// defineFunction returns a builder for a function that newSpec can describe and that needs nothing from the table.
func defineFunction(result cty.Type, body call, params ...function.Parameter) builder {
	return func(*Table) function.Function { return function.New(newSpec(result, body, params...)) }
}

// defineStringFunction returns a builder for a function from one string to another.
func defineStringFunction(name string, transform func(string) (string, error)) builder {
	return func(*Table) function.Function {
		return function.New(newSpec(cty.String, func(args []cty.Value) (cty.Value, error) {
			return newStringResult(transform(args[0].AsString()))
		}, param(name, cty.String)))
	}
}

func withNilError(transform func(string) string) func(string) (string, error) {
	return func(s string) (string, error) { return transform(s), nil }
}

func newStringResult(s string, err error) (cty.Value, error) {
	if err == nil {
		err = checkBytes(float64(len(s)))
	}
	if err != nil {
		return cty.NilVal, err
	}
	return cty.StringVal(s), nil
}

// checkBytes and checkElements take a float so that a product of sizes cannot overflow.
func checkBytes(size float64) error {
	if size > limit.StringBytes {
		return limit.Exceeded("string size", "the result would be larger than %d MB", limit.StringBytes>>20)
	}
	return nil
}

func checkElements(count float64) error {
	if count > limit.Elements {
		return limit.Exceeded("elements", "the result would have more than %d elements", limit.Elements)
	}
	return nil
}

// readBigInt returns argument i, which must be a whole number.
func readBigInt(args []cty.Value, i int) (*big.Int, error) {
	n, accuracy := args[i].AsBigFloat().Int(nil)
	if n == nil || accuracy != big.Exact {
		return nil, function.NewArgErrorf(i, "a whole number is required")
	}
	return n, nil
}

// readInt returns argument i, which must be a whole number that fits in an int.
func readInt(args []cty.Value, i int) (int, error) {
	number := args[i].AsBigFloat()
	if n, accuracy := number.Int64(); accuracy == big.Exact && number.IsInt() {
		return int(n), nil
	}
	if _, err := readBigInt(args, i); err != nil {
		return 0, err
	}
	return 0, function.NewArgErrorf(i, "the number is too large")
}

func makeList(elementType cty.Type, elements []cty.Value) cty.Value {
	if len(elements) == 0 {
		return cty.ListValEmpty(elementType)
	}
	return cty.ListVal(elements)
}
