package state

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/jsondoc"
	"github.com/hclconsole/hclconsole/internal/limit"
)

// indexer builds a State from either form of a state.
type indexer struct {
	doc   *jsondoc.Document
	state *State
}

func newIndexer(doc *jsondoc.Document, writtenBy string) indexer {
	return indexer{doc, &State{
		WrittenBy: writtenBy,
		doc:       doc,
		byAddress: make(map[resourceKey]*Resource),
		samples:   make(map[addr.Resource]*Instance),
	}}
}

func (x indexer) warn(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(x.state.Warnings, warning) {
		x.state.Warnings = append(x.state.Warnings, warning)
	}
}

// visitObjects calls visit for each element of an array of objects, which may be absent or null. name is the array's key, for errors.
func visitObjects(doc *jsondoc.Document, array gjson.Result, name string, visit func(gjson.Result) error) error {
	if array.Type == gjson.Null {
		return nil
	}
	if !array.IsArray() {
		return doc.Errorf(array, "%q is not an array", name)
	}
	for _, element := range doc.Members(array) {
		if !element.IsObject() {
			return doc.Errorf(element, "an element of %q is not an object", name)
		}
		if err := visit(element); err != nil {
			return err
		}
	}
	return nil
}

// header holds the fields that name a resource, which states and plans share.
type header struct {
	module               gjson.Result
	mode, typeName, name string
}

func (h *header) setField(field string, value gjson.Result) {
	switch field {
	case "module", "module_address":
		h.module = value
	case "mode":
		h.mode = value.Str
	case "type":
		h.typeName = value.Str
	case "name":
		h.name = value.Str
	}
}

// isPrintable reports whether name is non-empty and has no control character, which in a message could inject a terminal escape sequence.
func isPrintable(name string) bool {
	return name != "" && !strings.ContainsFunc(name, unicode.IsControl)
}

// findWriterVersion returns the terraform_version among the top-level fields of a state or plan, or "".
func findWriterVersion(fields map[string]gjson.Result) string {
	if version := fields["terraform_version"].Str; isPrintable(version) {
		return version
	}
	return ""
}

func (h *header) parseAddress(doc *jsondoc.Document, at gjson.Result) (addr.Module, addr.Resource, error) {
	mode, known := parseMode(h.mode)
	if !known || !isPrintable(h.typeName) || !isPrintable(h.name) {
		return nil, addr.Resource{}, doc.Errorf(at, `a resource needs a "type", a "name" and a "mode" of "managed" or "data"`)
	}
	module, ok := parseModule(h.module.String())
	if !ok {
		return nil, addr.Resource{}, doc.Errorf(h.module, "this is not the address of a module instance")
	}
	return module, addr.Resource{Mode: mode, Type: h.typeName, Name: h.name}, nil
}

// findOrAddResource returns the resource that h names, and adds it to the state if it is new.
func (x indexer) findOrAddResource(h *header, at gjson.Result) (*Resource, error) {
	module, address, err := h.parseAddress(x.doc, at)
	if err != nil {
		return nil, err
	}
	key := newResourceKey(module, address)
	r := x.state.byAddress[key]
	if r == nil {
		r = &Resource{Module: module, Addr: address}
		x.state.byAddress[key] = r
		x.state.resources = append(x.state.resources, r)
	}
	return r, nil
}

func (x indexer) addInstance(r *Resource, instance *Instance, key gjson.Result) error {
	var ok bool
	instance.key, ok = parseKey(key)
	if !ok {
		return x.doc.Errorf(key, "an instance key must be a string or a whole number from 0")
	}
	if x.state.instanceCount++; x.state.instanceCount > limit.Instances {
		return fmt.Errorf("%s: %w", x.doc.Name, limit.Exceeded("instances", "it holds more than %d instances", limit.Instances))
	}
	instance.doc = x.doc
	r.instances = append(r.instances, instance)
	return nil
}

// finish sorts the instances and selects a sample of each type. If err is non-nil, it returns that instead.
func (x indexer) finish(err error) (*State, error) {
	if err != nil {
		return nil, err
	}
	for _, r := range x.state.resources {
		slices.SortStableFunc(r.instances, func(a, b *Instance) int { return a.key.Compare(b.key) })
		for i, instance := range r.instances {
			if i > 0 && instance.key == r.instances[i-1].key {
				return nil, x.doc.Errorf(instance.location(), "an instance of %s appears twice", r.Module.Qualify(r.Addr.String()))
			}
		}
		kind := addr.Resource{Mode: r.Addr.Mode, Type: r.Addr.Type}
		if x.state.samples[kind] == nil && len(r.instances) > 0 && r.instances[0].form != flatForm {
			x.state.samples[kind] = r.instances[0]
		}
	}
	return x.state, nil
}

func (x indexer) setOutputs(outputs gjson.Result) error {
	if outputs.Type != gjson.Null && !outputs.IsObject() {
		return x.doc.Errorf(outputs, `"outputs" is not an object`)
	}
	x.state.outputs = outputs
	return nil
}
