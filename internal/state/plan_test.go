package state

import (
	"fmt"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/jsondoc"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

func parsePlan(src string) (*Plan, error) {
	doc, err := jsondoc.Parse([]byte(src), "FILE")
	if err != nil {
		return nil, err
	}
	return indexPlan(doc)
}

func readRecordedPlan(t *testing.T) *Plan {
	t.Helper()
	p, err := ReadPlan(vfs.Disk{}, "testdata/1.15.5-plan.json")
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestPlanActionsAndKeys(t *testing.T) {
	p := readRecordedPlan(t)
	for text, expected := range map[string]string{
		"data.local_file.later":                   "read read_because_dependency_pending []",
		"random_password.growing[1]":              "create  [[0] [1]]",
		"terraform_data.replaced":                 "replace replace_because_cannot_update []",
		"terraform_data.shrinking[1]":             "delete delete_because_count_index [[0]]",
		"terraform_data.updated":                  "update  []",
		`module.child["a.b"].null_resource.inner`: "no-op  []",
	} {
		at := mustParseAddress(t, text)
		change, keys := p.Change(at), p.Keys(at.Module, at.Resource)
		if got := fmt.Sprintf("%s %s %s", change.Action, change.Reason, keys); got != expected || len(keys) == 0 {
			t.Errorf("%s: got %q, expected %q", text, got, expected)
		}
	}
	now := mustParseAddress(t, "data.local_file.now")
	if p.Change(now) != nil || len(p.Keys(nil, now.Resource)) != 1 || p.Prior.Resource(nil, now.Resource) == nil {
		t.Error("a data source read at plan belongs in Prior and Keys, and has no change")
	}
	if p.WrittenBy != "1.15.5" || len(p.Warnings) > 0 {
		t.Errorf("written by %q, warnings %q", p.WrittenBy, p.Warnings)
	}
}

func TestPlanValues(t *testing.T) {
	p := readRecordedPlan(t)
	for _, c := range []struct{ address, provider, attr, expected string }{
		{"random_password.growing[1]", "random", "result", `sensitive(unknown_string)`},
		{"random_password.growing[1]", "random", "keepers", `tomap({plain = "p", token = sensitive("hunter2")})`},
		{`random_shuffle.zones["a"]`, "random", "input", `tolist(["a", unknown_string])`},
		{`random_shuffle.zones["a"]`, "", "input", `tolist(["a", unknown_string])`},
		{`random_shuffle.zones["a"]`, "", "id", `unknown`},
		{"terraform_data.updated", "terraform", "input", `{ids = ["fixed", unknown], other = unknown, round = 2}`},
	} {
		at := mustParseAddress(t, c.address)
		block := newBlock(cty.NilType)
		if c.provider != "" {
			block = findBundledBlock(t, addr.ParseProvider(c.provider), at.Resource)
		}
		v, err := p.Change(at).Value(block)
		if err != nil {
			t.Fatal(err)
		}
		assertValue(t, v.GetAttr(c.attr), c.expected)
	}
	deleted, _ := p.Change(mustParseAddress(t, "terraform_data.shrinking[1]")).Value(nil)
	assertValue(t, deleted, "null")
	zones, _ := p.Variable("zones")
	assertValue(t, zones, `["a", "b"]`)
	if _, found := p.Variable("absent"); found {
		t.Error("found an absent variable")
	}
}

func formatPlan(changes ...string) string {
	for i, change := range changes {
		changes[i] = `{"mode": "managed", "type": "x_thing", "name": "a", ` + change + `}`
	}
	return `{"format_version": "1.2", "errored": true, "resource_changes": [` + strings.Join(changes, ",") + `]}`
}

func TestPlanIgnoresDeposedAndKeepsUnknownSetMembers(t *testing.T) {
	p, err := parsePlan(formatPlan(
		`"change": {"actions": ["create", "delete"], "after": {"a": [null, "x", null]}, "after_unknown": {"a": [true, false, true]},
			"after_sensitive": {"a": [false, true, false]}}`,
		`"deposed": "00000001", "change": {"actions": ["delete"], "after": null}`,
		`"index": 0, "change": {"actions": ["forget"], "after": null}`,
	))
	if err != nil {
		t.Fatal(err)
	}
	at := mustParseAddress(t, "x_thing.a")
	v, _ := p.Change(at).Value(newBlock(cty.Set(cty.String)))
	assertValue(t, v, `{a = sensitive(toset(["x", unknown_string, unknown_string]))}`)
	if p.Change(at).Action != Replace || len(p.Keys(nil, at.Resource)) != 1 || p.Prior != nil || len(p.Warnings) != 1 {
		t.Errorf("got %+v", p)
	}
}

func TestInvalidPlans(t *testing.T) {
	const create = `"change": {"actions": ["create"], "after": {}}`
	for _, c := range []struct{ src, expected string }{
		{readTestdata(t, "1.15.5.tfstate"), "is a state, not a plan"},
		{readTestdata(t, "1.15.5-show.json"), "is a state, not a plan"},
		{"", "is empty"},
		{`{"@level":"info"}` + "\n" + `{"@level":"info"}`, "is the log of a command"},
		{formatPlan(`"change": {"actions": ["teleport"], "after": {}}`), "unknown actions"},
		{formatPlan(`"change": {"actions": ["create"]}`), "no values"},
		{formatPlan(create, create), "appears twice"},
	} {
		if _, err := parsePlan(c.src); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%.60q: got %v, expected %q", c.src, err, c.expected)
		}
	}
}

func TestRecordedChangesIncludeDeposedObjects(t *testing.T) {
	p, err := parsePlan(formatPlan(
		`"change": {"actions": ["create", "delete"], "after": {}}`,
		`"deposed": "00000001", "provider_name": "example.com/acme/x", "change": {"actions": ["delete"], "after": null}`,
	))
	if err != nil {
		t.Fatal(err)
	}
	var entries []string
	for _, change := range p.RecordedChanges() {
		entries = append(entries, fmt.Sprintf("%s %q %v", change.Addr, change.Deposed, change.Steps))
	}
	if actual, expected := strings.Join(entries, "; "), `x_thing.a "" [create delete]; x_thing.a "00000001" [delete]`; actual != expected {
		t.Errorf("recorded changes are %s, expected %s", actual, expected)
	}
}

func TestOutputChange(t *testing.T) {
	p, err := parsePlan(`{"format_version": "1.2", "resource_changes": [], "output_changes": {
		"updated": {"actions": ["update"], "before": "old", "after": {"a": "new"}, "after_unknown": {"b": true}, "before_sensitive": true},
		"malformed": {"actions": ["update"], "after_sensitive": "yes"}}}`)
	if err != nil {
		t.Fatal(err)
	}
	change, _ := p.OutputChange("updated")
	assertValue(t, change.Before, `sensitive("old")`)
	assertValue(t, change.After, `{a = "new", b = unknown}`)
	for _, name := range []string{"malformed", "absent"} {
		if _, found := p.OutputChange(name); found {
			t.Errorf("the output %q has a change", name)
		}
	}
}
