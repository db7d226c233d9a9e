package state

import (
	"github.com/tidwall/gjson"

	"github.com/hclconsole/hclconsole/internal/addr"
)

// indexStateFile indexes a version 4 state file.
func (x indexer) indexStateFile() error {
	if err := x.setOutputs(x.doc.Fields["outputs"]); err != nil {
		return err
	}
	return visitObjects(x.doc, x.doc.Fields["resources"], "resources", x.indexFileResource)
}

func (x indexer) indexFileResource(node gjson.Result) error {
	var h header
	var provider string
	var instances gjson.Result
	for field, value := range x.doc.Members(node) {
		switch field {
		case "provider":
			provider = value.Str
		case "instances":
			instances = value
		default:
			h.setField(field, value)
		}
	}
	r, err := x.findOrAddResource(&h, node)
	if err != nil {
		return err
	}
	if provider != "" {
		r.Provider = parseProvider(provider)
	}
	return visitObjects(x.doc, instances, "instances", func(node gjson.Result) error { return x.indexFileInstance(r, provider, node) })
}

func (x indexer) indexFileInstance(r *Resource, provider string, node gjson.Result) error {
	instance := &Instance{offset: node.Index, record: record{provider: provider}}
	var key, attributes gjson.Result
	var flat bool
	var deposed string
	for field, value := range x.doc.Members(node) {
		instance.record.setField(field, value)
		switch field {
		case "index_key":
			key = value
		case "status":
			instance.Tainted = value.Str == "tainted"
		case "deposed":
			deposed = value.Str
		case "attributes":
			attributes = value
		case "schema_version":
			instance.schemaVersion = value.Int()
		case "private":
			instance.private = value.Str
		case "attributes_flat":
			flat = value.IsObject()
		case "sensitive_attributes":
			instance.sensitive = value.Raw
		case "provider":
			// OpenTofu moves the field here when the provider has for_each.
			if r.Provider == (addr.Provider{}) {
				r.Provider = parseProvider(value.Str)
			}
		}
	}
	switch {
	case deposed != "":
		instance.attributes = attributes.Raw
		return x.addDeposed(r, instance, key, deposed)
	case attributes.IsObject():
		instance.attributes = attributes.Raw
	case flat:
		instance.form = flatForm
		x.warn("%s has instances that cannot be read: %s", x.doc.Name, flatCause)
	default:
		return x.doc.Errorf(node, `an instance of %s has no "attributes" object`, r.Module.Qualify(r.Addr.String()))
	}
	return x.addInstance(r, instance, key)
}
