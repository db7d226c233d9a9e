package fastcty

import "github.com/zclconf/go-cty/cty"

// bigBranch is the number of types inside a branch from which HCL's own conditional starts to be slow.
const bigBranch = 64

// Conditional returns HCL's result for cond ? a : b. It returns false, and the caller must use HCL, if both branches are small
// and must be unified, or if there is an error.
func (c Converter) Conditional(cond, a, b cty.Value) (cty.Value, bool) {
	if taken, ok := selectWithoutConversion(cond, a, b); ok {
		return taken, true
	}
	if !isBig(a.Type()) && !isBig(b.Type()) {
		return cty.NilVal, false
	}
	return c.Memo.Memoize(choice{}, []cty.Value{cond, a, b}, func() (cty.Value, bool) { return c.conditional(cond, a, b) })
}

// selectWithoutConversion selects between two primitives of one type, or a value and the literal null.
func selectWithoutConversion(cond, a, b cty.Value) (cty.Value, bool) {
	if cond.Type() != cty.Bool || !cond.IsKnown() || cond.IsNull() || cond.IsMarked() || a.IsMarked() || b.IsMarked() {
		return cty.NilVal, false
	}
	if cond.False() {
		a, b = b, a
	}
	isLiteralNull := b.Type() == cty.DynamicPseudoType && b.IsNull()
	return a, a.Type() != cty.DynamicPseudoType && (isLiteralNull || a.Type().IsPrimitiveType() && a.Type() == b.Type())
}

func isBig(ty cty.Type) bool {
	seen := 0
	return containsType(ty, func(cty.Type) bool { seen++; return seen > bigBranch })
}

func (c Converter) conditional(cond, a, b cty.Value) (cty.Value, bool) {
	if cond.IsNull() || cond.IsKnown() && cond.Type() != cty.Bool || a.IsNull() && b.IsNull() {
		return cty.NilVal, false
	}
	common, ok := unifyByShape([]cty.Type{a.Type(), b.Type()})
	if !ok {
		return cty.NilVal, false
	}
	cond, condMarks := cond.Unmark()
	a, aMarks := a.Unmark()
	b, bMarks := b.Unmark()

	result := cty.UnknownVal(common)
	switch {
	case cond.IsKnown() && cond.True():
		result, ok = c.convertBranch(a, b.Type(), common)
	case cond.IsKnown():
		result, ok = c.convertBranch(b, a.Type(), common)
	case a.Range().DefinitelyNotNull() && b.Range().DefinitelyNotNull():
		result = result.RefineNotNull()
	}
	if !ok {
		return cty.NilVal, false
	}
	return result.WithMarks(condMarks, aMarks, bMarks), true
}

func (c Converter) convertBranch(taken cty.Value, other, common cty.Type) (cty.Value, bool) {
	if other.IsCollectionType() {
		// The library takes a tuple or an object to the common type in two
		// steps. They equal one step only when the second has nothing to do.
		collection := cty.Map
		if other.IsListType() {
			collection = cty.List
		}
		if first, ok := unifyAsCollection([]cty.Type{taken.Type()}, collection); !ok || !first.Equals(common) {
			return cty.NilVal, false
		}
	}
	return c.convertPart(taken, common)
}
