package diag

import (
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/provenance"
)

func TestFromHCLKeepsCodeAndSeverity(t *testing.T) {
	actual := FromHCL(code.Warning(code.Cycle, nil, "detail"))
	if actual.Severity != Warning || actual.Code != code.Cycle || actual.Summary != code.Cycle.Title() || actual.Detail != "detail" {
		t.Errorf("FromHCL returns %+v", actual)
	}
}

func TestSameComparesCodeAndSubjectOnly(t *testing.T) {
	first := New(Error, code.Cycle, &hcl.Range{Filename: "a.tf"}, "first")
	for name, test := range map[string]struct {
		other    Diagnostic
		expected bool
	}{
		"other detail":  {New(Warning, code.Cycle, &hcl.Range{Filename: "a.tf"}, "second"), true},
		"other subject": {New(Error, code.Cycle, &hcl.Range{Filename: "b.tf"}, "first"), false},
		"no subject":    {New(Error, code.Cycle, nil, "first"), false},
		"other code":    {New(Error, code.InvalidIndex, first.Subject, "first"), false},
	} {
		if actual := first.Same(test.other); actual != test.expected {
			t.Errorf("%s: Same returns %t", name, actual)
		}
	}
}

func TestDetachDropsEveryOriginOfTheCopy(t *testing.T) {
	origin := &provenance.Source{SourceKind: provenance.Literal}
	context := Context{Origin: origin, Frame: &Frame{}, Bindings: []Binding{{"k", provenance.TracedValue{Origin: origin}}}}
	attached := Diagnostic{Context: context}
	attached.Template = &Diagnostic{Context: context}
	detached := attached.Detach()
	for _, d := range []Diagnostic{detached, *detached.Template} {
		if d.Origin != nil || d.Frame != nil || d.Bindings[0].Origin != nil || len(d.Provenance().Origins) != 0 {
			t.Errorf("the detached diagnostic retains an origin: %+v", d.Context)
		}
	}
	if attached.Bindings[0].Origin == nil || len(attached.Provenance().Origins) != 1 {
		t.Error("Detach changes its receiver")
	}
}
