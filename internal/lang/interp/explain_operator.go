package interp

import (
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

func (*operator) explain(s *Step, q provenance.Query) *provenance.Graph {
	left, right := s.children[0], s.children[1]
	op := s.node.Expression.(*hclsyntax.BinaryOpExpr).Op
	result, decided := toCondition(s.value)
	if (op == hclsyntax.OpLogicalAnd || op == hclsyntax.OpLogicalOr) && decided && result == (op == hclsyntax.OpLogicalOr) {
		return s.explainDecisive(result, q)
	}
	// A comparison with null depends only on the shape of the other operand.
	for i, operand := range s.children {
		switch other := s.children[1-i]; {
		case !operand.value.IsNull():
		case q.Goal.SeeksValue():
			top := other.Explain(provenance.Query{Goal: q.Goal, Aspect: provenance.Shape})
			return provenance.Join(top, operand.Explain(q.Whole()))
		case !other.value.IsKnown():
			return other.Explain(q.Whole())
		}
	}
	graph := s.explainAllInputs(q)
	switch {
	case !q.Goal.SeeksValue() || !decided:
		return graph
	case op == hclsyntax.OpEqual && !result, op == hclsyntax.OpNotEqual && result:
		return provenance.Join(graph, s.noteFirstMismatch(left.value, right.value))
	case op == hclsyntax.OpNotEqual:
		return provenance.Join(graph, s.note(code.Compared, "both sides are %s", left.value))
	case op.Type == cty.Bool && !result && op != hclsyntax.OpLogicalOr:
		return provenance.Join(graph, s.note(code.Compared, "it compares %s with %s", left.value, right.value))
	default:
		return graph
	}
}

// explainDecisive explains a false && or a true || by the first operand that settles it.
func (s *Step) explainDecisive(result bool, q provenance.Query) *provenance.Graph {
	for _, operand := range s.children {
		if outcome, decided := toCondition(operand.value); !decided || outcome != result {
			continue
		}
		graph := operand.Explain(q.Whole())
		if _, nested := operand.unwrapped().node.form.(*operator); nested || result {
			// A comparison or a nested logical operator adds its own note.
			return graph
		}
		return provenance.Join(graph, operand.note(code.OperandDecided, "this is false, which decides the &&"))
	}
	return s.explainAllInputs(q)
}

// noteFirstMismatch returns a note on the first path at which two values differ.
func (s *Step) noteFirstMismatch(a, b cty.Value) *provenance.Graph {
	if !a.IsWhollyKnown() || !b.IsWhollyKnown() || a.ContainsMarked() || b.ContainsMarked() {
		return nil
	}
	path, a, b := findFirstMismatch(a, b)
	location := ""
	if len(path) > 0 {
		location = "at " + provenance.EscapeVerbs(path.String()) + ", "
	}
	switch {
	case a == cty.NilVal:
		return s.note(code.Compared, location+"only the right side has a value, %s", b)
	case b == cty.NilVal:
		return s.note(code.Compared, location+"only the left side has a value, %s", a)
	case a.IsNull() && b.IsNull():
		return s.note(code.Compared, location+"both are null, but of different types")
	case a.IsNull() || b.IsNull() || a.Type().Equals(b.Type()):
		return s.note(code.Compared, location+"%s is not %s", a, b)
	default:
		return s.note(code.Compared, location+"%s is not %s: "+describeNeverEqual(a.Type(), b.Type()), a, b)
	}
}

func describeNeverEqual(a, b cty.Type) string {
	first, second := kindName(a), kindName(b)
	if first == second {
		first, second = a.FriendlyName(), b.FriendlyName()
	}
	return addArticle(first) + " never equals " + addArticle(second)
}

func kindName(ty cty.Type) string {
	name, _, _ := strings.Cut(ty.FriendlyName(), " ")
	return name
}

func addArticle(noun string) string {
	if noun == "object" {
		return "an object"
	}
	return "a " + noun
}

// findFirstMismatch descends while both sides are the same kind of container. A side that lacks the path is cty.NilVal.
func findFirstMismatch(a, b cty.Value) (path value.Path, left, right cty.Value) {
	isSameKind := func(a, b cty.Value) bool { return kindName(a.Type()) == kindName(b.Type()) }
	for mismatch := range value.FindMismatches([]cty.Value{a, b}, isSameKind) {
		return mismatch.Path, mismatch.Parts[0], mismatch.Parts[1]
	}
	return nil, a, b
}
