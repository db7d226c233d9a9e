package export

import (
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/loader"
)

// providerConfigJSON is an entry of provider_config in Terraform's plan representation.
type providerConfigJSON struct {
	Name              string         `json:"name"`
	FullName          string         `json:"full_name"`
	Alias             string         `json:"alias,omitempty"`
	VersionConstraint string         `json:"version_constraint,omitempty"`
	ModuleAddress     string         `json:"module_address,omitempty"`
	Expressions       map[string]any `json:"expressions,omitempty"`
}

// providerKeys maps each provider configuration that a module names to the key of its entry in provider_config.
type providerKeys map[loader.ProviderRef]string

// addProviders adds an entry for each provider configuration that tree names, unless its caller passes it or has one of that name.
func (c configurationConverter) addProviders(tree *loader.Tree, parentKeys providerKeys) providerKeys {
	keys := providerKeys{}
	for ref, body := range listProviderConfigurations(tree) {
		hasArguments := body != nil && len(body.Attributes)+len(body.Blocks) > 0
		if tree.Call != nil && !hasArguments {
			inCaller, isPassed := tree.Call.Providers[ref]
			if !isPassed && body == nil && ref.Alias == "" && tree.Parent.ProviderFor(ref.Name) == tree.ProviderFor(ref.Name) {
				inCaller = ref
			}
			keys[ref] = parentKeys[inCaller]
		}
		if keys[ref] == "" {
			keys[ref] = strings.TrimPrefix(tree.Path+":"+strings.TrimSuffix(ref.Name+"."+ref.Alias, "."), ":")
			c.providers[keys[ref]] = c.convertProvider(tree, ref, body)
		}
	}
	return keys
}

// listProviderConfigurations returns each provider configuration that tree declares, requires or uses. The body is nil unless it has a block.
func listProviderConfigurations(tree *loader.Tree) map[loader.ProviderRef]*loader.Body {
	bodies := map[loader.ProviderRef]*loader.Body{}
	for name := range tree.RequiredProviders {
		bodies[loader.ProviderRef{Name: name}] = nil
	}
	for _, ref := range tree.ConfigurationAliases {
		bodies[ref] = nil
	}
	for _, resource := range tree.Resources {
		bodies[resource.ProviderRef] = nil
	}
	for _, block := range tree.Providers {
		bodies[block.Ref] = block.Body
	}
	return bodies
}

func (c configurationConverter) convertProvider(tree *loader.Tree, ref loader.ProviderRef, body *loader.Body) providerConfigJSON {
	provider := tree.ProviderFor(ref.Name)
	record := providerConfigJSON{Name: ref.Name, FullName: formatProviderAddress(provider), Alias: ref.Alias, ModuleAddress: tree.Path}
	if requirement := tree.RequiredProviders[ref.Name]; requirement != nil {
		record.VersionConstraint = normalizeConstraints(requirement.Versions)
	}
	if body != nil {
		var block *schema.Block
		if providerSchema := c.configuration.ProviderSchema(provider); providerSchema != nil {
			block = providerSchema.Block
		}
		record.Expressions = c.convertBody(body, block)
	}
	return record
}

// normalizeConstraints formats version constraints as Terraform does: "=5" becomes "5.0.0", and "~>5" becomes "~> 5.0".
func normalizeConstraints(constraints string) string {
	var normalized []string
	for constraint := range strings.SplitSeq(constraints, ",") {
		number := strings.TrimSpace(strings.TrimLeft(constraint, " =!<>~"))
		if number == "" {
			continue
		}
		operator := strings.TrimSpace(constraint[:strings.Index(constraint, number)])
		dotCount := 2
		if operator == "~>" {
			dotCount = 1
		}
		number += strings.Repeat(".0", max(0, dotCount-strings.Count(number, ".")))
		if operator != "" && operator != "=" {
			number = operator + " " + number
		}
		normalized = append(normalized, number)
	}
	return strings.Join(slices.Compact(normalized), ", ")
}
