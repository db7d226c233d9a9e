package interp

import (
	"math"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

// maxGeneratedBytes bounds the total text that one expression produces, including intermediate values.
const maxGeneratedBytes = 4 * limit.StringBytes

// budget is the resource usage of one expression, including the templates that it renders.
type budget struct {
	steps, elements, bytes int
	// halted is the reason why evaluation stopped. try and can do not catch it.
	halted *hcl.Diagnostic
	// placeholderDepth counts the running loops whose variables are placeholders, across templates.
	placeholderDepth int
	// root and rootScope are the inputs of countAhead, which clears root. counting is true in the evaluation that countAhead starts.
	root      *node
	rootScope Scope
	counting  bool
	counted   map[loopRun]int
}

func (b *budget) halt(exceeded *limit.Error, at *node) {
	if exceeded != nil && b.halted == nil {
		b.halted = exceeded.Diagnostic(at.Range())
	}
}

// chargeSteps charges a loop's iterations before it runs. certain is a lower bound on the total executions of its body.
func (b *budget) chargeSteps(iterations, certain int, at *node) {
	b.steps += iterations
	if max(b.steps, certain) > limit.Steps {
		b.halt(limit.Exceeded("loop steps", "the expression takes more than %d loop steps", limit.Steps), at)
	}
}

// checkForecast halts early if, extrapolated from its iterations so far, the outermost loop would far exceed the step limit.
func (b *budget) checkForecast(outermost loop, at *node) {
	const evidence, margin = limit.Steps / 10, 20
	if steps := b.steps - outermost.stepsBefore; steps > evidence && steps/max(outermost.begun, 1)*outermost.length > margin*limit.Steps {
		b.halt(limit.Exceeded("loop steps", "the expression is on course to take far more than %d loop steps", limit.Steps), at)
	}
}

// chargeValue charges the size of a newly created value.
func (b *budget) chargeValue(v cty.Value, at *node) {
	v, _ = v.Unmark()
	switch {
	case !v.IsKnown() || v.IsNull():
	case v.Type() == cty.String:
		b.checkString(len(v.AsString()), at)
		b.bytes += len(v.AsString())
		if b.bytes > maxGeneratedBytes {
			b.halt(limit.Exceeded("string size", "the expression generates more than %d MB of text", maxGeneratedBytes>>20), at)
		}
	case v.Type() == cty.Number:
		b.checkExponent(v, at)
	case v.CanIterateElements():
		b.elements += v.LengthInt()
		if b.elements > limit.Elements {
			b.halt(limit.Exceeded("elements", "the expression generates more than %d elements", limit.Elements), at)
		}
	}
}

func (b *budget) checkString(bytes int, at *node) {
	if bytes > limit.StringBytes {
		b.halt(limit.Exceeded("string size", "a string is longer than %d MB", limit.StringBytes>>20), at)
	}
}

func (b *budget) checkExponent(number cty.Value, at *node) {
	binary := math.Abs(float64(number.AsBigFloat().MantExp(nil)))
	if binary*math.Log10(2) > limit.Exponent+1 {
		b.halt(limit.Exceeded("exponent", "a number has a decimal exponent beyond %d", limit.Exponent), at)
	}
}

// checkOperand checks the limits on a string before arithmetic converts it to a number.
func (b *budget) checkOperand(v cty.Value, at *node) {
	if v.Type() == cty.String {
		_, err := fastcty.Convert(v, cty.Number)
		b.halt(limit.FindError(err), at)
	}
}

// textLength is the length of a known string, and 0 for anything else.
func textLength(v cty.Value) int {
	v, _ = v.Unmark()
	if v.Type() != cty.String || !v.IsKnown() || v.IsNull() {
		return 0
	}
	return len(v.AsString())
}

func (m *Machine) checkSize(v cty.Value) *limit.Error {
	return limit.CheckSummary(m.summaries.Summarise(v))
}
