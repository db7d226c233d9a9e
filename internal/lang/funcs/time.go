package funcs

import (
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
)

func timeEntries() []entry {
	return []entry{
		{"formatdate(format, time) string", "Writes an RFC 3339 time in a layout such as \"YYYY-MM-DD hh:mm\".", useFunction(stdlib.FormatDateFunc)},
		{"plantimestamp() string", "The time at which the plan was made, in UTC; known at plan.", planTimestampFunction},
		{"timeadd(time, duration) string", "Moves an RFC 3339 time by a duration such as \"1h30m\" or \"-10s\".", useFunction(stdlib.TimeAddFunc)},
		{
			"timecmp(a, b) number", "Gives -1, 0 or 1 as time a is before, at or after time b.",
			defineFunction(cty.Number, timeCompare, stringParams("timestamp_a", "timestamp_b")...),
		},
		{"timestamp() string", "The present time in UTC, so unknown at plan.", timestampFunction},
	}
}

func timeValue(t time.Time) cty.Value { return cty.StringVal(t.UTC().Format(time.RFC3339)) }

func timestampFunction(t *Table) function.Function {
	return t.newImpureFunction(newSpec(cty.String, func([]cty.Value) (cty.Value, error) { return timeValue(time.Now()), nil }))
}

func planTimestampFunction(t *Table) function.Function {
	s := newSpec(cty.String, func([]cty.Value) (cty.Value, error) {
		if t.options.Phase != Plan {
			return cty.UnknownVal(cty.String), nil
		}
		return timeValue(t.options.Now), nil
	})
	s.RefineResult = nil
	return function.New(s)
}

func timeCompare(args []cty.Value) (cty.Value, error) {
	var times [2]time.Time
	for i := range times {
		var err error
		times[i], err = time.Parse(time.RFC3339, args[i].AsString())
		if err != nil {
			return cty.NilVal, function.NewArgErrorf(i, "it is not an RFC 3339 time, such as 2030-01-31T12:00:00Z")
		}
	}
	return cty.NumberIntVal(int64(times[0].Compare(times[1]))), nil
}
