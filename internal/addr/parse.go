package addr

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// ParseInstance reads the address of a module instance or resource instance,
// such as module.net["a"].aws_vpc.main[0]. The empty string is the root module.
func ParseInstance(text string) (Instance, error) {
	if text == "" {
		return Instance{}, nil
	}
	traversal, err := parseTraversal(text)
	if err != nil {
		return Instance{}, err
	}
	instance, err := InstanceOf(traversal)
	if err != nil {
		return Instance{}, fmt.Errorf("%s is not the address of a module or resource: %w", text, err)
	}
	return instance, nil
}

// InstanceOf is ParseInstance for an address written in a configuration.
func InstanceOf(traversal hcl.Traversal) (Instance, error) {
	module, rest, err := splitModule(traversal)
	if err != nil || len(rest) == 0 {
		return Instance{Module: module}, err
	}
	ref, err := RefOf(rest)
	if err != nil {
		return Instance{}, err
	}
	if ref.Kind != ResourceRef {
		return Instance{}, fmt.Errorf("%s is a value", ref.Subject)
	}
	key, rest := cutKey(ref.Rest)
	if len(rest) > 0 {
		return Instance{}, errors.New("it goes on into an attribute")
	}
	return Instance{Module: module, Resource: ref.Resource, Key: key}, nil
}

// maxAddressLength bounds the input of the recursive parser.
const maxAddressLength = 16 << 10

func parseTraversal(text string) (hcl.Traversal, error) {
	if len(text) > maxAddressLength {
		return nil, errors.New("the address is too long")
	}
	traversal, diags := hclsyntax.ParseTraversalPartial([]byte(text), "", hcl.InitialPos)
	if diags.HasErrors() {
		return nil, fmt.Errorf(`%s is not an address: write names joined by dots, with keys as [0] or ["name"]`, text)
	}
	return traversal, nil
}

// splitModule takes the leading module.NAME[KEY] steps off a traversal.
func splitModule(traversal hcl.Traversal) (Module, hcl.Traversal, error) {
	var module Module
	for nameAt(traversal, 0) == "module" {
		name := nameAt(traversal, 1)
		if name == "" {
			return nil, nil, errors.New(`"module" must be followed by the name of a module call`)
		}
		var key Key
		key, traversal = cutKey(traversal[2:])
		module = module.Child(name, key)
	}
	return module, traversal, nil
}

func cutKey(traversal hcl.Traversal) (Key, hcl.Traversal) {
	if len(traversal) > 0 {
		if index, ok := traversal[0].(hcl.TraverseIndex); ok {
			if key, ok := KeyOf(index.Key); ok {
				return key, traversal[1:]
			}
		}
	}
	return Key{}, traversal
}

// nameAt returns the name at position i, or "" if there is an index or nothing.
func nameAt(traversal hcl.Traversal, i int) string {
	if i < len(traversal) {
		switch step := traversal[i].(type) {
		case hcl.TraverseRoot:
			return step.Name
		case hcl.TraverseAttr:
			return step.Name
		}
	}
	return ""
}
