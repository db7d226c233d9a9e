package fastcty

import (
	"strconv"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// ApplyDefaults is d.Apply(v). A nil d changes nothing.
func ApplyDefaults(d *typeexpr.Defaults, v cty.Value) cty.Value {
	return Converter{}.ApplyDefaults(d, v)
}

// ApplyDefaults is the package function ApplyDefaults, with memoization.
func (c Converter) ApplyDefaults(d *typeexpr.Defaults, v cty.Value) cty.Value {
	if d == nil || !v.IsKnown() || v.IsNull() {
		return v
	}
	filled, _ := c.Memo.Memoize(d, []cty.Value{v}, func() (cty.Value, bool) { return c.applyUncached(d, v), true })
	return filled
}

func (c Converter) applyUncached(d *typeexpr.Defaults, v cty.Value) cty.Value {
	plain, marks := v.Unmark()
	ty := v.Type()
	switch {
	case len(d.Children) == 0 || !plain.CanIterateElements() || plain.LengthInt() == 0:
	case ty.IsObjectType():
		return c.applyToObject(d, plain).WithMarks(marks)
	case ty.IsMapType() && len(d.DefaultValues) == 0:
		if keys, elements := c.applyToEntries(d, plain); isUniform(typesOf(elements)) {
			filled, _ := mapOf(keys, elements)
			return filled.WithMarks(marks)
		}
	case ty.IsTupleType():
		return cty.TupleVal(c.applyToElements(d, plain)).WithMarks(marks)
	case ty.IsListType():
		if elements := c.applyToElements(d, plain); isUniform(typesOf(elements)) {
			return cty.ListVal(elements).WithMarks(marks)
		}
	case ty.IsSetType():
		if elements := c.applyToElements(d, plain); isUniform(typesOf(elements)) {
			return ctymem.SetVal(elements).WithMarks(marks)
		}
	}
	return d.Apply(v)
}

// applyToObject descends into the attributes itself, since they may be large,
// and lets the library fill in the ones that are missing.
func (c Converter) applyToObject(d *typeexpr.Defaults, v cty.Value) cty.Value {
	attrs := v.AsValueMap()
	own := typeexpr.Defaults{Type: d.Type, DefaultValues: make(map[string]cty.Value, len(d.DefaultValues))}
	for name, attr := range attrs {
		attrs[name] = c.ApplyDefaults(childByName(d, name), attr)
	}
	for name, fallback := range d.DefaultValues {
		own.DefaultValues[name] = c.ApplyDefaults(d.Children[name], fallback)
	}
	return own.Apply(cty.ObjectVal(attrs))
}

func (c Converter) applyToEntries(d *typeexpr.Defaults, v cty.Value) ([]string, []cty.Value) {
	keys, elements := listEntries(v)
	for i, key := range keys {
		elements[i] = c.ApplyDefaults(childByName(d, key), elements[i])
	}
	return keys, elements
}

func (c Converter) applyToElements(d *typeexpr.Defaults, v cty.Value) []cty.Value {
	elements := v.AsValueSlice()
	for i, element := range elements {
		key := ""
		if d.Type.IsTupleType() {
			key = strconv.Itoa(i)
		}
		elements[i] = c.ApplyDefaults(d.Children[key], element)
	}
	return elements
}

func childByName(d *typeexpr.Defaults, name string) *typeexpr.Defaults {
	if d.Type.IsObjectType() {
		return d.Children[name]
	}
	return d.Children[""]
}
