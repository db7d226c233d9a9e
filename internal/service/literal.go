package service

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// formatLiteral returns an unindented expression for v, which must be wholly known and unmarked. Unlike hclwrite it preserves collection types.
func formatLiteral(v cty.Value) string {
	var out strings.Builder
	writeLiteral(&out, v)
	return out.String()
}

func writeLiteral(out *strings.Builder, v cty.Value) {
	ty, conversion := v.Type(), ""
	switch {
	case ty.IsListType():
		conversion = "tolist"
	case ty.IsSetType():
		conversion = "toset"
	case ty.IsMapType():
		conversion = "tomap"
	case ty.IsPrimitiveType() && v.IsNull():
		conversion = "to" + ty.FriendlyName()
	}
	if conversion != "" {
		out.WriteString(conversion + "(")
		defer out.WriteString(")")
	}
	switch {
	case v.IsNull() || ty.IsPrimitiveType():
		out.Write(hclwrite.TokensForValue(v).Bytes())
	case ty.IsMapType() || ty.IsObjectType():
		writeAttributes(out, v)
	default:
		writeElements(out, v.AsValueSlice())
	}
}

// writeElements puts a few primitive values on one line, and any other elements on a line each.
func writeElements(out *strings.Builder, elements []cty.Value) {
	const maxInlineElements = 4
	opener, separator, closer := "[", ", ", "]"
	if len(elements) > maxInlineElements || slices.ContainsFunc(elements, func(v cty.Value) bool { return !v.IsNull() && !v.Type().IsPrimitiveType() }) {
		opener, separator, closer = "[\n", ",\n", ",\n]"
	}
	out.WriteString(opener)
	for index, element := range elements {
		if index > 0 {
			out.WriteString(separator)
		}
		writeLiteral(out, element)
	}
	out.WriteString(closer)
}

func writeAttributes(out *strings.Builder, v cty.Value) {
	out.WriteString("{")
	if v.LengthInt() > 0 {
		out.WriteString("\n")
	}
	for key, element := range v.Elements() {
		if name := key.AsString(); hclsyntax.ValidIdentifier(name) && name != "for" {
			out.WriteString(name)
		} else {
			writeLiteral(out, key)
		}
		out.WriteString(" = ")
		writeLiteral(out, element)
		out.WriteString("\n")
	}
	out.WriteString("}")
}
