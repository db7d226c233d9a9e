package state

import (
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/hclconsole/hclconsole/internal/limit"
)

// indexShownValues indexes the "values" of terraform show -json, which an empty state lacks.
func (x indexer) indexShownValues(values gjson.Result) error {
	if values.Type == gjson.Null {
		return nil
	}
	fields := x.doc.Map(values)
	if !fields["root_module"].IsObject() {
		return x.doc.Errorf(values, `"values" has no "root_module" object`)
	}
	if err := x.setOutputs(fields["outputs"]); err != nil {
		return err
	}
	return x.indexShownModule(fields["root_module"], 0)
}

func (x indexer) indexShownModule(node gjson.Result, depth int) error {
	if depth > limit.ModuleDepth {
		return fmt.Errorf("%s: %w", x.doc.Name, limit.Exceeded("module depth", "modules are nested more than %d deep", limit.ModuleDepth))
	}
	fields := x.doc.Map(node)
	err := visitObjects(x.doc, fields["resources"], "resources", func(resource gjson.Result) error {
		return x.indexShownInstance(fields["address"], resource)
	})
	if err != nil {
		return err
	}
	return visitObjects(x.doc, fields["child_modules"], "child_modules", func(child gjson.Result) error {
		return x.indexShownModule(child, depth+1)
	})
}

func (x indexer) indexShownInstance(module, node gjson.Result) error {
	h := header{module: module}
	instance := &Instance{form: shownForm, offset: node.Index}
	var key, values gjson.Result
	var provider, deposed string
	for field, value := range x.doc.Members(node) {
		switch field {
		case "deposed_key":
			deposed = value.Str
		case "index":
			key = value
		case "provider_name":
			provider = value.Str
		case "tainted":
			instance.Tainted = value.Bool()
		case "values":
			values = value
		case "sensitive_values":
			instance.sensitive = value.Raw
		default:
			h.setField(field, value)
		}
	}
	r, err := x.findOrAddResource(&h, node)
	if err != nil {
		return err
	}
	if deposed != "" {
		instance.attributes = values.Raw
		return x.addDeposed(r, instance, key, deposed)
	}
	if !values.IsObject() {
		return x.doc.Errorf(node, `an instance of %s has no "values" object`, r.Module.Qualify(r.Addr.String()))
	}
	instance.attributes = values.Raw
	if len(r.instances) == 0 {
		r.Provider = parseShownProvider(provider)
		if r.Provider.Type == "terraform" {
			x.warn("%s does not record the types inside terraform_data and terraform_remote_state, "+
				"so their lists and sets are read as tuples, and their maps as objects", x.doc.Name)
		}
	}
	return x.addInstance(r, instance, key)
}
