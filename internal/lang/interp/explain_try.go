package interp

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/provenance"
)

// explainCaught explains try and can, and the errors that they caught.
func (c *call) explainCaught(s *Step, q provenance.Query) *provenance.Graph {
	if !s.value.IsKnown() || c.syntax.ExpandFinal {
		return s.explainAllInputs(q)
	}
	var graphs []*provenance.Graph
	last := s.lastChild()
	switch {
	case c.name == "try":
		graphs = append(graphs, last.Explain(q))
		if next := len(s.children); last.value.IsNull() && next < len(c.args) && !isNullLiteral(c.args[len(c.args)-1]) {
			graphs = append(graphs, last.note(code.NullIsAValue, "this is null, which is no error, so try() does not go on to its fallback; coalesce() would"))
		}
		if _, isReference := last.unwrapped().node.form.(*access); !isReference && len(s.children) < len(c.args) {
			// An error in any other part would have selected the fallback.
			graphs = append(graphs, last.Explain(q.Whole()).As(provenance.OtherKey))
		}
	case !last.diags.HasErrors():
		graphs = append(graphs, last.Explain(q.Whole()))
	}
	for _, failed := range s.children {
		if diagnostic := firstError(failed.diags); diagnostic != nil {
			graphs = append(graphs, c.explainCaughtError(failed, diagnostic, q))
		}
	}
	return provenance.Join(graphs...)
}

func (c *call) explainCaughtError(failed *Step, diagnostic *hcl.Diagnostic, q provenance.Query) *provenance.Graph {
	at, message := failed.node.Range(), diagnostic.Summary+": "+failed.formatDetail(diagnostic)
	note := failed.note(code.ErrorSuppressed, c.name+"() swallows an error. "+provenance.EscapeVerbs(message))
	if c.name == "can" {
		return provenance.Join(failed.Explain(provenance.Query{Goal: q.Goal}), note)
	}
	overridden := &provenance.Source{Code: code.ErrorSuppressed, SourceKind: provenance.Expression, Range: &at, Reason: message}
	return provenance.Join(overridden.Explain(q).As(provenance.Overridden), note, failed.explainChoice(provenance.Query{Goal: q.Goal, Incidental: true}))
}

func firstError(diags hcl.Diagnostics) *hcl.Diagnostic {
	if n := slices.IndexFunc(diags, func(d *hcl.Diagnostic) bool { return d.Severity == hcl.DiagError }); n >= 0 {
		return diags[n]
	}
	return nil
}

func isNullLiteral(n *node) bool {
	literal, ok := n.form.(*constant)
	return ok && literal.value.IsNull()
}
