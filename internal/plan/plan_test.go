package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
)

type attrs = map[string]cty.Value

func parseAddress(t *testing.T, address string) addr.Instance {
	t.Helper()
	instance, err := addr.ParseInstance(address)
	if err != nil {
		t.Fatal(err)
	}
	return instance
}

func expect[T any](t *testing.T, got T, expected string) {
	t.Helper()
	if fmt.Sprint(got) != expected {
		t.Errorf("got %v, expected %s", got, expected)
	}
}

func TestDifferencesPutWhatForcesFirstAndStayOutOfSecrets(t *testing.T) {
	secret := func(key string) cty.Value { return cty.MapVal(attrs{key: cty.True}).Mark(value.Sensitive) }
	change := plan.Change{
		Action: plan.DeleteThenCreate, Changed: []string{"keys", "zone"}, Forcing: []value.Path{{value.Name("zone")}},
		Before: cty.ObjectVal(attrs{"id": cty.StringVal("1"), "keys": secret("old"), "same": cty.True, "zone": cty.StringVal("a")}),
		After:  cty.ObjectVal(attrs{"id": cty.UnknownVal(cty.String), "keys": secret("new"), "same": cty.True, "zone": cty.StringVal("b")}),
	}
	var got []string
	for _, d := range change.Differences() {
		got = append(got, fmt.Sprint(d.Path, " ", d.Forces, " ", d.Computed))
	}
	expect(t, got, "[.zone true false .keys false false .id false true]")
}

func TestMarkSecretsMarksOldValuesAndCopies(t *testing.T) {
	input := func(password cty.Value) cty.Value {
		return cty.ObjectVal(attrs{"password": password, "user": cty.StringVal("app")})
	}
	old := cty.StringVal("hunter2")
	before := cty.ObjectVal(attrs{"input": input(old), "output": input(old), "parts": cty.ListVal([]cty.Value{old}), "name": old})
	after := cty.ObjectVal(attrs{"input": input(cty.StringVal("new").Mark(value.Sensitive))})
	block := &schema.Block{Attributes: map[string]*schema.Attribute{"output": {Computed: true}, "parts": {Computed: true}, "name": {Optional: true}}}
	change := plan.Change{Before: before, After: after}
	change.MarkSecrets(block)
	before = change.Before
	for name, isMarked := range map[string]bool{"input": true, "output": true, "parts": true, "name": false} {
		if before.GetAttr(name).ContainsMarked() != isMarked {
			t.Errorf("%s is %#v", name, before.GetAttr(name))
		}
	}
	if before.GetAttr("output").GetAttr("user").IsMarked() {
		t.Error("the user is marked too")
	}
}

func TestGroupByRootCauseGroupsDependentChanges(t *testing.T) {
	line := func(label string, n int) plan.Location {
		return plan.Location{Label: label, Range: &hcl.Range{Filename: "main.tf", Start: hcl.Pos{Line: n}}}
	}
	cidr, zones := line("local.cidr", 1), line("local.zones", 2)
	edited := func(locations ...plan.Location) plan.Cause {
		return plan.Cause{Kind: plan.Edited, Locations: locations}
	}
	follows := func(address string) plan.Cause {
		return plan.Cause{Kind: plan.Follows, Upstream: new(parseAddress(t, address))}
	}
	change := func(address string, action plan.Action, causes ...plan.Cause) *plan.Change {
		return &plan.Change{Addr: parseAddress(t, address), Action: action, Causes: causes}
	}
	all := plan.New([]*plan.Change{
		change("a.tag", plan.Update, edited(line("local.tags", 3))),
		change("b.server", plan.DeleteThenCreate, follows("c.subnet")),
		change("c.subnet", plan.DeleteThenCreate, edited(zones, cidr), follows("d.network")),
		change("d.network", plan.DeleteThenCreate, edited(cidr)),
		change("e.same", plan.NoOp),
		change("f.ring", plan.Update, follows("g.ring")),
		change("g.ring", plan.Update, follows("f.ring")),
	}, nil, nil)
	var got []string
	for _, group := range all.GroupByRootCause() {
		summary := group.Label + ":"
		for _, change := range group.Changes {
			summary += " " + change.Addr.String()
		}
		got = append(got, summary)
	}
	expect(t, strings.Join(got, "; "), "local.cidr: d.network c.subnet b.server; local.tags: a.tag; f.ring: g.ring f.ring")
	expect(t, len(all.At(parseAddress(t, "c.subnet")).Causes[0].Locations), "1")
	expect(t, plan.CountChanges(all.Only(parseAddress(t, "c.subnet")).Changes).Replace, "1")
}

func TestOnlySelectsChangesByAddress(t *testing.T) {
	var changes []*plan.Change
	for _, address := range []string{"a.b[0]", "a.b[1]", "a.bc", "module.m[0].a.b", "module.m[1].module.n.a.b", "module.mm.a.b"} {
		changes = append(changes, &plan.Change{Addr: parseAddress(t, address)})
	}
	changes[5].Previous = new(parseAddress(t, "a.old"))
	all := plan.New(changes, nil, nil)
	for address, expected := range map[string]string{
		"a.b":                  "[a.b[0] a.b[1]]",
		"a.b[1]":               "[a.b[1]]",
		"a.old":                "[module.mm.a.b]",
		"module.m":             "[module.m[0].a.b module.m[1].module.n.a.b]",
		"module.m[1]":          "[module.m[1].module.n.a.b]",
		"module.m[0].module.n": "[]",
	} {
		var selected []addr.Instance
		for _, change := range all.Only(parseAddress(t, address)).Changes {
			selected = append(selected, change.Addr)
		}
		expect(t, selected, expected)
	}
}

func TestOnlyUnambiguousPairsMatchAndWholeModulesAreCondensed(t *testing.T) {
	var changes []*plan.Change
	for address, name := range map[string]string{"module.old.x.a": "a", "module.old.x.b": "b", "x.left": "twin", "x.right": "twin", "y.other": "a"} {
		changes = append(changes, &plan.Change{
			Addr: parseAddress(t, address), Action: plan.Delete, Reason: plan.NoResource, Before: cty.ObjectVal(attrs{"name": cty.StringVal(name)}),
		})
	}
	for address, name := range map[string]string{"module.new.x.a": "a", "module.new.x.b": "b", "x.up": "twin", "x.down": "twin"} {
		changes = append(changes, &plan.Change{
			Addr: parseAddress(t, address), Action: plan.Create, Changed: []string{"name"}, After: cty.ObjectVal(attrs{"name": cty.StringVal(name)}),
		})
	}
	all := plan.New(changes, nil, nil)
	pairs, ambiguities := plan.Match(all, func(deleted, created *plan.Change) plan.Fit {
		return plan.Fit{Same: 1, Replaces: !deleted.Before.RawEquals(created.After)}
	})
	expect(t, ambiguities, "[{[x.left x.right] [x.down x.up]}]")
	expect(t, len(pairs), "2")
	expect(t, plan.Condense(all, pairs, func(addr.Module) bool { return false }), "[module.old -> module.new]")
}
