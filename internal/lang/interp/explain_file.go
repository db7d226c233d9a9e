package interp

import (
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

// explainTemplate explains templatefile and templatestring by the template's own record.
func (c *call) explainTemplate(s *Step, q provenance.Query) *provenance.Graph {
	if c.name == "templatestring" {
		return provenance.Join(s.template.Explain(q), s.argument(c.args[0]).Explain(q.Whole()))
	}
	return provenance.Join(s.template.Explain(q), s.argument(c.args[0]).explainChoice(q.Whole()))
}

// argument returns the record of arg, or nil. Arguments that the function evaluates itself are the last children.
func (s *Step) argument(arg *node) *Step {
	if n := slices.IndexFunc(s.children, func(child *Step) bool { return child.node == arg }); n >= 0 {
		return s.children[n]
	}
	return nil
}

// explainFile explains a function that reads the file system.
func (c *call) explainFile(s *Step, q provenance.Query) *provenance.Graph {
	named, _ := value.KeyOf(c.operands(s)[0].value)
	source := &provenance.Source{SourceKind: provenance.File, Range: &hcl.Range{Filename: named.Name()}}
	if shown := s.node.machine.options.FileName; shown != nil {
		source.Range.Filename = shown(named.Name())
	}
	choice := s.explainAllInputs(q).As(provenance.Choice)
	switch {
	case q.Incidental && q.Aspect != provenance.Content:
		return choice
	case c.name == "fileset" && isEmptyCollection(s.value):
		args := c.operands(s)
		return provenance.Join(s.explainAllInputs(q), s.note(code.NoFileMatches, "no file in %s matches %s", args[0].value, args[len(args)-1].value))
	case c.name == "fileset":
		source.Reason = "fileset() lists this directory"
	case c.name == "fileexists":
		source.Value = s.value
	case c.name == "file" && q.Aspect == provenance.Excerpt:
		line, text := s.excerpt(q.Span)
		source.Range.Start.Line, source.Range.End.Line, source.Excerpt = line+1, line+1, text
	default:
		source.Range.Start.Line, source.Range.End.Line = 1, 1
	}
	return provenance.Join(source.Explain(q), choice)
}
