package service

import (
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/redact"
)

// maxSampledIterations bounds the iterations of nested loops that a completion evaluates, in total.
const maxSampledIterations = 32

// loopVariable is a variable of a loop in one iteration.
type loopVariable struct {
	name  string
	value cty.Value
}

// sampleValues returns the values of the expression text in the first iterations of loops, which enclose it, outermost first.
// It omits an iteration in which the expression fails.
func (v *View) sampleValues(at EvalContext, text string, loops []syntax.Loop) []cty.Value {
	query, err := v.parseQuery(Query{EvalContext: at, Text: "(" + text + ")"})
	if err != nil {
		return nil
	}
	var values []cty.Value
	for _, variables := range v.sampleIterations(at, query.Expr, loops) {
		if sampled, ok := v.evaluateInIteration(query, variables); ok {
			values = append(values, sampled)
		}
	}
	return values
}

// sampleIterations returns the variables of each sampled iteration, outermost first. It skips the loops on which expr does not depend.
func (v *View) sampleIterations(at EvalContext, expr hclsyntax.Expression, loops []syntax.Loop) [][]loopVariable {
	isReferenced := map[string]bool{}
	addReferences := func(expr hclsyntax.Expression) {
		for _, traversal := range expr.Variables() {
			isReferenced[traversal.RootName()] = true
		}
	}
	addReferences(expr)
	collections := make([]eval.Query, len(loops))
	for index, loop := range slices.Backward(loops) {
		if !isReferenced[loop.KeyName] && !isReferenced[loop.ValueName] {
			continue
		}
		var err error
		if collections[index], err = v.parseQuery(Query{EvalContext: at, Text: "(" + loop.Collection + ")"}); err != nil {
			return nil
		}
		delete(isReferenced, loop.KeyName)
		delete(isReferenced, loop.ValueName)
		addReferences(collections[index].Expr)
	}
	iterations := [][]loopVariable{nil}
	for index, loop := range loops {
		if collections[index].Expr != nil {
			iterations = v.enterLoop(iterations, loop, collections[index])
		}
	}
	return iterations
}

// enterLoop extends each of the outer iterations by the variables of loop.
func (v *View) enterLoop(outer [][]loopVariable, loop syntax.Loop, collection eval.Query) (inner [][]loopVariable) {
	for _, variables := range outer {
		container, ok := v.evaluateInIteration(collection, variables)
		if !ok || redact.IsSecret(container) && !v.ShowsSensitive() {
			continue
		}
		container, _ = container.Unmark()
		addIteration := func(key, element cty.Value) {
			inner = append(inner, append(slices.Clip(variables), loopVariable{loop.KeyName, key}, loopVariable{loop.ValueName, element}))
		}
		if container.IsKnown() && !container.IsNull() && container.CanIterateElements() && container.LengthInt() > 0 {
			for elements := container.ElementIterator(); len(inner) < maxSampledIterations && elements.Next(); {
				addIteration(elements.Element())
			}
		} else if container.Type().IsCollectionType() {
			// The type still has the attributes of an element.
			addIteration(cty.DynamicVal, cty.UnknownVal(container.Type().ElementType()))
		}
		if len(inner) >= maxSampledIterations {
			break
		}
	}
	return inner
}

// evaluateInIteration evaluates query with variables, of which a later one shadows an earlier one.
func (v *View) evaluateInIteration(query eval.Query, variables []loopVariable) (_ cty.Value, ok bool) {
	for _, variable := range slices.Backward(variables) {
		query.Expr = eval.BindLoopVariable(query.Expr, variable.name, variable.value)
	}
	result := v.evaluator.EvaluateSinglePass(query)
	return result.Value, !result.Failed()
}

func listLoopVariableNames(loops []syntax.Loop) []string {
	var names []string
	for _, loop := range loops {
		if loop.KeyName != "" {
			names = append(names, loop.KeyName)
		}
		names = append(names, loop.ValueName)
	}
	return names
}
