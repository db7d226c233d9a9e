package plan_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
)

// echoProvider plans an object as it is configured. A change of zone requires a replacement.
type echoProvider struct{ provider.Provider }

func (echoProvider) Plan(_ context.Context, instance provider.Instance) provider.Planned {
	planned := provider.Planned{Value: instance.Config}
	for name, configured := range value.Children(instance.Config) {
		if instance.Prior == cty.NilVal || value.RawEqualsUnmarked(configured, instance.Prior.GetAttr(name.Name())) {
			continue
		}
		planned.Changed = append(planned.Changed, name.Name())
		if name.Name() == "zone" {
			planned.Forcing = append(planned.Forcing, value.Path{name})
		}
	}
	return planned
}

func newObject(zone, team string) cty.Value {
	return cty.ObjectVal(attrs{"zone": cty.StringVal(zone), "tags": cty.MapVal(attrs{"team": cty.StringVal(team)})})
}

func parseTraversal(t *testing.T, text string) hcl.Traversal {
	t.Helper()
	traversal, diags := hclsyntax.ParseTraversalAbs([]byte(text), "test", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return traversal
}

func TestInstanceChoosesTheAction(t *testing.T) {
	block := &schema.Block{Attributes: map[string]*schema.Attribute{
		"zone": {Type: cty.String, Optional: true}, "tags": {Type: cty.Map(cty.String), Optional: true},
	}}
	ignore := func(text string) plan.Ignore {
		return plan.Ignore{Paths: []hcl.Traversal{parseTraversal(t, "r."+text)[1:]}}
	}
	prior, retagged, moved := newObject("a", "x"), newObject("a", "y"), newObject("b", "y")
	sensitive := value.WithEntry(prior, "zone", cty.StringVal("a").Mark(value.Sensitive))
	for name, test := range map[string]struct {
		prior, config, after cty.Value
		ignore               plan.Ignore
		forced               plan.Reason
		expected             string
	}{
		"new":                  {config: prior, after: prior, expected: "[create] "},
		"unchanged":            {prior: prior, config: prior, after: prior, expected: "[no-op] "},
		"update":               {prior: prior, config: retagged, after: retagged, expected: "[update] "},
		"newly sensitive":      {prior: prior, config: sensitive, after: sensitive, expected: "[update] "},
		"forcing argument":     {prior: prior, config: moved, after: moved, expected: "[delete create] replace_because_cannot_update"},
		"tainted":              {prior: prior, config: prior, after: prior, forced: plan.Tainted, expected: "[delete create] replace_because_tainted"},
		"all ignored":          {prior: prior, config: moved, after: prior, ignore: plan.Ignore{All: true}, expected: "[no-op] "},
		"ignored map key":      {prior: prior, config: retagged, after: prior, ignore: ignore(`tags["team"]`), expected: "[no-op] "},
		"map key after a dot":  {prior: prior, config: retagged, after: retagged, ignore: ignore("tags.team"), expected: "[update] "},
		"ignored and replaced": {prior: prior, config: moved, after: moved, ignore: ignore("tags"), expected: "[delete create] replace_because_cannot_update"},
	} {
		change, _ := plan.Instance(t.Context(), echoProvider{}, plan.Request{
			Schema: block, Config: test.config, Prior: test.prior, Ignore: test.ignore, Forced: test.forced, Secrets: block,
		})
		if actual := fmt.Sprint(change.Action.Steps(), " ", change.Reason); actual != test.expected || !change.After.RawEquals(test.after) {
			t.Errorf("%s: got %q with %#v, expected %q with %#v", name, actual, change.After, test.expected, test.after)
		}
	}
}

func TestTriggersComparesTheReferencedPath(t *testing.T) {
	before, retagged := newObject("a", "x"), newObject("a", "y")
	unknownZone := value.WithEntry(before, "zone", cty.UnknownVal(cty.String))
	for name, test := range map[string]struct {
		action              plan.Action
		after               cty.Value
		reference           string
		isMissing, expected bool
	}{
		"updated instance":    {plan.Update, retagged, "r", false, true},
		"created instance":    {plan.Create, retagged, "r", false, false},
		"changed key":         {plan.Update, retagged, `r.tags["team"]`, false, true},
		"map key after a dot": {plan.Update, retagged, "r.tags.team", false, false},
		"unchanged argument":  {plan.Update, retagged, "r.zone", false, false},
		"unknown argument":    {plan.Update, unknownZone, "r.zone", false, true},
		"missing argument":    {plan.Update, unknownZone, "r.zone", true, false},
	} {
		change := plan.Change{Action: test.action, Before: before, After: test.after}
		if actual := change.Triggers(parseTraversal(t, test.reference)[1:], func(value.Path) bool { return test.isMissing }); actual != test.expected {
			t.Errorf("%s: Triggers returns %t", name, actual)
		}
	}
}
