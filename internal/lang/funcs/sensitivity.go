package funcs

import (
	"strconv"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/lang/release"
	"github.com/hclconsole/hclconsole/internal/value"
)

func sensitivityEntries() []entry {
	return []entry{
		{"ephemeralasnull(value) any", "The value with null in place of each ephemeral part.", ephemeralAsNullFunction},
		{"issensitive(value) bool", "Whether the value as a whole is sensitive; sensitive parts do not count.", isSensitiveFunction},
		{"nonsensitive(value) any", "Lifts sensitivity from the value as a whole; sensitive parts stay so.", nonsensitiveFunction},
		{"sensitive(value) any", "Marks the value so that it, and all that is made from it, stays out of output.", sensitiveFunction},
	}
}

// newMarkFunction returns a function that changes the marks of its argument but not its type.
func newMarkFunction(change func(cty.Value) (cty.Value, error)) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{permissiveParam("value", cty.DynamicPseudoType)},
		Type:   typeOfFirst,
		Impl:   func(args []cty.Value, _ cty.Type) (cty.Value, error) { return change(args[0]) },
	})
}

func sensitiveFunction(*Table) function.Function {
	return newMarkFunction(func(v cty.Value) (cty.Value, error) { return v.Mark(value.Sensitive), nil })
}

func nonsensitiveFunction(t *Table) function.Function {
	return newMarkFunction(func(v cty.Value) (cty.Value, error) {
		if v.IsKnown() && !v.HasMark(value.Sensitive) && !t.has(release.NonsensitiveAcceptsAnything) {
			return cty.NilVal, function.NewArgErrorf(0, "the value is not sensitive, so there is nothing to lift")
		}
		plain, kept := v.Unmark()
		delete(kept, value.Sensitive)
		return plain.WithMarks(kept), nil
	})
}

func isSensitiveFunction(t *Table) function.Function {
	s := newSpec(cty.Bool, func(args []cty.Value) (cty.Value, error) {
		sensitive := args[0].HasMark(value.Sensitive)
		settled := args[0].IsKnown() || sensitive && t.has(release.IsSensitiveTrustsMark)
		if !settled && t.has(release.IsSensitiveWaits) {
			return cty.UnknownVal(cty.Bool), nil
		}
		return cty.BoolVal(sensitive), nil
	}, permissiveParam("value", cty.DynamicPseudoType))
	if !t.options.Release.IsOpenTofu() {
		s.RefineResult = nil
	}
	return function.New(s)
}

func ephemeralAsNullFunction(*Table) function.Function {
	return newMarkFunction(func(v cty.Value) (cty.Value, error) {
		return cty.Transform(v, func(_ cty.Path, part cty.Value) (cty.Value, error) {
			if !part.HasMark(value.Ephemeral) {
				return part, nil
			}
			_, kept := part.Unmark()
			delete(kept, value.Ephemeral)
			if !part.IsKnown() {
				return cty.UnknownVal(part.Type()).WithMarks(kept), nil
			}
			return cty.NullVal(part.Type()).WithMarks(kept), nil
		})
	})
}

// quoteOrRedact formats a known string for an error, or a placeholder if it is marked.
func quoteOrRedact(v cty.Value) string {
	if v.IsMarked() {
		return "(redacted)"
	}
	return strconv.Quote(v.AsString())
}
