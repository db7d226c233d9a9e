// Package fastcty computes go-cty's results in near-linear time. The library compares every pair of element types when it unifies
// a tuple or an object, which takes seconds at 10,000 elements. Unusual cases and all errors are delegated to the library.
package fastcty

import (
	"maps"
	"slices"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// Convert is convert.Convert, except that it returns a *limit.Error rather
// than read a number such as "1e100000000" from a string, or build a set of
// very many unknowns.
func Convert(v cty.Value, expected cty.Type) (cty.Value, error) {
	return Converter{}.Convert(v, expected)
}

// Converter converts a large value only once, also where it is part of values that differ.
type Converter struct {
	// Memo may be nil.
	Memo *ctymem.Memo
}

// The operations that a Converter memoizes.
type (
	wholeConversion struct{}
	partConversion  struct{}
	numberCheck     struct{}
	choice          struct{}
)

// Convert is the package function Convert, with memoization.
func (c Converter) Convert(v cty.Value, expected cty.Type) (cty.Value, error) {
	ty := v.Type()
	if expected == cty.DynamicPseudoType || ctymem.SameType(ty, expected) && !hasOptionalAttributes(expected) {
		return v, nil
	}
	if ty == cty.Number && expected == cty.String && v.IsKnown() && !v.IsNull() && !v.IsMarked() {
		return cty.StringVal(NumberText(v)), nil
	}
	var err error
	converted, _ := c.Memo.Memoize(wholeConversion{}, []cty.Value{v, cty.NullVal(expected)}, func() (converted cty.Value, ok bool) {
		converted, err = c.convertUncached(v, expected)
		return converted, err == nil
	})
	return converted, err
}

func (c Converter) convertUncached(v cty.Value, expected cty.Type) (cty.Value, error) {
	ty := v.Type()
	if equalsIgnoringOptional(ty, expected) {
		return v, nil
	}
	if exceeded := c.checkNumbers(v, expected); exceeded != nil {
		return cty.NilVal, exceeded
	}
	if exceeded := checkUnknownMembers(v, expected); exceeded != nil {
		return cty.NilVal, exceeded
	}
	if !ty.IsPrimitiveType() {
		if converted, ok := c.convertValue(v, expected); ok {
			return converted, nil
		}
	}
	return convert.Convert(v, expected)
}

// maxUnknownMembers bounds a cost that ctymem.SetVal avoids only at construction: whenever the library rebuilds a set, it
// compares every unknown member with every other.
const maxUnknownMembers = 10_000

func checkUnknownMembers(v cty.Value, expected cty.Type) *limit.Error {
	v, _ = v.Unmark()
	ordered := value.IsIndexed(v.Type())
	if !expected.IsSetType() || !ordered || !v.IsKnown() || v.IsNull() || v.LengthInt() <= maxUnknownMembers {
		return nil
	}
	if len(slices.DeleteFunc(v.AsValueSlice(), cty.Value.IsKnown)) > maxUnknownMembers {
		return limit.Exceeded("elements", "a set would have more than %d unknown members", maxUnknownMembers)
	}
	return nil
}

// equalsIgnoringOptional is have.Equals(want.WithoutOptionalAttributesDeep()), without building that type.
func equalsIgnoringOptional(have, expected cty.Type) bool {
	switch {
	case have.IsObjectType() && expected.IsObjectType():
		return len(have.OptionalAttributes()) == 0 && maps.EqualFunc(have.AttributeTypes(), expected.AttributeTypes(), equalsIgnoringOptional)
	case have.IsTupleType() && expected.IsTupleType():
		return slices.EqualFunc(have.TupleElementTypes(), expected.TupleElementTypes(), equalsIgnoringOptional)
	case have.IsListType() && expected.IsListType(), have.IsMapType() && expected.IsMapType(), have.IsSetType() && expected.IsSetType():
		return equalsIgnoringOptional(have.ElementType(), expected.ElementType())
	default:
		return have.Equals(expected)
	}
}

func hasOptionalAttributes(ty cty.Type) bool {
	return containsType(ty, func(ty cty.Type) bool { return ty.IsObjectType() && len(ty.OptionalAttributes()) > 0 })
}

// containsType reports whether ty or any type inside it passes the test.
func containsType(ty cty.Type, test func(cty.Type) bool) bool {
	switch {
	case test(ty):
		return true
	case ty.IsCollectionType():
		return containsType(ty.ElementType(), test)
	case ty.IsObjectType():
		for _, attr := range ty.AttributeTypes() {
			if containsType(attr, test) {
				return true
			}
		}
	case ty.IsTupleType():
		for _, element := range ty.TupleElementTypes() {
			if containsType(element, test) {
				return true
			}
		}
	}
	return false
}

// convertPart converts an element or attribute. If it returns false, the caller must fall back to the library.
func (c Converter) convertPart(v cty.Value, expected cty.Type) (cty.Value, bool) {
	if ctymem.SameType(v.Type(), expected) {
		return v, true
	}
	return c.Memo.Memoize(partConversion{}, []cty.Value{v, cty.NullVal(expected)}, func() (cty.Value, bool) { return c.convertValue(v, expected) })
}

func (c Converter) convertValue(v cty.Value, expected cty.Type) (cty.Value, bool) {
	if expected == cty.DynamicPseudoType {
		return v, true
	}
	if c.isIdentityConversion(v, expected) {
		return v, true
	}
	build := c.builderFor(v.Type(), expected)
	if build == nil || !v.IsKnown() || v.IsNull() {
		return convertWithLibrary(v, expected)
	}
	plain, marks := v.Unmark()
	converted, ok := build(plain, expected)
	if !ok {
		return cty.NilVal, false
	}
	return converted.WithMarks(marks), true
}

// isIdentityConversion reports whether v is a known, unmarked list or set of primitives, and want is the same kind of collection
// of any type. The library would rebuild it with the same result.
func (c Converter) isIdentityConversion(v cty.Value, expected cty.Type) bool {
	have := v.Type()
	alike := have.IsListType() && expected.IsListType() || have.IsSetType() && expected.IsSetType()
	if !alike || expected.ElementType() != cty.DynamicPseudoType || !have.ElementType().IsPrimitiveType() {
		return false
	}
	s := c.Memo.Summarise(v)
	return s.Marks == nil && !s.Unknown && !v.IsNull()
}

func convertWithLibrary(v cty.Value, expected cty.Type) (cty.Value, bool) {
	conversion := convert.GetConversionUnsafe(v.Type(), expected)
	if conversion == nil {
		return cty.NilVal, false
	}
	converted, err := conversion(v)
	return converted, err == nil
}

// A builder converts a known, unmarked value that is not null.
type builder func(v cty.Value, expected cty.Type) (cty.Value, bool)

func (c Converter) builderFor(have, expected cty.Type) builder {
	switch {
	case have.IsTupleType() && have.Length() > 0 && expected.IsListType():
		return c.tupleToList
	case have.IsTupleType() && have.Length() > 0 && expected.IsSetType():
		return c.tupleToSet
	case have.IsSetType() && have.ElementType() == cty.String && expected.IsListType() && takesStrings(expected.ElementType()):
		return stringsToList
	case have.IsObjectType() && len(have.AttributeTypes()) > 0 && expected.IsMapType():
		return c.objectToMap
	case have.IsObjectType() && expected.IsObjectType():
		return c.objectToObject
	case have.IsMapType() && expected.IsMapType():
		return mapToMap
	}
	return nil
}

func takesStrings(ty cty.Type) bool { return ty == cty.String || ty == cty.DynamicPseudoType }

func stringsToList(v cty.Value, expected cty.Type) (cty.Value, bool) {
	if members, ok := ctymem.SortedStrings(v); ok && len(members) > 0 {
		return cty.ListVal(members), true
	}
	return convertWithLibrary(v, expected)
}

// tupleElements converts the elements of a tuple for a list or set.
func (c Converter) tupleElements(v cty.Value, expected cty.Type) ([]cty.Value, bool) {
	if expected == cty.DynamicPseudoType {
		types := v.Type().TupleElementTypes()
		expected = Unify(types)
		if expected == cty.NilType || expected == cty.DynamicPseudoType && !allEqual(types, expected) {
			return nil, false
		}
	}
	elements := v.AsValueSlice()
	return elements, c.convertAll(elements, expected)
}

// convertAll converts in place.
func (c Converter) convertAll(elements []cty.Value, expected cty.Type) bool {
	for i, element := range elements {
		converted, ok := c.convertPart(element, expected)
		if !ok {
			return false
		}
		elements[i] = converted
	}
	return true
}

func (c Converter) tupleToList(v cty.Value, expected cty.Type) (cty.Value, bool) {
	elements, ok := c.tupleElements(v, expected.ElementType())
	if !ok {
		return cty.NilVal, false
	}
	common := Unify(typesOf(elements))
	if common == cty.NilType || !c.convertAll(elements, common) || !cty.CanListVal(elements) {
		return cty.NilVal, false
	}
	return cty.ListVal(elements), true
}

func (c Converter) tupleToSet(v cty.Value, expected cty.Type) (cty.Value, bool) {
	elements, ok := c.tupleElements(v, expected.ElementType())
	if !ok {
		return cty.NilVal, false
	}
	for i, element := range elements {
		elements[i] = normalizeNull(element)
	}
	if !cty.CanSetVal(elements) {
		return cty.NilVal, false
	}
	return ctymem.SetVal(elements), true
}

// normalizeNull drops the marks and optional attributes of a null, as the library does in sets and objects.
func normalizeNull(v cty.Value) cty.Value {
	if v.IsNull() {
		return cty.NullVal(v.Type().WithoutOptionalAttributesDeep())
	}
	return v
}

func (c Converter) objectToMap(v cty.Value, expected cty.Type) (cty.Value, bool) {
	keys, elements := listEntries(v)
	elementType := expected.ElementType()
	if elementType == cty.DynamicPseudoType {
		elementType = Unify(typesOf(elements))
	}
	if elementType == cty.NilType || !c.convertAll(elements, elementType) {
		return cty.NilVal, false
	}
	if elementType.IsCollectionType() || elementType.IsObjectType() {
		if common := Unify(typesOf(elements)); common == cty.NilType || !c.convertAll(elements, common) {
			return cty.NilVal, false
		}
	}
	return mapOf(keys, elements)
}

func mapToMap(v cty.Value, expected cty.Type) (cty.Value, bool) {
	elementType := expected.ElementType()
	conversion := convert.GetConversionUnsafe(v.Type().ElementType(), elementType)
	if conversion == nil || v.LengthInt() == 0 {
		return convertWithLibrary(v, expected)
	}
	keys, elements := listEntries(v)
	for i, element := range elements {
		converted, err := conversion(element)
		if err != nil {
			return cty.NilVal, false
		}
		elements[i] = converted
	}
	if !isUniform(typesOf(elements)) {
		return convertWithLibrary(v, expected)
	}
	return mapOf(keys, elements)
}

func (c Converter) objectToObject(v cty.Value, expected cty.Type) (cty.Value, bool) {
	attrs := make(map[string]cty.Value, len(expected.AttributeTypes()))
	for name, attrType := range expected.AttributeTypes() {
		switch {
		case v.Type().HasAttribute(name):
			converted, ok := c.convertPart(v.GetAttr(name), attrType)
			if !ok {
				return cty.NilVal, false
			}
			attrs[name] = normalizeNull(converted)
		case expected.AttributeOptional(name):
			attrs[name] = cty.NullVal(attrType.WithoutOptionalAttributesDeep())
		default:
			return cty.NilVal, false
		}
	}
	return cty.ObjectVal(attrs), true
}

// listEntries returns the keys and values of a known map or object, in key order.
func listEntries(v cty.Value) ([]string, []cty.Value) {
	keys, _ := ctymem.SortedKeys(v)
	elements := make([]cty.Value, len(keys))
	for i, key := range keys {
		elements[i], _ = ctymem.LookUpChild(v, key)
	}
	return keys, elements
}

func mapOf(keys []string, elements []cty.Value) (cty.Value, bool) {
	byKey := make(map[string]cty.Value, len(keys))
	for i, key := range keys {
		byKey[key] = elements[i]
	}
	if !cty.CanMapVal(byKey) {
		return cty.NilVal, false
	}
	return cty.MapVal(byKey), true
}

func typesOf(values []cty.Value) []cty.Type {
	types := make([]cty.Type, len(values))
	for i, v := range values {
		types[i] = v.Type()
	}
	return types
}
