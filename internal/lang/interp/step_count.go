package interp

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/limit"
)

// countAfter is the number of steps after which counting the remaining ones is worth its cost.
const countAfter = limit.Steps / 50

// countAhead halts early if nested loops are certain to exceed the step limit. It evaluates the whole expression once more, but only counts
// the iterations of each innermost loop, which take nearly all the time. Such a loop returns an unknown, and an unknown never causes more work
// than its value would. So the count is a lower bound and, unlike a forecast, is correct if the early iterations are the short ones.
func (m *Machine) countAhead(b *budget) {
	if b.steps < countAfter || b.root == nil || b.halted != nil {
		return
	}
	trial := &frame{scope: b.rootScope, budget: &budget{counting: true, counted: map[loopRun]int{}}}
	root := b.root
	b.root = nil
	m.run(root, trial)
	b.halted = trial.halted
}

// loopRun is a loop with the values of the outer loop variables that it uses, which determine its step count.
type loopRun struct {
	loop   *forLoop
	values string
}

// count reuses the step count of an earlier run with the same values, as deeply nested loops repeat the same few. The first run may include
// work that is done only once, so the count is that of the second.
func (l *forLoop) count(n *node, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	const ranOnce = -1
	f := n.machine.frame
	values, ok := l.formatOuterValues(n, ctx)
	if !ok {
		return l.run(n, ctx)
	}
	run := loopRun{l, values}
	steps, seen := f.counted[run]
	if seen && steps != ranOnce {
		f.chargeSteps(steps, 0, n)
		return cty.DynamicVal, nil
	}
	before := f.steps
	value, diags := l.run(n, ctx)
	if seen {
		f.counted[run] = f.steps - before
	} else if len(f.counted) < countAfter {
		f.counted[run] = ranOnce
	}
	return value, diags
}

// formatOuterValues encodes the outer loop variables that the loop uses. It returns false unless all are plain numbers or short strings.
func (l *forLoop) formatOuterValues(n *node, ctx *hcl.EvalContext) (string, bool) {
	const short = 100
	if l.references == nil {
		l.references = n.Expression.Variables()
	}
	var text strings.Builder
	for _, reference := range l.references {
		name, scope := reference.RootName(), ctx
		for scope != nil && !hasVariable(scope, name) {
			scope = scope.Parent()
		}
		if scope == nil {
			continue
		}
		switch v := scope.Variables[name]; {
		case v.IsMarked() || !v.IsKnown() || v.IsNull():
			return "", false
		case v.Type() == cty.Number:
			text.WriteString(v.AsBigFloat().Text('p', 0) + ",")
		case v.Type() == cty.String && len(v.AsString()) <= short:
			fmt.Fprintf(&text, "%q,", v.AsString())
		default:
			return "", false
		}
	}
	return text.String(), true
}
