package redact_test

import (
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/value"
)

func TestTruncateOriginPathKeepsOnlyAnAttributeName(t *testing.T) {
	for name, test := range map[string]struct {
		source   provenance.Source
		expected string
	}{
		"instance in the state": {provenance.Source{SourceKind: provenance.State}, ".first"},
		"instance in a plan":    {provenance.Source{SourceKind: provenance.Plan, Range: &hcl.Range{}}, ".first"},
		"variable in a plan":    {provenance.Source{SourceKind: provenance.Plan}, ""},
		"flag":                  {provenance.Source{SourceKind: provenance.Flag}, ""},
		"override":              {provenance.Source{SourceKind: provenance.Override}, ""},
	} {
		test.source.Path = value.Path{value.Name("first"), value.Name("second")}
		if actual := redact.TruncateOriginPath(provenance.Cause{Source: &test.source}).String(); actual != test.expected {
			t.Errorf("%s: the path is %q, expected %q", name, actual, test.expected)
		}
	}
}

func TestTypeReplacesSecretObjectTypes(t *testing.T) {
	object := cty.ObjectVal(map[string]cty.Value{"key": cty.True})
	isSecretType := func(ty cty.Type) bool { return ty.HasAttribute("key") }
	for name, test := range map[string]struct {
		actual   cty.Type
		expected bool
	}{
		"unmarked":     {redact.Type(cty.ListVal([]cty.Value{object}), nil), false},
		"marked":       {redact.Type(cty.ListVal([]cty.Value{redact.Mark(object)}), nil), true},
		"derived type": {redact.Type(cty.ListValEmpty(object.Type()), isSecretType), true},
	} {
		if isReplaced := test.actual.ElementType().IsCapsuleType(); isReplaced != test.expected {
			t.Errorf("%s: the type is %#v", name, test.actual)
		}
	}
}

func TestNullifyKeepsUnmarkedParts(t *testing.T) {
	actual := redact.Nullify(cty.TupleVal([]cty.Value{cty.True, redact.Mark(cty.False)}))
	if expected := cty.TupleVal([]cty.Value{cty.True, cty.NullVal(cty.Bool)}); !actual.RawEquals(expected) {
		t.Errorf("Nullify returns %#v, expected %#v", actual, expected)
	}
}
