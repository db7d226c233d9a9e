package funcs

import (
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/hclconsole/hclconsole/internal/lang/release"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

func formatEntries() []entry {
	return []entry{
		{"format(format, values...) string", "Fills in verbs such as %s, %d, %.2f and %v, like printf.", withGraphemeRules(formatFunction)},
		{
			"formatlist(format, values...) list(string)", "Runs format once per element of the lists among the values; other values repeat.",
			withGraphemeRules(formatListFunction),
		},
	}
}

func formatFunction(t *Table) function.Function {
	return wrapFunction(stdlib.FormatFunc, func(args []cty.Value) (cty.Value, error) {
		if t.formatReturnsDynamic(args) {
			return newUnknownWithMarks(cty.DynamicPseudoType, args), nil
		}
		if err := checkFormat(args, false); err != nil {
			return cty.NilVal, err
		}
		return fastcty.Call(stdlib.FormatFunc, args, nil)
	})
}

func formatListFunction(t *Table) function.Function {
	return wrapFunction(stdlib.FormatListFunc, func(args []cty.Value) (cty.Value, error) {
		if !t.has(release.FormatListWaitsForType) {
			args = typeUnknownsAsStrings(args)
		}
		if t.formatReturnsDynamic(args) {
			return newUnknownWithMarks(cty.DynamicPseudoType, args), nil
		}
		if err := checkFormat(args, true); err != nil {
			return cty.NilVal, err
		}
		return fastcty.Call(stdlib.FormatListFunc, args, nil)
	})
}

// formatReturnsDynamic reports whether an older release returns an unknown of unknown type for args.
func (t *Table) formatReturnsDynamic(args []cty.Value) bool {
	if t.has(release.FormatAcceptsUntyped) || args[0].IsNull() {
		return false
	}
	return slices.ContainsFunc(args[1:], func(arg cty.Value) bool {
		return arg.Type() == cty.DynamicPseudoType && (!arg.IsKnown() || t.has(release.FormatSkipsUntypedNull))
	})
}

// typeUnknownsAsStrings makes formatlist treat each unknown of unknown type as one value, never a list.
func typeUnknownsAsStrings(args []cty.Value) []cty.Value {
	args = slices.Clone(args)
	for i, arg := range args {
		if isUntypedUnknown(arg) {
			args[i] = cty.UnknownVal(cty.String).WithSameMarks(arg)
		}
	}
	return args
}

func isUntypedUnknown(v cty.Value) bool { return !v.IsKnown() && v.Type() == cty.DynamicPseudoType }

// newUnknownWithMarks returns an unknown with all the marks found in the arguments.
func newUnknownWithMarks(ty cty.Type, args []cty.Value) cty.Value {
	result := cty.UnknownVal(ty)
	for _, arg := range args {
		_, marks := ctymem.UnmarkDeep(arg)
		result = result.WithMarks(marks)
	}
	return result
}

// checkFormat estimates the size of all that format, or formatlist, would write.
func checkFormat(args []cty.Value, perElement bool) error {
	if !args[0].IsKnown() || args[0].IsNull() {
		return nil
	}
	args = unmarkAll(args)
	format, rounds := args[0].AsString(), 1
	columns := make([][]cty.Value, len(args))
	for i, arg := range args[1:] {
		columns[i+1] = []cty.Value{arg}
		if perElement && value.IsSequence(arg.Type()) && arg.IsKnown() && !arg.IsNull() {
			columns[i+1] = arg.AsValueSlice()
			rounds = max(rounds, arg.LengthInt())
		}
	}
	size := float64(rounds) * float64(len(format))
	for _, v := range parseVerbs(format) {
		size += float64(rounds) * v.padding
		if v.argument < 1 || v.argument >= float64(len(columns)) {
			continue
		}
		column := columns[int(v.argument)]
		for _, val := range column {
			if v.numeric && val.Type() == cty.String && val.IsKnown() && !val.IsNull() {
				if exceeded := fastcty.CheckNumber(val.AsString()); exceeded != nil {
					return exceeded
				}
			}
			size += estimateTextSize(val) * float64(rounds) / float64(len(column))
		}
		if err := checkBytes(size); err != nil {
			return err
		}
	}
	return checkBytes(size)
}

// verb is what the size check needs to know about one % sequence.
type verb struct {
	argument, padding float64
	numeric           bool
}

func parseVerbs(format string) []verb {
	var verbs []verb
	next := 1.0
	for {
		_, rest, found := strings.Cut(format, "%")
		if !found {
			return verbs
		}
		if after, literal := strings.CutPrefix(rest, "%"); literal {
			format = after
			continue
		}
		var width, precision float64
		width, rest = cutNumber(strings.TrimLeft(rest, "0#-+ "))
		if after, found := strings.CutPrefix(rest, "."); found {
			precision, rest = cutNumber(after)
		}
		if after, found := strings.CutPrefix(rest, "["); found {
			next, rest = cutNumber(after)
			rest = strings.TrimPrefix(rest, "]")
		}
		v := verb{argument: next, padding: width, numeric: rest != "" && strings.Contains("bdoxXeEfgG", rest[:1])}
		if v.numeric {
			v.padding = max(width, precision)
		}
		verbs, format, next = append(verbs, v), rest, next+1
	}
}

func cutNumber(text string) (number float64, rest string) {
	rest = strings.TrimLeft(text, "0123456789")
	for _, digit := range text[:len(text)-len(rest)] {
		number = number*10 + float64(digit-'0')
	}
	return number, rest
}

// estimateTextSize is a lower bound on the size of an unmarked value written out as text.
func estimateTextSize(v cty.Value) float64 {
	switch {
	case !v.IsKnown() || v.IsNull() || v.Type() == cty.Number:
		return 1
	case v.Type() == cty.String:
		return float64(len(v.AsString()))
	case !v.CanIterateElements():
		return 1
	}
	size := 1.0
	for key, element := range v.Elements() {
		size += estimateTextSize(element)
		if value.IsMapping(v.Type()) {
			size += estimateTextSize(key)
		}
	}
	return size
}
