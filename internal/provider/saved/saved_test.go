package saved_test

import (
	"path/filepath"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/bundled"
	"github.com/hclconsole/hclconsole/internal/provider/saved"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/state"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

const planned = `{"format_version": "1.2", "planned_values": {"root_module": {}}, "resource_changes": [
 {"address": "random_pet.p", "mode": "managed", "type": "random_pet", "name": "p", "provider_name": "hashicorp/random", "change": {
  "actions": ["create"], "after": {"keepers": null, "length": 2, "prefix": "old", "separator": "+"}, "after_unknown": {"id": true}}}]}`

func TestSavedPlanIsUsedOnlyIfConfigurationMatches(t *testing.T) {
	path := filepath.Join(t.TempDir(), "plan.json")
	fixture.WriteFile(t, path, planned)
	plan, err := state.ReadPlan(vfs.Disk{}, path)
	if err != nil {
		t.Fatal(err)
	}
	schemas, err := schema.Open(schema.Options{})
	if err != nil {
		t.Fatal(err)
	}
	random := addr.ParseProvider("random")
	p := saved.Backend{Plan: plan}.Over(random, bundled.New(random, schemas, nil, ""))
	block := p.Schema(addr.Managed, "random_pet").Block
	planWithPrefix := func(prefix string) provider.Planned {
		attributes := map[string]cty.Value{}
		for name, ty := range block.Type().AttributeTypes() {
			attributes[name] = cty.NullVal(ty)
		}
		attributes["prefix"], attributes["separator"] = cty.StringVal(prefix), cty.StringVal("+")
		config := cty.ObjectVal(attributes)
		return p.Plan(t.Context(), provider.Instance{
			Addr: addr.Instance{Resource: addr.Resource{Mode: addr.Managed, Type: "random_pet", Name: "p"}}, Schema: block, Config: config, Written: config,
			Settings: cty.EmptyObjectVal, Sets: func(name string) bool { return !attributes[name].IsNull() }, IsMissing: func(value.Path) bool { return false },
		})
	}
	if matching := planWithPrefix("old"); matching.Source != provider.RealPlan || len(matching.Diagnostics) > 0 {
		t.Errorf("a matching instance has the source %s, with %v", matching.Source, matching.Diagnostics)
	}
	edited := planWithPrefix("new")
	if edited.Value.GetAttr("prefix").AsString() != "new" || len(edited.Diagnostics) != 1 || edited.Diagnostics[0].Code != code.PlanOutOfDate {
		t.Errorf("after an edit: %#v, with %v", edited.Value, edited.Diagnostics)
	}
}
