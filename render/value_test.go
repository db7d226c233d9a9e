package render

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

func TestValueFormats(t *testing.T) {
	unknown := cty.UnknownVal(cty.String)
	for name, test := range map[string]struct {
		value               cty.Value
		exact, brief, shape string
	}{
		"number":     {cty.NumberFloatVal(1.5), "1.5", "1.5", "number · known"},
		"typed null": {cty.NullVal(cty.List(cty.Bool)), "tolist(null) /* of bool */", "null", "list(bool) · known · null"},
		"heredoc":    {cty.StringVal("a\nEOT"), "<<EOT_\na\nEOT\nEOT_", `"a\nEOT"`, "string · known"},
		"list":       {newList("a"), "tolist([\n  \"a\",\n])", `["a"]`, "list(string) · known · length 1"},
		"sensitive":  {newList("a").Mark(value.Sensitive), "(sensitive value)", "(sensitive value)", "list(string) · known · sensitive"},
		"ephemeral":  {cty.True.Mark(value.Ephemeral), "(ephemeral value)", "(ephemeral value)", "bool · known · ephemeral"},
		"object": {
			cty.ObjectVal(attributes{"a": unknown, "b": newSecret()}), "{\n  \"a\" = (known after apply)\n  \"b\" = (sensitive value)\n}",
			"{a = (known after apply), b = (sensitive value)}", "object({a=string, b=string}) · partly known · length 2",
		},
		"set with an unknown member": {
			cty.SetVal([]cty.Value{cty.StringVal("a"), unknown}), "toset([\n  \"a\",\n  (known after apply),\n])",
			`["a", (known after apply)]`, "set(string) · partly known · length 1 to 2",
		},
		"refined string": {
			unknown.Refine().NotNull().StringPrefixFull("arn:").NewValue(), knownAfterApply, knownAfterApply, `string · unknown · not null, starts with "arn:"`,
		},
		"refined number": {
			cty.UnknownVal(cty.Number).Refine().NumberRangeLowerBound(cty.Zero, true).NewValue(), knownAfterApply, knownAfterApply, "number · unknown · at least 0",
		},
	} {
		t.Run(name, func(t *testing.T) {
			expectLines(t, Printer{}.FormatExact(test.value), test.exact)
			expectLines(t, Printer{}.FormatBrief(newResult(test.value).TracedValue)+"\n", test.brief)
			expectLines(t, Printer{}.formatShape(test.value)+"\n", test.shape)
		})
	}
}

func TestFormatValueLabelsUnknownsByKind(t *testing.T) {
	origin := &provenance.Source{UnknownKind: provenance.Missing}
	expectLines(t, Printer{}.FormatValue(provenance.TracedValue{Value: cty.DynamicVal, Origin: origin}), "(unknown: missing)")
}

func TestFormatValueFoldsToMaxLines(t *testing.T) {
	format := func(v cty.Value) string { return Printer{MaxLines: 7, Width: 60}.FormatValue(newResult(v).TracedValue) }
	long := newList("a", "b", "c", "d", "e", "f")
	expectLines(t, format(newList("a")), "tolist([", `  "a",`, "])")
	expectParts(t, format(long), `"d",`, "  … and 2 more elements\n])  # folded")
	expectParts(t, format(cty.StringVal(strings.Repeat("a\n", 9))), "<<EOT\na\n", "… and 5 more lines (:all shows everything)")
	expectLines(t, format(cty.ObjectVal(attributes{"a": long, "b": newList("x"), "c": long.Mark(value.Sensitive)})),
		"{",
		`  "a" = ["a", "b", "c", …]  # list(string) · length 6`,
		`  "b" = tolist([  # list(string) · length 1`,
		`    "x",`,
		"  ])",
		`  "c" = (sensitive value)`,
		"}  # folded (:all shows everything)")
}

func TestFormatValueQuotesControlCharacters(t *testing.T) {
	expectLines(t, Printer{}.FormatValue(newResult(cty.StringVal("a\n\x1b[2J")).TracedValue), `"a\n\x1b[2J"`)
}

func TestFormatRaw(t *testing.T) {
	for name, test := range map[string]struct {
		printer                 Printer
		value                   cty.Value
		expected, expectedError string
	}{
		"pipe":     {Printer{}, cty.StringVal("\x1b"), "\x1b\n", ""},
		"terminal": {Printer{Width: 80}, cty.StringVal("\x1b"), "\\x1b\n", ""},
		"revealed": {Printer{Reveal: true}, newSecret(), "hunter2\n", ""},
		"secret":   {Printer{}, newSecret(), "", "--show-sensitive"},
		"unknown":  {Printer{}, cty.DynamicVal, "", "is unknown"},
		"null":     {Printer{}, cty.NullVal(cty.String), "", "is null"},
		"list":     {Printer{}, newList("a"), "", "this is list(string)"},
	} {
		actual, err := test.printer.FormatRaw(test.value)
		if actual != test.expected || (err == nil) != (test.expectedError == "") || err != nil && !strings.Contains(err.Error(), test.expectedError) {
			t.Errorf("%s: FormatRaw = %q, %v; expected %q, %q", name, actual, err, test.expected, test.expectedError)
		}
	}
}

func TestFormatTypeRedactsSecretAttributeNames(t *testing.T) {
	secret := cty.ObjectVal(attributes{"hunter2": cty.True}).Mark(value.Sensitive)
	v := cty.TupleVal([]cty.Value{secret, newList("a")})
	expectLines(t, Printer{}.FormatType(v), "tuple([", "    object,", "    list(string),", "])")
	expectLines(t, Printer{Reveal: true}.FormatType(secret), "object({", "    hunter2: bool,", "})")
}
