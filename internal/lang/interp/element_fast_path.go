package interp

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
)

// Counter is a Scope that can compute the length of a tuple without computing its elements.
type Counter interface {
	// Count returns the length of what the traversal names, or false if the whole of it should be computed.
	Count(hcl.Traversal) (int, bool)
}

// pick is element(a.b[*].c, i), evaluated as a.b[i % length(a.b)].c if a Counter returns the length. The value is the same, but an error in
// another element is not reported. See Options.PickElements.
type pick struct {
	transparent
	one    *node
	length *length
}

// length is the number of elements that a pick chooses from.
type length struct {
	constant
	of hcl.Traversal
}

func (l *length) count(f *frame) (int, bool) {
	if counter, ok := f.scope.(Counter); ok {
		return counter.Count(l.of)
	}
	return 0, false
}

func (l *length) evaluate(n *node, _ *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	count, _ := l.count(n.machine.frame)
	return cty.NumberIntVal(int64(count)), nil
}

// optimizeElementCall returns whole itself unless it has the form of a pick.
func (c *compiler) optimizeElementCall(whole *call) form {
	if !c.machine.options.PickElements || whole.name != "element" || len(whole.args) != 2 || whole.syntax.ExpandFinal {
		return whole
	}
	s, ok := whole.args[0].form.(*splat)
	if !ok {
		return whole
	}
	source, isReference := s.source.form.(*access)
	each, isPath := s.wrapped.Each.(*node).form.(*access)
	if !isReference || source.base != nil || source.binder != nil || !isPath || each.binder != s.binder || len(source.keys)+len(each.keys) > 0 {
		return whole
	}
	wrap := func(expr hclsyntax.Expression, f form) *node {
		return &node{Expression: expr, machine: c.machine, form: f}
	}
	index, size := whole.args[1], &length{of: source.traversal}
	remainder := &hclsyntax.BinaryOpExpr{LHS: index.Expression, Op: hclsyntax.OpModulo, RHS: s.source.Expression, SrcRange: index.Range()}
	one := &access{
		traversal: slices.Concat(source.traversal, hcl.Traversal{hcl.TraverseIndex{SrcRange: index.Range()}}, each.traversal),
		keys:      []computedKey{{len(source.traversal), wrap(remainder, &operator{index, wrap(s.source.Expression, size)})}},
	}
	return &pick{inner: wrap(whole.syntax, whole), one: wrap(whole.syntax, one), length: size}
}

func (p *pick) evaluate(n *node, ctx *hcl.EvalContext) (cty.Value, hcl.Diagnostics) {
	f := n.machine.frame
	if _, ok := p.length.count(f); ok {
		if picked, diags := p.one.Value(ctx); len(diags) == 0 {
			return picked, nil
		}
		// The function itself handles a negative index, and formats an error.
		f.recorder.dropLastChild()
	}
	return p.inner.Value(ctx)
}
