package render

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/value"
)

func nameCollectionKind(ty cty.Type) string {
	switch {
	case ty.IsListType():
		return "list"
	case ty.IsSetType():
		return "set"
	default:
		return "map"
	}
}

// FormatType returns the whole type of v in the layout of Terraform's type function.
func (p Printer) FormatType(v cty.Value) string {
	return formatTypeIndented(p.RedactType(v), 0, escape.Line) + "\n"
}

func formatTypeIndented(ty cty.Type, depth int, formatName func(name string) string) string {
	nested := func(opener string, items []string, closer string) string {
		if len(items) == 0 {
			return opener + closer
		}
		indent := "\n" + strings.Repeat("    ", depth)
		return opener + indent + "    " + strings.Join(items, ","+indent+"    ") + "," + indent + closer
	}
	var items []string
	switch {
	case ty.IsObjectType():
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			items = append(items, formatName(name)+": "+formatTypeIndented(ty.AttributeType(name), depth+1, formatName))
		}
		return nested("object({", items, "})")
	case ty.IsTupleType():
		for _, element := range ty.TupleElementTypes() {
			items = append(items, formatTypeIndented(element, depth+1, formatName))
		}
		return nested("tuple([", items, "])")
	case !ty.IsCollectionType():
		return ty.FriendlyName()
	case ty.ElementType().IsObjectType() || ty.ElementType().IsTupleType():
		return nested(nameCollectionKind(ty)+"(", []string{formatTypeIndented(ty.ElementType(), depth+1, formatName)}, ")")
	default:
		return nameCollectionKind(ty) + "(" + formatTypeIndented(ty.ElementType(), depth, formatName) + ")"
	}
}

// FormatTypeConstraint returns ty on one line, in the syntax of a type constraint.
func FormatTypeConstraint(ty cty.Type) string {
	var items []string
	switch {
	case ty.IsObjectType():
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			key := name
			if !value.ValidIdentifier(name) {
				key = strconv.Quote(name)
			}
			items = append(items, key+"="+FormatTypeConstraint(ty.AttributeType(name)))
		}
		return "object({" + strings.Join(items, ",") + "})"
	case ty.IsTupleType():
		for _, element := range ty.TupleElementTypes() {
			items = append(items, FormatTypeConstraint(element))
		}
		return "tuple([" + strings.Join(items, ",") + "])"
	case ty.IsCollectionType():
		return nameCollectionKind(ty) + "(" + FormatTypeConstraint(ty.ElementType()) + ")"
	default:
		return ty.FriendlyName()
	}
}

// RedactType returns the type of v without the attribute names and tuple lengths of its redacted parts.
func (p Printer) RedactType(v cty.Value) cty.Type {
	if p.Reveal {
		return v.Type()
	}
	return redact.Type(v, p.IsSecretType)
}

// formatBriefType returns the type of v, abbreviated if it is long.
func (p Printer) formatBriefType(v cty.Value) string {
	if v.Type() == cty.DynamicPseudoType {
		return "any type"
	}
	return abbreviateType(p.RedactType(v))
}

func abbreviateType(ty cty.Type) string {
	const maxLength, maxAttributes = 48, 4
	switch {
	case ty.IsTupleType():
		elements := ty.TupleElementTypes()
		if len(elements) > 0 && !slices.ContainsFunc(elements, func(t cty.Type) bool { return !t.Equals(elements[0]) }) {
			return "tuple of " + abbreviateType(elements[0])
		}
	case ty.IsCollectionType():
		return nameCollectionKind(ty) + "(" + abbreviateType(ty.ElementType()) + ")"
	case !ty.IsObjectType():
		return ty.FriendlyName()
	case len(ty.AttributeTypes()) > maxAttributes:
		return "object"
	}
	if whole := FormatTypeConstraint(ty); len(whole) <= maxLength && !ty.Equals(cty.EmptyTuple) && !ty.Equals(cty.EmptyObject) {
		return escape.Text(strings.ReplaceAll(whole, ",", ", "))
	}
	return ty.FriendlyName()
}
