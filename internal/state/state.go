// Package state reads states and plans. It indexes the raw text, and decodes an instance only on demand, with the types of a
// schema or with inferred ones. It does not depend on configurations, and never writes. Everything it returns is immutable and
// safe for concurrent use.
package state

import (
	"slices"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/jsondoc"
)

// State is a snapshot of resources and root outputs. A nil *State is empty.
type State struct {
	// WrittenBy is the version of Terraform or OpenTofu that the file names.
	WrittenBy string
	// Warnings describes irregularities that did not prevent reading the file.
	Warnings []string

	doc     *jsondoc.Document
	outputs gjson.Result
	// builtOutputs replaces outputs in a state from Build.
	builtOutputs  map[string]cty.Value
	resources     []*Resource
	byAddress     map[resourceKey]*Resource
	samples       map[addr.Resource]*Instance // Name is empty.
	instanceCount int
}

// Resource holds the instances of one resource in one module instance.
type Resource struct {
	Module   addr.Module
	Addr     addr.Resource
	Provider addr.Provider

	instances []*Instance // Sorted by key.
	// Deposed holds the deposed objects of all instances.
	Deposed []Deposed
}

// Resource returns a resource, or nil if the state lacks it.
func (s *State) Resource(module addr.Module, r addr.Resource) *Resource {
	if s == nil {
		return nil
	}
	return s.byAddress[newResourceKey(module, r)]
}

// IsBlank reports whether the state was read from input that holds nothing but white space.
func (s *State) IsBlank() bool { return s != nil && s.doc != nil && s.doc.Kind == jsondoc.Blank }

// Resources returns every resource, in the order of the file.
func (s *State) Resources() []*Resource {
	if s == nil {
		return nil
	}
	return s.resources
}

// InstanceCount counts the instances of resources and data sources, without deposed objects.
func (s *State) InstanceCount() int {
	if s == nil {
		return 0
	}
	return s.instanceCount
}

// Sample returns some instance of a type, or nil if there is none.
func (s *State) Sample(mode addr.ResourceMode, typeName string) *Instance {
	if s == nil {
		return nil
	}
	return s.samples[addr.Resource{Mode: mode, Type: typeName}]
}

// Outputs returns the root outputs as terraform_remote_state gives them: an object without sensitivity marks.
func (s *State) Outputs() (cty.Value, error) {
	if s == nil || !s.outputs.IsObject() {
		return cty.EmptyObjectVal, nil
	}
	outputs := make(map[string]cty.Value)
	for name, output := range s.outputs.All() {
		ty, typed := cty.DynamicPseudoType, output.IsObject()
		// Before 1.2, terraform show -json omitted the type.
		if node := output.Get("type"); node.Exists() {
			ty, typed = jsondoc.ParseType(node)
		}
		if !typed {
			return cty.NilVal, s.doc.Errorf(output, "the output %q is malformed", name.Str)
		}
		outputs[name.Str] = decoder{}.decodeTyped(output.Get("value"), ty, nil)
	}
	return cty.ObjectVal(outputs), nil
}

// Keys returns the keys of the instances in order. Deposed objects are not instances.
func (r *Resource) Keys() []addr.Key {
	if r == nil {
		return nil
	}
	keys := make([]addr.Key, len(r.instances))
	for i, instance := range r.instances {
		keys[i] = instance.key
	}
	return keys
}

// Instance returns an instance, or nil if the state lacks it.
func (r *Resource) Instance(key addr.Key) *Instance {
	if r == nil {
		return nil
	}
	i, found := slices.BinarySearchFunc(r.instances, key, func(instance *Instance, key addr.Key) int {
		return instance.key.Compare(key)
	})
	if !found {
		return nil
	}
	return r.instances[i]
}
