package render

import (
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/check"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/planner"
	"github.com/hclconsole/hclconsole/internal/value"
)

func parseAddress(t *testing.T, text string) addr.Instance {
	t.Helper()
	address, err := addr.ParseInstance(text)
	if err != nil {
		t.Fatal(err)
	}
	return address
}

// newUpdate returns an update of the argument x, caused by an edit of local.base.
func newUpdate(address addr.Instance, before, after cty.Value) *plan.Change {
	cause := plan.Cause{Kind: plan.Edited, Path: value.Path{value.Name("x")}, Locations: []plan.Location{{Label: "local.base", Range: findRange("base")}}}
	return &plan.Change{
		Addr: address, Action: plan.Update, Changed: []string{"x"}, Causes: []plan.Cause{cause},
		Before: cty.ObjectVal(attributes{"x": before}), After: cty.ObjectVal(attributes{"x": after}),
	}
}

func TestFormatDifferences(t *testing.T) {
	prefix := strings.Repeat("a", 100)
	for name, test := range map[string]struct {
		before, after cty.Value
		expected      []string
	}{
		"primitive":       {cty.True, cty.False, []string{"x: true -> false\n"}},
		"unknown":         {cty.True, cty.UnknownVal(cty.Bool), []string{"x: true -> (known after apply)\n"}},
		"secret":          {newSecret(), cty.StringVal("hunter3").Mark(value.Sensitive), []string{"x: (sensitive value) -> (sensitive value)\n"}},
		"added element":   {newList("a"), newList("a", "b"), []string{`x[1]: + "b"`}},
		"removed element": {newList("a", "b"), newList("b"), []string{`x[0]: - "a"`}},
		"empty attribute": {cty.True, cty.ObjectVal(attributes{"a": cty.True, "b": cty.StringVal("")}), []string{"x: true -> {a = true}\n"}},
		"long prefix":     {cty.StringVal(prefix + "1"), cty.StringVal(prefix + "2"), []string{`x: …` + prefix[:20] + `1" -> …` + prefix[:20] + `2"`}},
		"JSON":            {cty.StringVal(`{"b":1,"a":1}`), cty.StringVal(`{"a":1,"b":2}`), []string{"x:\n", `    "a": 1,`, `-   "b": 1`, `+   "b": 2`}},
	} {
		t.Run(name, func(t *testing.T) {
			expectParts(t, Printer{}.formatDifferences(newUpdate(addr.Instance{}, test.before, test.after), false), test.expected...)
		})
	}
}

func TestFormatChangeHeading(t *testing.T) {
	previous := parseAddress(t, "a.old")
	for expected, change := range map[string]plan.Change{
		"  = a.b does not change":                   {},
		"  + a.b is created: its block is new":      {Action: plan.Create, Causes: []plan.Cause{{Text: "its block is new"}}},
		"  ~ a.b is updated or replaced":            {Action: plan.Update, MayReplace: true},
		"  ~ a.b is moved from a.old and updated":   {Action: plan.Update, Previous: &previous},
		"  = a.b is imported":                       {ImportID: cty.StringVal("id")},
		"+/- a.b is replaced, the new object first": {Action: plan.CreateThenDelete},
		"  - a.b (deposed object 1f) is destroyed":  {Action: plan.Delete, Deposed: "1f"},
	} {
		change.Addr = parseAddress(t, "a.b")
		expectLines(t, Printer{}.formatChangeHeading(&change)+"\n", expected)
	}
}

// newCascade returns a plan in which the replacement of a.root updates a.next.
func newCascade(t *testing.T) *plan.Plan {
	root, next := newUpdate(parseAddress(t, "a.root"), cty.True, cty.False), newUpdate(parseAddress(t, "a.next"), cty.True, cty.UnknownVal(cty.Bool))
	root.Action, root.Forcing = plan.DeleteThenCreate, []value.Path{{value.Name("x")}}
	next.Causes = []plan.Cause{{Kind: plan.Follows, Upstream: &root.Addr}}
	next.Ignored = []plan.Ignored{{Path: value.Path{value.Name("y")}, Covered: value.Path{value.Name("y")}, Configured: cty.True, Kept: cty.False}}
	return plan.New([]*plan.Change{next, root}, []plan.Output{{Name: "o", Action: plan.Create, After: cty.True}}, nil)
}

func TestFormatPlanGroupsByRootCause(t *testing.T) {
	expectLines(t, newPrinter().FormatPlan(check.Preview{Plan: newCascade(t), Mode: evalmode.Next, PriorStateName: "terraform.tfstate"}),
		"-/+ a.root is replaced",
		"      x: true -> false   forces replacement",
		"      from local.base  main.tf:1",
		"  ~ a.next is updated",
		"      x: true -> (known after apply)",
		"      because a.root is replaced",
		"",
		"  + output.o",
		"      true",
		"",
		"Root causes:",
		"  local.base  main.tf:1  1 to change, 1 to replace",
		"# 1 to change, 1 to replace · 1 root cause · against terraform.tfstate · not refreshed")
}

func TestFormatChangeFollowsTheChainToTheEdit(t *testing.T) {
	cascade := newCascade(t)
	expectLines(t, newPrinter().FormatChange(cascade, cascade.At(parseAddress(t, "a.next"))),
		"  ~ a.next is updated",
		"      x: true -> (known after apply)",
		"      ignore_changes keeps y at false; the configuration says true",
		"      because a.root is replaced",
		"      because its x changes: true -> false",
		"      from local.base  main.tf:1")
}

func TestFormatPlanWithoutChanges(t *testing.T) {
	undetermined := []plan.Undetermined{
		{Subject: "a.b", Reason: "its count is missing", Resolution: "use --var", ObjectCount: 2},
		{Subject: "a.c", Reason: "its count is missing", Resolution: "use --var"},
		{Subject: "a.unedited", Reason: "its count is missing", IsUnedited: true},
	}
	empty := plan.New(nil, nil, nil)
	for name, test := range map[string]struct {
		preview  check.Preview
		expected []string
	}{
		"empty":            {check.Preview{Plan: empty}, []string{"No changes.\n# no state"}},
		"error":            {check.Preview{Plan: empty, Diagnostics: newFailure().Diagnostics}, []string{"Invalid index", "The plan fails", "not: No changes"}},
		"missing state":    {check.Preview{Plan: empty, MissingInputs: check.MissingInputs{State: "in S3"}}, []string{"The state is in S3 and not loaded"}},
		"missing variable": {check.Preview{Plan: empty, MissingInputs: check.MissingInputs{Variables: []string{"var.a"}}}, []string{"# no value for var.a"}},
		"undetermined": {check.Preview{Plan: plan.New(nil, nil, undetermined)}, []string{
			"? a.b, a.c are undetermined, each because its count is missing (2 objects in the state)", "use --var",
			"No changes found; 2 items are undetermined.", "not: a.unedited",
		}},
	} {
		t.Run(name, func(t *testing.T) { expectParts(t, newPrinter().FormatPlan(test.preview), test.expected...) })
	}
}

func TestFormatMoves(t *testing.T) {
	from, to := parseAddress(t, "a.b[0]"), parseAddress(t, `a.b["x"]`)
	moves := planner.Moves{Blocks: []plan.Pair{{From: from, To: to}}, Ambiguities: []plan.Ambiguity{{From: []addr.Instance{from}, To: []addr.Instance{to}}}}
	expectParts(t, FormatMoves(moves), "moved {\n  from = a.b[0]\n  to   = a.b[\"x\"]\n}\n", "#   from a.b[0]\n#   to   a.b[\"x\"]\n")
}
