package render

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/listformat"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/provider/bundled"
	"github.com/hclconsole/hclconsole/internal/service"
)

// FormatDocumentation returns the text of :doc.
func (p Printer) FormatDocumentation(found service.Documentation) string {
	switch {
	case found.Type != nil:
		return p.formatTypeDescription(found.Type)
	case found.IsExact && len(found.Variables) > 0:
		return p.formatVariableDescription(found.Variables[0])
	case found.IsExact:
		return p.formatFunctionDescription(found.Functions[0])
	}
	var rows [][]string
	for _, function := range found.Functions {
		rows = append(rows, []string{function.Signature, function.Summary})
	}
	for _, variable := range found.Variables {
		firstLine, _, _ := strings.Cut(strings.TrimSpace(variable.Description), "\n")
		rows = append(rows, []string{variable.Address, escape.Line(firstLine)})
	}
	text := p.FormatTable(rows)
	const maxTypeNames = 20
	for index, name := range found.TypeNames {
		if index == maxTypeNames && !p.Unabridged {
			return text + p.FormatNotice("… "+listformat.FormatOmitted(len(found.TypeNames)-index)+" (:all shows them)")
		}
		text += escape.Line(name) + "\n"
	}
	return text
}

func (p Printer) formatFunctionDescription(function service.Function) string {
	example := function.Example
	text := fmt.Sprintf("%s\n  %s\n  > %s\n  %s\n", p.Highlight(function.Signature), function.Summary, p.Highlight(example.Expr), p.Highlight(example.Result))
	if example.Precondition != "" {
		text += p.FormatNotice("  # if " + example.Precondition)
	}
	if function.MissingIn != "" {
		text += p.FormatNotice("# " + function.MissingIn + " does not have it")
	}
	return text
}

func (p Printer) formatVariableDescription(variable service.VariableDescription) string {
	var out strings.Builder
	out.WriteString(escape.Line(variable.Address) + "\n")
	for line := range strings.Lines(strings.TrimSpace(variable.Description)) {
		out.WriteString("  " + escape.Line(strings.TrimRight(line, "\r\n")) + "\n")
	}
	writeField := func(name, text string) {
		fmt.Fprintf(&out, "  %-8s %s\n", name, strings.ReplaceAll(strings.TrimSpace(text), "\n", "\n  "))
	}
	constraint := "any"
	if at := variable.TypeRange; at != nil {
		// The source has the optional attributes and their defaults.
		lines := strings.Split(cmp.Or(string(at.SliceBytes(p.Source(at.Filename))), FormatTypeConstraint(variable.Type)), "\n")
		for index, line := range lines {
			lines[index] = escape.Line(strings.TrimSuffix(line, "\r"))
		}
		constraint = strings.Join(lines, "\n")
	}
	writeField("type", constraint)
	qualities := []string{"required"}
	if variable.Default != cty.NilVal {
		qualities[0] = "optional"
		writeField("default", p.FormatValue(provenance.TracedValue{Value: variable.Default}))
	}
	for _, quality := range []struct {
		name  string
		holds bool
	}{{"not nullable", !variable.IsNullable}, {"sensitive", variable.IsSensitive}, {"ephemeral", variable.IsEphemeral}} {
		if quality.holds {
			qualities = append(qualities, quality.name)
		}
	}
	return out.String() + p.FormatNotice("# "+strings.Join(qualities, " · "))
}

// formatTypeDescription lists the required fields first, then the optional ones, then those that only the provider sets.
func (p Printer) formatTypeDescription(description *service.TypeDescription) string {
	var required, optional, readOnly [][]string
	hasNested := false
	for _, field := range description.Fields {
		hasNested = hasNested || field.ListNested != nil
		row := []string{escape.Line(field.Name), formatFieldType(field), p.formatFieldUsage(field)}
		switch {
		case field.IsRequired:
			required = append(required, row)
		case field.IsOptional:
			optional = append(optional, row)
		default:
			readOnly = append(readOnly, row)
		}
	}
	footer := "# " + description.Name + " · " + description.Source
	if hasNested {
		footer += " · append .NAME for nested fields"
	}
	return p.FormatTable(append(append(required, optional...), readOnly...)) + p.FormatNotice(escape.Line(footer))
}

func formatFieldType(field bundled.FieldDescription) string {
	switch {
	case field.IsBlock:
		return "block"
	case field.Type.IsObjectType():
		return "object"
	case field.Type.IsCollectionType() && field.Type.ElementType().IsObjectType():
		collection, _, _ := strings.Cut(field.Type.FriendlyName(), " ")
		return collection + "(object)"
	default:
		return strings.Join(strings.Fields(FormatTypeConstraint(field.Type)), " ")
	}
}

func (p Printer) formatFieldUsage(field bundled.FieldDescription) string {
	usage := "read-only"
	switch {
	case field.IsRequired:
		usage = "required"
	case field.IsOptional && field.Default != cty.NilVal:
		usage = "default " + p.FormatBrief(provenance.TracedValue{Value: field.Default})
	case field.IsOptional && field.IsComputed:
		usage = "optional, else computed"
	case field.IsOptional:
		usage = "optional"
	}
	if field.IsSensitive {
		usage += " · sensitive"
	}
	return usage + map[bundled.Replacement]string{
		bundled.AlwaysReplaces: " · requires replace", bundled.SometimesReplaces: " · some changes replace", bundled.UndeterminedReplaces: " · may replace",
	}[field.RequiresReplace]
}
