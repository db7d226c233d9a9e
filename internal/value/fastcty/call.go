package fastcty

import (
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// Call is f.Call(args), which walks the whole of each argument twice to look for marks, even for
// a function that takes marked values. A panic in f is not recovered. memo may be nil.
func Call(f function.Function, args []cty.Value, memo *ctymem.Memo) (cty.Value, error) {
	spec := ctymem.SpecOf(f)
	if !AcceptsArgumentCount(spec, len(args)) {
		return f.Call(args)
	}
	plain, anyUnknown, anyUntyped := args, false, false
	var marks []cty.ValueMarks
	for n, arg := range args {
		param := ParameterAt(spec, n)
		if !accepts(param, arg) {
			return f.Call(args)
		}
		anyUntyped = anyUntyped || arg.Type() == cty.DynamicPseudoType && !param.AllowDynamicType
		if !param.AllowMarked && memo.ContainsMarked(arg) {
			if marks == nil {
				plain = slices.Clone(args)
			}
			unmarked, found := memo.UnmarkDeep(arg)
			plain[n], marks = unmarked, append(marks, found)
		}
		anyUnknown = anyUnknown || !arg.IsKnown() && !param.AllowUnknown
	}
	if anyUntyped {
		return cty.DynamicVal.WithMarks(marks...), nil
	}
	ty, err := spec.Type(plain)
	if err != nil {
		return cty.NilVal, err
	}
	result := cty.UnknownVal(ty)
	if !anyUnknown {
		result, err = spec.Impl(plain, ty)
		if err != nil {
			return cty.NilVal, err
		}
		if !conforms(result.Type(), ty) {
			return f.Call(args)
		}
	}
	result = result.WithMarks(marks...)
	if spec.RefineResult != nil && (result.IsKnown() || result.Type() != cty.DynamicPseudoType) {
		result = result.RefineWith(spec.RefineResult)
	}
	return result, nil
}

// AcceptsArgumentCount reports whether the function accepts count arguments.
func AcceptsArgumentCount(spec *function.Spec, count int) bool {
	return count == len(spec.Params) || count > len(spec.Params) && spec.VarParam != nil
}

// ParameterAt returns the parameter for the nth argument, or nil if there is none.
func ParameterAt(spec *function.Spec, n int) *function.Parameter {
	if n < len(spec.Params) {
		return &spec.Params[n]
	}
	return spec.VarParam
}

// accepts reports whether go-cty would accept arg for param.
func accepts(param *function.Parameter, arg cty.Value) bool {
	return (param.AllowNull || !arg.IsNull()) && (arg.Type() == cty.DynamicPseudoType || conforms(arg.Type(), param.Type))
}

func conforms(have, expected cty.Type) bool {
	return expected == cty.DynamicPseudoType || ctymem.SameType(have, expected) || have.TestConformance(expected) == nil
}
