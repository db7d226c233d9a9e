package bundled

import (
	"time"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider"
)

// addTime describes the time provider. Recorded in testdata/plans/utility and time-rotating-expired.
func (r *rules) addTime(name string) {
	switch name {
	case "time_static":
		r.deriveTime(computeStaticTime, "id")
	case "time_offset":
		r.deriveTime(computeOffsetTime, "rfc3339")
	case "time_rotating":
		r.deriveTime(computeRotationTime, "rotation_rfc3339")
		r.gone = checkRotation
	}
}

// timeFunc returns a resource's timestamp, the arguments that it depends on, and whether it is known at plan time.
type timeFunc func(*planner) (at time.Time, arguments []string, known bool)

// deriveTime adds rules for the components of a timestamp, and for its RFC 3339 form in the attribute textName.
func (r *rules) deriveTime(when timeFunc, textName string) {
	number := func(n int) cty.Value { return cty.NumberIntVal(int64(n)) }
	for name, partOf := range map[string]func(time.Time) cty.Value{
		textName: func(t time.Time) cty.Value { return cty.StringVal(t.Format(time.RFC3339)) },
		"year":   func(t time.Time) cty.Value { return number(t.Year()) },
		"month":  func(t time.Time) cty.Value { return number(int(t.Month())) },
		"day":    func(t time.Time) cty.Value { return number(t.Day()) },
		"hour":   func(t time.Time) cty.Value { return number(t.Hour()) },
		"minute": func(t time.Time) cty.Value { return number(t.Minute()) },
		"second": func(t time.Time) cty.Value { return number(t.Second()) },
		"unix":   func(t time.Time) cty.Value { return cty.NumberIntVal(t.Unix()) },
	} {
		r.derived[name] = func(p *planner) (derivation, bool) {
			if !p.lookupArgument(name).IsNull() {
				return derivation{}, false
			}
			at, arguments, known := when(p)
			d := newDerivation(cty.UnknownVal(p.root.field(name).ty), arguments...)
			isKnown := true
			for _, argument := range arguments {
				isKnown = isKnown && p.lookupArgument(argument).IsKnown()
				d.value = d.value.WithSameMarks(p.lookupArgument(argument))
			}
			if known && isKnown {
				d.value = partOf(at).WithSameMarks(d.value)
			} else if isKnown {
				d.source.Kind = provider.Computed
			}
			return d, true
		}
	}
}

func parseTime(v cty.Value) (time.Time, bool) {
	at, err := time.Parse(time.RFC3339, stringOrEmpty(v))
	return at, err == nil
}

func computeStaticTime(p *planner) (time.Time, []string, bool) {
	at, known := parseTime(p.lookupArgument("rfc3339"))
	return at, []string{"rfc3339"}, known
}

// computeOffsetTime is known only in an update that keeps the base.
func computeOffsetTime(p *planner) (time.Time, []string, bool) {
	at, known := parseTime(lookupAttribute(p.Prior, "base_rfc3339"))
	arguments := []string{"base_rfc3339"}
	for _, unit := range []string{"days", "hours", "minutes", "months", "seconds", "years"} {
		arguments = append(arguments, "offset_"+unit)
		at = addDuration(at, unit, p.lookupArgument("offset_"+unit))
	}
	return at, arguments, known && !p.isChanged("base_rfc3339")
}

// computeRotationTime is known only in an update. Of several periods, the last in alphabetical order applies.
func computeRotationTime(p *planner) (time.Time, []string, bool) {
	base, known := parseTime(lookupAttribute(p.Prior, "rfc3339"))
	var at time.Time
	var arguments []string
	for _, unit := range []string{"days", "hours", "minutes", "months", "rfc3339", "years"} {
		arguments = append(arguments, "rotation_"+unit)
		period := p.lookupArgument("rotation_" + unit)
		if deadline, ok := parseTime(period); ok {
			at = deadline
		} else if !period.IsNull() {
			at = addDuration(base, unit, period)
		}
	}
	return at, arguments, known
}

func addDuration(at time.Time, unit string, amount cty.Value) time.Time {
	amount, _ = amount.Unmark()
	if !amount.IsKnown() || amount.IsNull() || amount.Type() != cty.Number {
		return at
	}
	n, _ := amount.AsBigFloat().Int64()
	switch unit {
	case "years":
		return at.AddDate(int(n), 0, 0)
	case "months":
		return at.AddDate(0, int(n), 0)
	case "days":
		return at.AddDate(0, 0, int(n))
	default:
		return at.Add(time.Duration(n) * map[string]time.Duration{"hours": time.Hour, "minutes": time.Minute, "seconds": time.Second}[unit])
	}
}

func checkRotation(p *planner) string {
	if due, ok := parseTime(lookupAttribute(p.Prior, "rotation_rfc3339")); ok && p.Host.Now.After(due) {
		return "its time of rotation has passed"
	}
	return ""
}
