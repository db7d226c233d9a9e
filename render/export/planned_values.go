package export

import (
	"cmp"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/check"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/redact"
)

// plannedValuesJSON is planned_values in Terraform's plan representation.
type plannedValuesJSON struct {
	Outputs    map[string]plannedOutputJSON `json:"outputs,omitempty"`
	RootModule *plannedModuleJSON           `json:"root_module"`
}

// plannedOutputJSON has a type and a value only if the output is wholly known.
type plannedOutputJSON struct {
	Sensitive bool      `json:"sensitive"`
	Type      *cty.Type `json:"type,omitzero"`
	Value     *any      `json:"value,omitzero"`
}

type plannedModuleJSON struct {
	Resources    []plannedResourceJSON `json:"resources,omitempty"`
	Address      string                `json:"address,omitempty"`
	ChildModules []*plannedModuleJSON  `json:"child_modules,omitempty"`
}

type plannedResourceJSON struct {
	Address string `json:"address"`
	instanceNameJSON
	SchemaVersion   int64 `json:"schema_version"`
	Values          any   `json:"values"`
	SensitiveValues any   `json:"sensitive_values"`
}

// convertPlannedValues returns the outputs and objects that exist after the plan is applied.
func (c converter) convertPlannedValues(preview check.Preview) plannedValuesJSON {
	record := plannedValuesJSON{Outputs: map[string]plannedOutputJSON{}, RootModule: &plannedModuleJSON{}}
	for _, output := range preview.Outputs {
		if output.After != cty.NilVal {
			record.Outputs[output.Name] = c.convertPlannedOutput(output.After)
		}
	}
	modules := moduleIndex{"": record.RootModule}
	for _, change := range preview.Changes {
		if change.After != cty.NilVal {
			module := modules.findOrAdd(change.Addr.Module)
			module.Resources = append(module.Resources, c.convertPlannedResource(preview, change))
		}
	}
	for _, module := range modules {
		slices.SortFunc(module.Resources, func(a, b plannedResourceJSON) int { return cmp.Compare(a.Address, b.Address) })
		slices.SortFunc(module.ChildModules, func(a, b *plannedModuleJSON) int { return cmp.Compare(a.Address, b.Address) })
	}
	return record
}

func (c converter) convertPlannedOutput(after cty.Value) plannedOutputJSON {
	record := plannedOutputJSON{Sensitive: after.ContainsMarked()}
	if after.IsWhollyKnown() {
		record.Type, record.Value = new(c.RedactType(after)), new(c.convertPlannedValue(after, false))
	}
	return record
}

func (c converter) convertPlannedResource(preview check.Preview, change *plan.Change) plannedResourceJSON {
	record := plannedResourceJSON{
		Address: change.Addr.String(), instanceNameJSON: c.convertInstanceName(change),
		Values: c.convertPlannedValue(change.After, false), SensitiveValues: c.mapPredicate(change.After, redact.IsSecret),
	}
	if resourceSchema := preview.Configuration.ResourceSchema(change.Provider, change.Addr.Resource); resourceSchema != nil {
		record.SchemaVersion = resourceSchema.SchemaVersion
	}
	return record
}

// moduleIndex holds the module instances of planned_values by address.
type moduleIndex map[string]*plannedModuleJSON

// findOrAdd returns the entry of a module instance, after adding it and its ancestors if they are absent.
func (modules moduleIndex) findOrAdd(path addr.Module) *plannedModuleJSON {
	address := path.String()
	if modules[address] == nil {
		modules[address] = &plannedModuleJSON{Address: address}
		parent := modules.findOrAdd(path[:len(path)-1])
		parent.ChildModules = append(parent.ChildModules, modules[address])
	}
	return modules[address]
}
