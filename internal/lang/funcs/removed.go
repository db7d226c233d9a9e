package funcs

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/lang/release"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

func listFunction(t *Table) function.Function {
	return newRemovableFunction(t, "list was removed in Terraform 0.15: write tolist([a, b]), or just [a, b]",
		func(args []cty.Value) (cty.Value, error) {
			if len(args) == 0 {
				return cty.NilVal, errors.New("at least one argument is required")
			}
			return fastcty.Convert(cty.TupleVal(args), cty.List(cty.DynamicPseudoType))
		})
}

func mapFunction(t *Table) function.Function {
	return newRemovableFunction(t, "map was removed in Terraform 0.15: write tomap({ a = b }), or just { a = b }", buildMapFromPairs)
}

func newRemovableFunction(t *Table, message string, body call) function.Function {
	if t.has(release.ListAndMapRemoved) {
		body = func([]cty.Value) (cty.Value, error) { return cty.NilVal, errors.New(message) }
	}
	s := newSpec(cty.DynamicPseudoType, body)
	s.VarParam = new(permissiveParam("vals", cty.DynamicPseudoType))
	s.VarParam.AllowMarked = false
	return function.New(s)
}

func buildMapFromPairs(args []cty.Value) (cty.Value, error) {
	if len(args) == 0 || len(args)%2 != 0 {
		return cty.NilVal, errors.New("the arguments must be pairs of a key and a value")
	}
	if !ctymem.IsWhollyKnown(cty.TupleVal(args)) {
		return cty.UnknownVal(cty.Map(cty.DynamicPseudoType)), nil
	}
	pairs := make(map[string]cty.Value, len(args)/2)
	for i := 0; i < len(args); i += 2 {
		key, err := fastcty.Convert(args[i], cty.String)
		if err != nil || key.IsNull() {
			return cty.NilVal, errors.New("each key must be a string")
		}
		if _, repeated := pairs[key.AsString()]; repeated {
			return cty.NilVal, errors.New("a key is given twice")
		}
		pairs[key.AsString()] = args[i+1]
	}
	return fastcty.Convert(cty.ObjectVal(pairs), cty.Map(cty.DynamicPseudoType))
}
