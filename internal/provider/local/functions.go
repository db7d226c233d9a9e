package local

import (
	"errors"
	"io/fs"
	"math/big"
	"strings"
	"time"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/lang/funcs"
)

// No error in this file quotes an argument, which may be sensitive.

func builtinFunctions() map[string]function.Function {
	table, byName := funcs.New(funcs.Options{}), make(map[string]function.Function)
	for _, name := range table.Names() {
		if bare, found := strings.CutPrefix(name, "provider::terraform::"); found {
			byName[bare], _ = table.Lookup(name)
		}
	}
	return byName
}

// newStringFunction returns a function whose parameters are all strings.
func newStringFunction(result cty.Type, body func(args []string) (cty.Value, error), names ...string) function.Function {
	spec := &function.Spec{
		Type: function.StaticReturnType(result),
		Impl: func(args []cty.Value, _ cty.Type) (cty.Value, error) {
			texts := make([]string, len(args))
			for i, arg := range args {
				texts[i] = arg.AsString()
			}
			return body(texts)
		},
	}
	for _, name := range names {
		spec.Params = append(spec.Params, function.Parameter{Name: name, Type: cty.String, AllowDynamicType: true})
	}
	return function.New(spec)
}

func awsFunctions() map[string]function.Function {
	return map[string]function.Function{
		"arn_build":          newStringFunction(cty.String, buildARN, "partition", "service", "region", "account_id", "resource"),
		"arn_parse":          newStringFunction(arn{}.object().Type(), splitARN, "arn"),
		"trim_iam_role_path": newStringFunction(cty.String, trimRolePath, "arn"),
		"user_agent":         newStringFunction(cty.String, userAgent, "product_name", "product_version", "comment"),
	}
}

func buildARN(args []string) (cty.Value, error) {
	return cty.StringVal("arn:" + strings.Join(args, ":")), nil
}

func splitARN(args []string) (cty.Value, error) {
	parsed, err := parseARN(args[0])
	return parsed.object(), err
}

func trimRolePath(args []string) (cty.Value, error) {
	role, err := parseARN(args[0])
	if err != nil {
		return cty.NilVal, err
	}
	if role.service != "iam" || role.region != "" || !strings.HasPrefix(role.resource, "role/") {
		return cty.NilVal, errors.New("the ARN is not that of a role, which is written arn:PARTITION:iam::ACCOUNT:role/NAME")
	}
	name := role.resource[strings.LastIndex(role.resource, "/")+1:]
	return buildARN([]string{role.partition, role.service, "", role.accountID, "role/" + name})
}

func userAgent(args []string) (cty.Value, error) {
	product, version, comment := args[0], args[1], args[2]
	if product == "" {
		return cty.NilVal, errors.New("the product's name must not be empty")
	}
	if version != "" {
		product += "/" + version
	}
	if comment != "" {
		product += " (" + comment + ")"
	}
	return cty.StringVal(product), nil
}

func timeFunctions() map[string]function.Function {
	return map[string]function.Function{
		"duration_parse": newStringFunction(newDurationObject(0).Type(), parseDuration, "duration"),
		"rfc3339_parse":  newStringFunction(newTimeObject(time.Time{}, "unix", cty.Zero).Type(), parseRFC3339, "timestamp"),
		"unix_timestamp_parse": function.New(&function.Spec{
			Params: []function.Parameter{{Name: "unix_timestamp", Type: cty.Number, AllowDynamicType: true}},
			Type:   function.StaticReturnType(newTimeObject(time.Time{}, "rfc3339", cty.StringVal("")).Type()),
			Impl:   parseUnixTimestamp,
		}),
	}
}

func parseDuration(args []string) (cty.Value, error) {
	duration, err := time.ParseDuration(args[0])
	if err != nil {
		return cty.NilVal, function.NewArgErrorf(0, `a duration such as "1h30m" is required, with the units h, m, s, ms, us and ns`)
	}
	return newDurationObject(duration), nil
}

func newDurationObject(d time.Duration) cty.Value {
	return cty.ObjectVal(map[string]cty.Value{
		"hours":        cty.NumberFloatVal(d.Hours()),
		"minutes":      cty.NumberFloatVal(d.Minutes()),
		"seconds":      cty.NumberFloatVal(d.Seconds()),
		"milliseconds": cty.NumberIntVal(d.Milliseconds()),
		"microseconds": cty.NumberIntVal(d.Microseconds()),
		"nanoseconds":  cty.NumberIntVal(d.Nanoseconds()),
	})
}

func parseRFC3339(args []string) (cty.Value, error) {
	t, err := time.Parse(time.RFC3339, args[0])
	if err != nil {
		return cty.NilVal, function.NewArgErrorf(0, `an RFC 3339 timestamp such as "2030-01-31T12:00:00Z" is required`)
	}
	return newTimeObject(t, "unix", cty.NumberIntVal(t.Unix())), nil
}

func parseUnixTimestamp(args []cty.Value, _ cty.Type) (cty.Value, error) {
	seconds, accuracy := args[0].AsBigFloat().Int64()
	if accuracy != big.Exact {
		return cty.NilVal, function.NewArgErrorf(0, "a whole number of seconds that fits in 64 bits is required")
	}
	t := time.Unix(seconds, 0).UTC()
	return newTimeObject(t, "rfc3339", cty.StringVal(t.Format(time.RFC3339))), nil
}

// newTimeObject holds the parts of a time, and the whole of it in the notation that it was not given in.
func newTimeObject(t time.Time, notation string, whole cty.Value) cty.Value {
	isoYear, isoWeek := t.ISOWeek()
	attrs := map[string]cty.Value{
		notation:       whole,
		"month_name":   cty.StringVal(t.Month().String()),
		"weekday_name": cty.StringVal(t.Weekday().String()),
	}
	for name, n := range map[string]int{
		"year": t.Year(), "year_day": t.YearDay(), "month": int(t.Month()), "day": t.Day(), "weekday": int(t.Weekday()),
		"hour": t.Hour(), "minute": t.Minute(), "second": t.Second(), "iso_year": isoYear, "iso_week": isoWeek,
	} {
		attrs[name] = cty.NumberIntVal(int64(n))
	}
	return cty.ObjectVal(attrs)
}

func (b Backend) localFunctions() map[string]function.Function {
	return map[string]function.Function{"direxists": newStringFunction(cty.Bool, b.dirExists, "path")}
}

func (b Backend) dirExists(args []string) (cty.Value, error) {
	if b.Stat == nil {
		return cty.UnknownVal(cty.Bool), nil
	}
	switch info, err := b.Stat(args[0]); {
	case errors.Is(err, fs.ErrNotExist):
		return cty.False, nil
	case err != nil:
		return cty.NilVal, function.NewArgErrorf(0, "the path cannot be followed")
	case !info.IsDir():
		return cty.NilVal, function.NewArgErrorf(0, "the path leads to a file, not to a directory")
	}
	return cty.True, nil
}
