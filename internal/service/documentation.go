package service

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/suggest"
	"github.com/hclconsole/hclconsole/internal/lang/funcs"
	"github.com/hclconsole/hclconsole/internal/provider/bundled"
	"github.com/hclconsole/hclconsole/internal/provider/chain"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/loader"
)

// Documentation is the result of View.FindDocumentation. If IsExact is true it holds one function, variable or type,
// and otherwise the matches of a search.
type Documentation struct {
	IsExact   bool
	Functions []Function
	Variables []VariableDescription
	Type      *TypeDescription
	// TypeNames holds the resource types and data sources that match, as they are written in a query.
	TypeNames []string
}

// VariableDescription documents an input variable.
type VariableDescription struct {
	Address, Description string
	Type                 cty.Type
	// TypeRange is the type constraint as written, or nil.
	TypeRange *hcl.Range
	// Default is cty.NilVal for a required variable. It is marked if it is a secret.
	Default                              cty.Value
	IsNullable, IsSensitive, IsEphemeral bool
}

// TypeDescription documents a resource type or a data source, or one nested block or attribute of it.
type TypeDescription struct {
	Name string
	// Source names the provider and the origin of its schema.
	Source string
	Fields []bundled.FieldDescription
}

// FindDocumentation documents the function, variable, resource type or resource that query names in module. A type may be followed
// by the names of nested blocks. If query names nothing, it is searched for as a substring. An empty query lists every function.
func (v *View) FindDocumentation(module addr.Module, query string) (Documentation, error) {
	if function, err := v.DescribeFunction(query); err == nil {
		return Documentation{IsExact: true, Functions: []Function{function}}, nil
	}
	tree, err := v.findModule(module)
	if err != nil {
		return Documentation{}, err
	}
	if target, _, err := v.resolveTarget(module, query); err == nil {
		switch declaring := v.evaluator.Tree(target.Module); target.Subject.Kind {
		case addr.VariableRef:
			variable := v.describeVariable(declaring, target.Module, target.Subject.Name)
			return Documentation{IsExact: true, Variables: []VariableDescription{variable}}, nil
		case addr.ResourceRef:
			resource := target.Subject.Resource
			return v.documentType(declaring.FindProvider(resource), resource, nil)
		}
	}
	resource, nestedNames := splitTypeName(query)
	if provider := findProviderOfType(tree, resource); v.openCatalog(provider).Schema(resource.Mode, resource.Type) != nil {
		return v.documentType(provider, resource, nestedNames)
	}
	return v.searchDocumentation(tree, module, query)
}

func (v *View) describeVariable(tree *loader.Tree, module addr.Module, name string) VariableDescription {
	variable := tree.Variables[name]
	description := VariableDescription{
		Address: module.Qualify("var." + name), Description: variable.Description, Type: variable.Type, Default: variable.Default,
		IsNullable: variable.Nullable, IsSensitive: variable.Sensitive, IsEphemeral: variable.Ephemeral,
	}
	if variable.TypeExpr != nil {
		description.TypeRange = variable.TypeExpr.Range().Ptr()
	}
	if variable.Sensitive || variable.Ephemeral || variable.DefaultExpr != nil && v.snapshot.Config().OverlapsSecret(variable.DefaultExpr.Range()) {
		description.Default = redact.Mark(description.Default)
	}
	return description
}

// splitTypeName parses TYPE, data.TYPE or ephemeral.TYPE, followed by any nested names.
func splitTypeName(query string) (addr.Resource, []string) {
	names, mode := strings.Split(query, "."), addr.Managed
	if prefixed, found := map[string]addr.ResourceMode{"data": addr.Data, "ephemeral": addr.Ephemeral}[names[0]]; found && len(names) > 1 {
		names, mode = names[1:], prefixed
	}
	return addr.Resource{Mode: mode, Type: names[0]}, names[1:]
}

// findProviderOfType returns the provider that the type's prefix implies in tree.
func findProviderOfType(tree *loader.Tree, resource addr.Resource) addr.Provider {
	return tree.FindProvider(addr.Resource{Mode: resource.Mode, Type: resource.Type})
}

func (v *View) openCatalog(provider addr.Provider) bundled.Catalog {
	project := v.snapshot.Project
	return bundled.OpenCatalog(provider, v.snapshot.Schemas, chain.Constraints(project, provider), project.Locked[provider])
}

func formatTypeName(mode addr.ResourceMode, typeName string) string {
	return map[addr.ResourceMode]string{addr.Data: "data.", addr.Ephemeral: "ephemeral."}[mode] + typeName
}

func (v *View) documentType(provider addr.Provider, resource addr.Resource, nestedNames []string) (Documentation, error) {
	catalog, name := v.openCatalog(provider), formatTypeName(resource.Mode, resource.Type)
	fields, found := catalog.DescribeType(resource.Mode, resource.Type)
	if !found {
		return Documentation{}, fmt.Errorf("there is no schema for %s of the provider %s; hclconsole schema stores that of an installed provider", name, provider)
	}
	for _, nestedName := range nestedNames {
		var names []string
		for _, field := range fields {
			names = append(names, field.Name)
		}
		index := slices.Index(names, nestedName)
		if index < 0 {
			return Documentation{}, fmt.Errorf("%s has no %q.%s", name, nestedName, suggest.FormatSuggestion(nestedName, slices.Values(names)))
		}
		if name += "." + nestedName; fields[index].ListNested != nil {
			fields = fields[index].ListNested()
		} else {
			fields = fields[index : index+1]
		}
	}
	source := provider.String() + ", " + catalog.Schema(resource.Mode, resource.Type).Origin.Description
	return Documentation{IsExact: true, Type: &TypeDescription{Name: name, Source: source, Fields: fields}}, nil
}

// searchDocumentation matches query, ignoring case, against the names and summaries of functions,
// the names and descriptions of variables, and the names of types.
func (v *View) searchDocumentation(tree *loader.Tree, module addr.Module, query string) (Documentation, error) {
	matches := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(query)) }
	var found Documentation
	var bySummary []Function
	functionNames := v.ListFunctionNames()
	for _, doc := range funcs.DescribeAll(functionNames) {
		if matches(doc.Name) {
			found.Functions = append(found.Functions, Function{Doc: doc})
		} else if matches(doc.Summary) {
			bySummary = append(bySummary, Function{Doc: doc})
		}
	}
	found.Functions = append(found.Functions, bySummary...)
	if query == "" {
		return found, nil
	}
	for _, name := range slices.Sorted(maps.Keys(tree.Variables)) {
		if matches("var."+name) || matches(tree.Variables[name].Description) {
			found.Variables = append(found.Variables, v.describeVariable(tree, module, name))
		}
	}
	found.TypeNames = slices.DeleteFunc(v.listTypeNames(tree, query), func(name string) bool { return !matches(name) })
	if len(found.Functions)+len(found.Variables)+len(found.TypeNames) == 0 {
		suggestion := suggest.FormatSuggestion(query, slices.Values(v.ListDocumentedNames(module, query)))
		return found, fmt.Errorf("no function, variable or resource type matches %q.%s", query, suggestion)
	}
	return found, nil
}

// listTypeNames returns the types of the providers that tree uses, and of the one that query implies.
func (v *View) listTypeNames(tree *loader.Tree, query string) []string {
	resource, _ := splitTypeName(query)
	providers := map[addr.Provider]bool{findProviderOfType(tree, resource): true}
	for _, required := range tree.RequiredProviders {
		providers[required.Provider] = true
	}
	for _, declared := range tree.Resources {
		providers[declared.Provider] = true
	}
	var names []string
	for provider := range providers {
		catalog := v.openCatalog(provider)
		for _, mode := range []addr.ResourceMode{addr.Managed, addr.Data, addr.Ephemeral} {
			for _, typeName := range catalog.Types(mode) {
				names = append(names, formatTypeName(mode, typeName))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// ListDocumentedNames returns the functions, variables and types that FindDocumentation accepts in module. prefix may imply a further provider.
func (v *View) ListDocumentedNames(module addr.Module, prefix string) []string {
	names := v.ListFunctionNames()
	tree, err := v.findModule(module)
	if err != nil {
		return names
	}
	for _, name := range slices.Sorted(maps.Keys(tree.Variables)) {
		names = append(names, "var."+name)
	}
	return append(names, v.listTypeNames(tree, prefix)...)
}
