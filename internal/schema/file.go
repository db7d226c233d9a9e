package schema

import (
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/jsondoc"
)

// schemaFile is the output of terraform providers schema -json, indexed but not decoded.
type schemaFile struct {
	providers map[addr.Provider]rawTypes
}

// rawTypes holds the JSON of each type of one provider, of its provider block and of its functions.
type rawTypes map[typeKey]string

func indexFile(doc *jsondoc.Document) (*schemaFile, error) {
	// A configuration without providers gives only a format version, as an empty state does.
	bare := doc.Kind == jsondoc.ShownState && len(doc.Fields) == 1
	if doc.Kind != jsondoc.Schemas && !bare {
		return nil, doc.NewKindError(jsondoc.Schemas)
	}
	providers := doc.Fields["provider_schemas"]
	if !providers.IsObject() && providers.Type != gjson.Null {
		return nil, doc.Errorf(providers, "provider_schemas is not an object")
	}
	file := &schemaFile{providers: make(map[addr.Provider]rawTypes)}
	for source, provider := range doc.Members(providers) {
		types, err := indexProvider(doc, provider)
		if err != nil {
			return nil, err
		}
		file.providers[addr.ParseProvider(source)] = types
	}
	return file, nil
}

func indexProvider(doc *jsondoc.Document, provider gjson.Result) (rawTypes, error) {
	if !provider.IsObject() {
		return nil, doc.Errorf(provider, "a provider's schema is not an object")
	}
	modes := map[string]addr.ResourceMode{
		"resource_schemas":           addr.Managed,
		"data_source_schemas":        addr.Data,
		"ephemeral_resource_schemas": addr.Ephemeral,
	}
	types := make(rawTypes)
	for section, schemas := range doc.Members(provider) {
		switch {
		case section == "provider" && schemas.Get("block").IsObject():
			types[settingsKey] = schemas.Raw
		case section == "functions" && schemas.Type != gjson.Null:
			types[functionsKey] = schemas.Raw
		}
		mode, found := modes[section]
		if !found || schemas.Type == gjson.Null {
			continue
		}
		if !schemas.IsObject() {
			return nil, doc.Errorf(schemas, "%s is not an object", section)
		}
		for name, schema := range doc.Members(schemas) {
			if !schema.IsObject() {
				return nil, doc.Errorf(schema, "the schema of %q is not an object", name)
			}
			types[keyOf(mode, name)] = schema.Raw
		}
	}
	return types, nil
}

func (r rawTypes) resource(key typeKey) (*Resource, error) {
	raw, found := r[key]
	if !found {
		return nil, nil
	}
	block, err := blockTable(nil).block(gjson.Get(raw, "block"))
	if err != nil {
		return nil, fmt.Errorf("the schema of %q is malformed: %w", key, err)
	}
	return withVersion(block, gjson.Get(raw, "version")), nil
}

func (r rawTypes) keys() ([]typeKey, error) {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(r)), func(key typeKey) bool { return key == settingsKey || key == functionsKey }), nil
}

// functions cannot distinguish a provider without functions from a Terraform before 1.8: both omit the list.
func (r rawTypes) functions() (map[string]*Function, error) {
	raw, found := r[functionsKey]
	if !found {
		return nil, nil
	}
	return decodeFunctions(gjson.Parse(raw))
}

func (rawTypes) schemaOptional() bool { return false }

// builtinTypes describes the provider that is part of Terraform itself.
func builtinTypes() rawTypes {
	return rawTypes{
		keyOf(addr.Managed, "terraform_data"): `{"block": {"attributes": {
			"id":               {"type": "string",  "computed": true},
			"input":            {"type": "dynamic", "optional": true},
			"output":           {"type": "dynamic", "computed": true},
			"triggers_replace": {"type": "dynamic", "optional": true}}}}`,
		keyOf(addr.Data, "terraform_remote_state"): `{"block": {"attributes": {
			"backend":   {"type": "string",  "required": true},
			"config":    {"type": "dynamic", "optional": true},
			"defaults":  {"type": "dynamic", "optional": true},
			"outputs":   {"type": "dynamic", "computed": true},
			"workspace": {"type": "string",  "optional": true}}}}`,
	}
}
