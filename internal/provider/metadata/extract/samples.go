package extract

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// samples are the synthetic values of an argument. There are at least two.
type samples struct {
	values []cty.Value
	// exhaustive is true if the argument can have no other value.
	exhaustive bool
	// corrected is true if the values were replaced after a diagnostic about a synthetic state.
	corrected bool
}

// syntheticMarker is part of most synthetic strings, so that they can be recognised in a planned value.
const syntheticMarker = "probe"

// format is a string format, identified by an argument's name or by the provider's diagnostic for plain text.
type format struct {
	name, diagnostic *regexp.Regexp
	texts            []string
}

// sampler generates synthetic values.
type sampler struct {
	formats []format
	// These match parts of diagnostics.
	enumeration, bound, conflict, argument, setMember *regexp.Regexp
}

func newSampler() *sampler {
	kind := func(name, diagnostic string, texts ...string) format {
		return format{regexp.MustCompile(name), regexp.MustCompile("(?i)" + diagnostic), texts}
	}
	policy := func(action string) string {
		return `{"Statement":[{"Action":"probe:` + action + `","Effect":"Allow","Resource":"*"}],"Version":"2012-10-17"}`
	}
	pem := func(body string) string { return "-----BEGIN PROBE-----\n" + body + "\n-----END PROBE-----\n" }
	return &sampler{
		formats: []format{
			kind(`(^|_)arns?$`, `\bARN\b`, "arn:aws:iam::123456789012:role/probea", "arn:aws:iam::123456789012:role/probeb"),
			kind(`(^|_)(policy|json)$`, `\bJSON\b`, policy("A"), policy("B")),
			kind(`ipv6_cidr(_block)?s?$`, `IPv6`, "2001:db8:1::/56", "2001:db8:2::/56"),
			kind(`cidr(_block|_range)?s?$|address_(prefix|prefixes|space)$`, `CIDR`, "10.1.0.0/16", "10.2.0.0/16"),
			kind(`(^|_)ip(_address)?(es|s)?$`, `\bIP(v4)?\b`, "10.1.0.11", "10.1.0.12"),
			kind(`(^|_)(at|date|timestamp)$|(creat|updat|modif|validity)\w+_time$|rfc3339$`, `RFC ?3339`, "2101-01-01T00:00:00Z", "2102-02-02T00:00:00Z"),
			kind(`_pem$`, `\bPEM\b`, pem("cHJvYmVh"), pem("cHJvYmVi")),
			kind(`base64$`, `base64`, "cHJvYmVh", "cHJvYmVi"),
			kind(`(tenant|object|client|principal)_id$`, `\b[UG]UID\b`, "11111111-1111-1111-1111-111111111111", "22222222-2222-2222-2222-222222222222"),
			kind(`account_ids?$`, `account ID`, "111111111111", "222222222222"),
			kind(`(^|_)ur[li]s?$`, `\bURL\b`, "https://probea.invalid", "https://probeb.invalid"),
			kind(`(^|_)version$`, `malformed version`, "7.0", "7.1"),
			kind(`^$`, `boolean`, "true", "false"),
			kind(`^$`, `ISO ?8601`, "PT11M", "PT12M"),
			kind(`^$`, `duration`, "660s", "720s"),
		},
		enumeration: regexp.MustCompile(`(?i)(?:one of|valid values)[: ]*\[([^\]]+)\]`),
		bound:       regexp.MustCompile(`(?:in the range \(|at least \(?|between )(\d+)`),
		argument:    regexp.MustCompile(`(?:expected|Attribute|Path:) ["']?([a-z0-9_]+\.[a-z0-9_.]+)`),
		conflict:    regexp.MustCompile(`conflicts with|only one of`),
		setMember:   regexp.MustCompile(`\[(\d+|Value\(.*?\))\]`),
	}
}

// generateFromName returns the nth sample, 0 or 1, for an argument of which only the name and the type are known.
func (s *sampler) generateFromName(name string, ty cty.Type, nth int) cty.Value {
	switch {
	case ty == cty.Bool:
		return cty.BoolVal(nth == 0)
	case ty == cty.Number:
		return cty.NumberIntVal(int64(2 + nth))
	case ty.IsCollectionType():
		return makeCollection(ty, s.generateFromName(name, ty.ElementType(), nth))
	case ty.IsObjectType():
		attrs := make(map[string]cty.Value)
		for name, attr := range ty.AttributeTypes() {
			attrs[name] = s.generateFromName(name, attr, nth)
		}
		return cty.ObjectVal(attrs)
	}
	if i := slices.IndexFunc(s.formats, func(f format) bool { return f.name.MatchString(name) }); i >= 0 {
		return cty.StringVal(s.formats[i].texts[nth])
	}
	return cty.StringVal(syntheticMarker + string(rune('a'+nth)))
}

func makeCollection(ty cty.Type, element cty.Value) cty.Value {
	switch {
	case ty.IsListType():
		return cty.ListVal([]cty.Value{element})
	case ty.IsSetType():
		return cty.SetVal([]cty.Value{element})
	}
	return cty.MapVal(map[string]cty.Value{syntheticMarker: element})
}

// generateFromDiagnostic returns samples that satisfy a diagnostic, which often lists the allowed values.
func (s *sampler) generateFromDiagnostic(ty cty.Type, diagnostic string) (samples, bool) {
	if ty.IsCollectionType() {
		elements, found := s.generateFromDiagnostic(ty.ElementType(), diagnostic)
		for i, element := range elements.values {
			elements.values[i] = makeCollection(ty, element)
		}
		return samples{values: elements.values}, found
	}
	var texts []string
	listed, bound := s.enumeration.FindStringSubmatch(diagnostic), s.bound.FindStringSubmatch(diagnostic)
	kind := slices.IndexFunc(s.formats, func(f format) bool { return f.diagnostic.MatchString(diagnostic) })
	switch {
	case listed != nil:
		texts = splitEnumeration(listed[1])
	case bound != nil && ty == cty.Number:
		minimum, _ := strconv.Atoi(bound[1])
		texts = []string{bound[1], strconv.Itoa(minimum + 1)}
	case kind >= 0 && ty == cty.String:
		texts = s.formats[kind].texts
	}
	generated := samples{exhaustive: listed != nil && len(texts) > 1}
	if len(texts) == 1 {
		// A plan does not validate, so the other value need not be allowed.
		texts = append(texts, syntheticMarker)
	}
	for _, text := range texts {
		if v, err := convert.Convert(cty.StringVal(text), ty); err == nil {
			generated.values = append(generated.values, v)
		}
	}
	return generated, len(generated.values) > 1
}

// splitEnumeration reads a list that Go printed with %q or %v.
func splitEnumeration(list string) []string {
	texts := strings.Fields(list)
	if strings.HasPrefix(list, `"`) {
		texts = strings.Split(list, `" "`)
	}
	var distinct []string
	for _, text := range texts {
		text = strings.Trim(text, `"\,`)
		if text != "" && !slices.ContainsFunc(distinct, func(other string) bool { return strings.EqualFold(other, text) }) {
			distinct = append(distinct, text)
		}
	}
	return distinct
}
