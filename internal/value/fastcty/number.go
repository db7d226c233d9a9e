package fastcty

import (
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/limit"
)

// CheckNumber rejects the text of a number whose digits would take too long to read or to print.
func CheckNumber(text string) *limit.Error {
	mantissa, exponent := text, "0"
	if at := strings.IndexAny(text, "eEpP"); at >= 0 {
		mantissa, exponent = text[:at], text[at+1:]
	}
	if len(mantissa) <= limit.Exponent && len(exponent) < len("10000") {
		return nil
	}
	digits := strings.TrimLeft(exponent, "+-")
	if mantissa == "" || digits == "" || strings.Trim(mantissa, "+-.0123456789") != "" || strings.Trim(digits, "0123456789") != "" {
		return nil // not a number, which the conversion reports
	}
	if len(mantissa) > limit.Exponent {
		return limit.Exceeded("exponent", "a number has more than %d digits", limit.Exponent)
	}
	if n, err := strconv.Atoi(digits); err != nil || n > limit.Exponent {
		return limit.Exceeded("exponent", "a number has an exponent beyond %d", limit.Exponent)
	}
	return nil
}

// checkNumbers applies CheckNumber to each string that converting v would turn into a number.
func (c Converter) checkNumbers(v cty.Value, expected cty.Type) (exceeded *limit.Error) {
	if !v.IsKnown() || v.IsNull() || !containsType(expected, isNumber) || v.Type().Equals(expected) {
		return nil
	}
	c.Memo.Memoize(numberCheck{}, []cty.Value{v, cty.NullVal(expected)}, func() (cty.Value, bool) {
		exceeded = c.checkNumbersUncached(v, expected)
		return cty.True, exceeded == nil
	})
	return exceeded
}

func (c Converter) checkNumbersUncached(v cty.Value, expected cty.Type) *limit.Error {
	have := v.Type()
	v, _ = v.Unmark()
	switch {
	case have == cty.String && expected == cty.Number:
		return CheckNumber(v.AsString())
	case have.IsObjectType() && expected.IsObjectType():
		for name, attrType := range expected.AttributeTypes() {
			if !have.HasAttribute(name) {
				continue
			}
			if exceeded := c.checkNumbers(v.GetAttr(name), attrType); exceeded != nil {
				return exceeded
			}
		}
	case v.CanIterateElements():
		position := 0
		for key, element := range v.Elements() {
			if exceeded := c.checkNumbers(element, partType(expected, key, position)); exceeded != nil {
				return exceeded
			}
			position++
		}
	}
	return nil
}

func isNumber(ty cty.Type) bool { return ty == cty.Number }

// partType returns the type that the part at this key or position would be converted to.
func partType(expected cty.Type, key cty.Value, position int) cty.Type {
	switch {
	case expected.IsCollectionType():
		return expected.ElementType()
	case expected.IsTupleType() && position < expected.Length():
		return expected.TupleElementType(position)
	case expected.IsObjectType() && key.Type() == cty.String && key.IsKnown() && !key.IsNull() && expected.HasAttribute(key.AsString()):
		return expected.AttributeType(key.AsString())
	}
	return cty.DynamicPseudoType
}
