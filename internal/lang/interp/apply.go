package interp

import (
	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/ext/customdecode"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

// apply calls fn on the arguments of applied, each of which is *evaluatedExpr or *deferredExpr. It makes a valid call itself, since hcl would
// walk every argument. hcl makes and reports any other call.
func (c *call) apply(n *node, fn function.Function, applied *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	m := n.machine
	if args, isValid := m.prepareArguments(ctymem.SpecOf(fn), applied, ctx); isValid {
		result, err := fastcty.Call(fn, args, m.summaries)
		if err == nil {
			return result, nil
		}
		fn = newFailingFunction(fn, err)
	}
	convertArguments(n, ctymem.SpecOf(fn), applied)
	if m.frame.halted != nil {
		return cty.DynamicVal, nil
	}
	m.functions[applied.Name] = fn
	return applied.Value(ctx)
}

// prepareArguments expands and converts the arguments. It returns false if they require a diagnostic.
func (m *Machine) prepareArguments(spec *function.Spec, applied *hclsyntax.FunctionCallExpr, ctx *hcl.EvalContext) ([]cty.Value, bool) {
	args := make([]cty.Value, 0, len(applied.Args))
	for i, arg := range applied.Args {
		operand, isEvaluated := arg.(*evaluatedExpr)
		switch expands := applied.ExpandFinal && i == len(applied.Args)-1; {
		case isEvaluated && len(operand.diags) > 0, !isEvaluated && expands:
			return nil, false
		case expands:
			list := operand.value
			if !value.IsIndexed(list.Type()) || !list.IsKnown() || list.IsNull() || list.IsMarked() {
				return nil, false
			}
			args = append(args, list.AsValueSlice()...)
		case isEvaluated:
			args = append(args, operand.value)
		default:
			decoded, diags := customdecode.CustomExpressionDecoderForType(parameterType(spec, i))(arg, ctx)
			if len(diags) > 0 {
				return nil, false
			}
			args = append(args, decoded)
		}
	}
	if !fastcty.AcceptsArgumentCount(spec, len(args)) {
		return nil, false
	}
	for i, arg := range args {
		converted, err := fastcty.Converter{Memo: m.summaries}.Convert(arg, parameterType(spec, i))
		if err != nil {
			return nil, false
		}
		args[i] = converted
	}
	return args, true
}

// newFailingFunction returns fn with the fixed result err, so that hcl can format the error without repeating the call.
func newFailingFunction(fn function.Function, err error) function.Function {
	spec := *ctymem.SpecOf(fn)
	spec.Type = func([]cty.Value) (cty.Type, error) { return cty.NilType, err }
	return function.New(&spec)
}

func parameterType(spec *function.Spec, i int) cty.Type {
	if param := fastcty.ParameterAt(spec, i); param != nil {
		return param.Type
	}
	return cty.DynamicPseudoType
}

// convertArguments performs the conversions that hcl would do in quadratic time. One that fails is left for hcl to report.
func convertArguments(n *node, spec *function.Spec, applied *hclsyntax.FunctionCallExpr) {
	args := applied.Args
	if applied.ExpandFinal {
		args = args[:len(args)-1]
	}
	for i, arg := range args {
		operand, ok := arg.(*evaluatedExpr)
		ty := parameterType(spec, i)
		if !ok || ty == cty.DynamicPseudoType || ty == cty.String {
			continue
		}
		if converted, err := fastcty.Convert(operand.value, ty); err == nil {
			operand.value = converted
		} else {
			n.machine.frame.halt(limit.FindError(err), n)
		}
	}
}
