package export

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/session"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/loader"
)

// configurationJSON is configuration in Terraform's plan representation.
type configurationJSON struct {
	ProviderConfig map[string]providerConfigJSON `json:"provider_config,omitempty"`
	RootModule     moduleConfigJSON              `json:"root_module"`
}

type moduleConfigJSON struct {
	Outputs     map[string]outputConfigJSON   `json:"outputs,omitempty"`
	Resources   []resourceConfigJSON          `json:"resources,omitempty"`
	ModuleCalls map[string]callConfigJSON     `json:"module_calls,omitempty"`
	Variables   map[string]variableConfigJSON `json:"variables,omitempty"`
}

type outputConfigJSON struct {
	Sensitive   bool            `json:"sensitive,omitzero"`
	Expression  *expressionJSON `json:"expression"`
	DependsOn   []string        `json:"depends_on,omitempty"`
	Description string          `json:"description,omitempty"`
}

// variableConfigJSON has no Default if the variable is required or its default is redacted.
type variableConfigJSON struct {
	Default     *any   `json:"default,omitzero"`
	Description string `json:"description,omitempty"`
	Sensitive   bool   `json:"sensitive,omitzero"`
}

type repetitionJSON struct {
	Count   *expressionJSON `json:"count_expression,omitempty"`
	ForEach *expressionJSON `json:"for_each_expression,omitempty"`
}

type resourceConfigJSON struct {
	Address           string            `json:"address"`
	Mode              string            `json:"mode"`
	Type              string            `json:"type"`
	Name              string            `json:"name"`
	ProviderConfigKey string            `json:"provider_config_key"`
	Provisioners      []provisionerJSON `json:"provisioners,omitempty"`
	Expressions       map[string]any    `json:"expressions,omitempty"`
	SchemaVersion     int64             `json:"schema_version"`
	repetitionJSON
	DependsOn []string `json:"depends_on,omitempty"`
}

type provisionerJSON struct {
	Type        string         `json:"type"`
	Expressions map[string]any `json:"expressions,omitempty"`
}

type callConfigJSON struct {
	Source      string                     `json:"source"`
	Expressions map[string]*expressionJSON `json:"expressions,omitempty"`
	repetitionJSON
	// Module is empty if the module is not installed.
	Module            moduleConfigJSON `json:"module"`
	VersionConstraint string           `json:"version_constraint,omitempty"`
	DependsOn         []string         `json:"depends_on,omitempty"`
}

// configurationConverter builds one configurationJSON.
type configurationConverter struct {
	converter
	configuration *session.Configuration
	providers     map[string]providerConfigJSON
}

func (c converter) convertConfiguration(configuration *session.Configuration) configurationJSON {
	modules := configurationConverter{converter: c, configuration: configuration, providers: map[string]providerConfigJSON{}}
	return configurationJSON{ProviderConfig: modules.providers, RootModule: modules.convertModule(configuration.Root(), nil)}
}

// convertModule also adds the module's provider configurations to c.providers. parentKeys is nil for the root module.
func (c configurationConverter) convertModule(tree *loader.Tree, parentKeys providerKeys) moduleConfigJSON {
	keys := c.addProviders(tree, parentKeys)
	record := moduleConfigJSON{Outputs: map[string]outputConfigJSON{}, ModuleCalls: map[string]callConfigJSON{}, Variables: map[string]variableConfigJSON{}}
	for name, output := range tree.Outputs {
		record.Outputs[name] = outputConfigJSON{
			Sensitive: output.Sensitive, Expression: c.convertExpression(output.Expr), DependsOn: formatTraversals(output.DependsOn), Description: output.Description,
		}
	}
	for _, address := range slices.SortedFunc(maps.Keys(tree.Resources), addr.Resource.Compare) {
		record.Resources = append(record.Resources, c.convertResource(tree.Resources[address], keys))
	}
	for name, call := range tree.Calls {
		record.ModuleCalls[name] = c.convertCall(tree, call, keys)
	}
	for name, variable := range tree.Variables {
		converted := variableConfigJSON{Description: variable.Description, Sensitive: variable.Sensitive}
		if variable.HasDefault && !c.configuration.IsSecretVariable(variable) {
			converted.Default = new(c.convertPlannedValue(variable.Default, false))
		}
		record.Variables[name] = converted
	}
	return record
}

func (c configurationConverter) convertResource(resource *loader.Resource, keys providerKeys) resourceConfigJSON {
	record := resourceConfigJSON{
		Address: resource.Addr.String(), Mode: formatMode(resource.Addr.Mode), Type: resource.Addr.Type, Name: resource.Addr.Name,
		ProviderConfigKey: keys[resource.ProviderRef], repetitionJSON: c.convertRepetition(resource.Repetition), DependsOn: formatTraversals(resource.DependsOn),
	}
	var block *schema.Block
	if resourceSchema := c.configuration.ResourceSchema(resource.Provider, resource.Addr); resourceSchema != nil {
		block, record.SchemaVersion = resourceSchema.Block, resourceSchema.SchemaVersion
	}
	record.Expressions = c.convertBody(resource.Body, block)
	for _, provisioner := range resource.ProvisionerBlocks {
		record.Provisioners = append(record.Provisioners, provisionerJSON{provisioner.Type, c.convertBody(provisioner.Body, nil)})
	}
	return record
}

func (c configurationConverter) convertCall(caller *loader.Tree, call *loader.Call, keys providerKeys) callConfigJSON {
	record := callConfigJSON{
		Source: call.Source, Expressions: map[string]*expressionJSON{}, repetitionJSON: c.convertRepetition(call.Repetition),
		VersionConstraint: call.Version, DependsOn: formatTraversals(call.DependsOn),
	}
	if !c.Reveal {
		record.Source = redact.URLs(record.Source)
	}
	for name, argument := range call.Arguments {
		record.Expressions[name] = c.convertExpression(argument.Expr)
	}
	if child, _ := caller.Child(call.Name); child != nil {
		record.Module = c.convertModule(child, keys)
	}
	return record
}

func (c configurationConverter) convertRepetition(repetition loader.Repetition) repetitionJSON {
	convert := func(expr hclsyntax.Expression) *expressionJSON {
		if expr == nil {
			return nil
		}
		return c.convertExpression(expr)
	}
	return repetitionJSON{convert(repetition.Count), convert(repetition.ForEach)}
}

func formatTraversals(traversals []hcl.Traversal) []string {
	var texts []string
	for _, traversal := range traversals {
		path, _ := value.PathOf(traversal[1:])
		texts = append(texts, traversal.RootName()+path.String())
	}
	return texts
}
