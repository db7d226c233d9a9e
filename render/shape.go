package render

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/value"
)

// Knownness states how much of a value is known. Its values appear in JSON.
type Knownness string

// The degrees of knownness.
const (
	Known       Knownness = "known"
	PartlyKnown Knownness = "partial"
	Unknown     Knownness = "unknown"
)

// ClassifyKnownness returns how much of v is known.
func ClassifyKnownness(v cty.Value) Knownness {
	switch {
	case !v.IsKnown():
		return Unknown
	case v.IsWhollyKnown():
		return Known
	default:
		return PartlyKnown
	}
}

func (k Knownness) String() string {
	if k == PartlyKnown {
		return "partly known"
	}
	return string(k)
}

// LengthBounds is the inclusive range of a length. Max is math.MaxInt if there is no upper bound.
type LengthBounds struct{ Min, Max int }

// IsExact reports whether the length is known.
func (b LengthBounds) IsExact() bool { return b.Min == b.Max }

func (b LengthBounds) String() string {
	switch {
	case b.IsExact():
		return strconv.Itoa(b.Min)
	case b.Max < math.MaxInt:
		return fmt.Sprintf("%d to %d", b.Min, b.Max)
	case b.Min > 0:
		return fmt.Sprintf("%d or more", b.Min)
	default:
		return "unknown"
	}
}

// BoundLength returns the bounds of the length of v, and false if v has no length or is redacted.
func (p Printer) BoundLength(v cty.Value) (LengthBounds, bool) {
	if p.IsRedacted(v) {
		return LengthBounds{}, false
	}
	v, _ = v.Unmark()
	switch ty := v.Type(); {
	case v.IsNull() || ty.IsPrimitiveType() || ty.IsCapsuleType():
		return LengthBounds{}, false
	case ty == cty.DynamicPseudoType:
		return LengthBounds{0, math.MaxInt}, true
	case ty.IsObjectType():
		return LengthBounds{len(ty.AttributeTypes()), len(ty.AttributeTypes())}, true
	case ty.IsTupleType():
		return LengthBounds{ty.Length(), ty.Length()}, true
	case !v.IsKnown():
		return LengthBounds{v.Range().LengthLowerBound(), v.Range().LengthUpperBound()}, true
	case value.IsUnknownLeaf(v):
		// Unknown members may turn out to be equal.
		return LengthBounds{1, v.LengthInt()}, true
	default:
		return LengthBounds{v.LengthInt(), v.LengthInt()}, true
	}
}

// formatShape returns the type, knownness, length and refinements of v, as in the footer of a result.
func (p Printer) formatShape(v cty.Value) string {
	parts := []string{p.formatBriefType(v), ClassifyKnownness(v).String()}
	return strings.Join(append(parts, p.listShapeDetails(v)...), " · ")
}

// listShapeDetails returns the mark of a redacted value, and the length and refinements of any other.
func (p Printer) listShapeDetails(v cty.Value) []string {
	if p.IsRedacted(v) {
		return []string{string(redact.SelectMark(v))}
	}
	var parts []string
	if length, ok := p.BoundLength(v); ok {
		parts = append(parts, "length "+length.String())
	}
	if plain, _ := v.Unmark(); plain.IsNull() {
		parts = append(parts, "null")
	} else if refinements := listRefinements(plain); len(refinements) > 0 {
		parts = append(parts, strings.Join(refinements, ", "))
	}
	return parts
}

func listRefinements(v cty.Value) []string {
	if v.IsKnown() || v.Type() == cty.DynamicPseudoType {
		return nil
	}
	var refinements []string
	possible := v.Range()
	if possible.DefinitelyNotNull() {
		refinements = append(refinements, "not null")
	}
	switch v.Type() {
	case cty.String:
		if prefix := possible.StringPrefix(); prefix != "" {
			refinements = append(refinements, "starts with "+strconv.Quote(prefix))
		}
	case cty.Number:
		bound := func(limit cty.Value, inclusive bool, strict, loose string) {
			if limit.IsKnown() && !limit.AsBigFloat().IsInf() && !limit.RawEquals(cty.NumberIntVal(math.MaxInt)) {
				refinements = append(refinements, map[bool]string{false: strict, true: loose}[inclusive]+FormatPrimitive(limit))
			}
		}
		lower, inclusive := possible.NumberLowerBound()
		bound(lower, inclusive, "more than ", "at least ")
		upper, inclusive := possible.NumberUpperBound()
		bound(upper, inclusive, "less than ", "at most ")
	}
	return refinements
}
