package addr

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"
)

// Kind is the category of object that a reference names.
type Kind uint8

// The kinds of reference. OutputRef exists only in the console.
const (
	VariableRef Kind = iota
	LocalRef
	OutputRef
	ModuleRef
	ResourceRef
	CountRef
	EachRef
	PathRef
	TerraformRef
	SelfRef
)

// Subject is the object that a reference names within one module. Subjects are comparable.
type Subject struct {
	Kind Kind
	// Name follows the kind's prefix. It is empty for a resource and for self.
	Name     string
	Resource Resource
}

func (k Kind) prefix() string {
	return [...]string{"var", "local", "output", "module", "", "count", "each", "path", "terraform", "self"}[k]
}

func (s Subject) String() string {
	switch s.Kind {
	case ResourceRef:
		return s.Resource.String()
	case SelfRef:
		return s.Kind.prefix()
	default:
		return s.Kind.prefix() + "." + s.Name
	}
}

// Ref is a subject and the keys and attributes that follow it.
type Ref struct {
	Subject
	Rest hcl.Traversal
}

// RefOf splits a traversal into its subject and the rest.
func RefOf(traversal hcl.Traversal) (Ref, error) {
	root := nameAt(traversal, 0)
	switch root {
	case "":
		return Ref{}, errors.New("a reference starts with a name")
	case "self":
		return Ref{Subject{Kind: SelfRef}, traversal[1:]}, nil
	case "data":
		return resourceRef(Data, traversal[1:], "data.TYPE.NAME")
	case "ephemeral":
		return resourceRef(Ephemeral, traversal[1:], "ephemeral.TYPE.NAME")
	case "resource":
		return resourceRef(Managed, traversal[1:], "resource.TYPE.NAME")
	case "tofu":
		return namedRef(TerraformRef, traversal)
	}
	for kind := range SelfRef {
		if kind.prefix() == root {
			return namedRef(kind, traversal)
		}
	}
	if nameAt(traversal, 1) == "" {
		return Ref{}, fmt.Errorf("%s alone names nothing: a resource is written TYPE.NAME, and a string needs quotes", root)
	}
	return resourceRef(Managed, traversal, "TYPE.NAME")
}

func namedRef(kind Kind, traversal hcl.Traversal) (Ref, error) {
	name := nameAt(traversal, 1)
	if name == "" {
		return Ref{}, fmt.Errorf("%[1]s cannot be used whole or with an index: write %[1]s.NAME", nameAt(traversal, 0))
	}
	return Ref{Subject{Kind: kind, Name: name}, traversal[2:]}, nil
}

func resourceRef(mode ResourceMode, traversal hcl.Traversal, form string) (Ref, error) {
	resource := Resource{mode, nameAt(traversal, 0), nameAt(traversal, 1)}
	if resource.Type == "" || resource.Name == "" {
		return Ref{}, fmt.Errorf("the reference is incomplete: write %s", form)
	}
	return Ref{Subject{Kind: ResourceRef, Resource: resource}, traversal[2:]}, nil
}

// Attribute returns the attribute that follows the subject and its instance key, if any.
func (r Ref) Attribute() string {
	_, rest := cutKey(r.Rest)
	return nameAt(rest, 0)
}
