package interp

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

// explainUnknownOrMark finds the cause of an unknown, or of a mark, in the result of a call.
func (c *call) explainUnknownOrMark(s *Step, q provenance.Query) *provenance.Graph {
	if s.from.Origin != nil && q.Goal == provenance.Unknowns {
		return provenance.Join(s.from.Origin.Explain(q.Whole()), s.explainAllInputs(q))
	}
	step := c.newProvenanceStep(s)
	var graph *provenance.Graph
	switch {
	case s.template != nil:
		graph = s.template.Explain(q)
	case c.catches() && q.Goal == provenance.Secrets:
		graph = s.lastChild().Explain(q)
	case c.catches():
		stoppedAt := s.lastChild()
		graph = stoppedAt.Explain(q.Whole())
		if stoppedAt.value.IsKnown() && c.name == "try" {
			step.Loss = "it gives up on a value with any unknown part, and drops its type, length and keys"
		}
	default:
		part, rest, ok := c.findPassedOperand(s, q.Path)
		switch {
		case ok:
			graph = part.Explain(q.At(rest))
			if c.name == "toset" && part.value.IsKnown() && !value.IsUnknownLeaf(part.value) {
				step.Loss = "the members of a set are its keys, so an unknown member makes its keys and length unknown"
			}
		case q.Goal == provenance.Unknowns:
			graph, step.Loss = c.explainShape(s, q), c.describeShapeLoss(s.value, c.operands(s))
		}
	}
	if graph == nil {
		graph = s.explainAllInputs(q)
	}
	return graph.Through(step)
}

// findPassedOperand returns the part of an argument that is at path in the result.
func (c *call) findPassedOperand(s *Step, path value.Path) (part operand, rest value.Path, ok bool) {
	args := c.operands(s)
	if len(args) == 0 {
		return operand{}, nil, false
	}
	switch c.name {
	case "sensitive", "nonsensitive", "ephemeralasnull", "convert", "toset":
		return args[0], path, true
	case "tomap", "tolist":
		return args[0], path, len(path) > 0
	case "coalesce", "coalescelist":
		part = args[findFirstNonEmpty(args)]
		return part, path, len(path) > 0 || value.IsUnknownLeaf(part.value)
	case "one":
		part, ok = args[0].child(value.Index(0))
		return part, path, ok
	case "element", "lookup":
		part, ok = findSelected(c.name, args)
		return part, path, ok && (len(path) > 0 || value.IsUnknownLeaf(part.value))
	}
	if len(path) == 0 {
		return operand{}, nil, false
	}
	candidates := c.moves(s)[path[0]]
	if len(candidates) == 0 {
		return operand{}, nil, false
	}
	return candidates[len(candidates)-1].operand, path[1:], true
}

// explainShape finds the unknowns that alone make a whole result unknown. It returns nil if they cannot be identified.
func (c *call) explainShape(s *Step, q provenance.Query) *provenance.Graph {
	args := c.operands(s)
	var found []*provenance.Graph
	switch c.name {
	case "merge", "concat", "keys", "values", "length", "element", "lookup", "slice", "reverse", "chunklist", "tomap", "tolist", "zipmap":
		if c.name == "zipmap" {
			found = append(found, args[0].Explain(q.Whole()))
		}
		for i, arg := range args {
			if value.IsUnknownLeaf(arg.value) && (c.name != "lookup" || i < 2) {
				found = append(found, arg.Explain(q.Whole()))
			}
		}
	case "flatten":
		leaves, _ := flattenOperand(args[0], nil, nil)
		for _, leaf := range leaves {
			if ty := leaf.value.Type(); !leaf.value.IsKnown() && (value.IsSequence(ty) || ty == cty.DynamicPseudoType) {
				found = append(found, leaf.Explain(q.Whole()))
			}
		}
	}
	return provenance.Join(found...)
}

func (c *call) describeShapeLoss(result cty.Value, args []operand) string {
	hadShape := func(arg operand) bool {
		return arg.value.IsKnown() && !arg.value.IsNull() && !arg.value.Type().IsPrimitiveType()
	}
	if !hasUnknownShape(result) || !slices.ContainsFunc(args, hadShape) {
		return ""
	}
	switch c.name {
	case "compact":
		return "an unknown element might be empty and be dropped, which makes the length unknown"
	case "distinct":
		return "an unknown element might repeat another, which makes the length unknown"
	case "flatten":
		return "an unknown element might be a list itself, which makes the length unknown"
	case "merge":
		return "an unknown argument might hold any key, which makes all the keys unknown"
	case "zipmap":
		return "the keys are known only if both lists are, and every key"
	case "element", "lookup", "coalesce":
		return ""
	}
	return "an unknown in its arguments makes the length of its result unknown"
}
