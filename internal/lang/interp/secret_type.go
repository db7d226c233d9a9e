package interp

import (
	"maps"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// A conversion gives all elements of a collection, or both results of a conditional, one type. The attribute names of a sensitive object then
// appear in the type of a null or of an empty list, which has no mark. The Machine records such types, so that they can be redacted.

// NoteSecretTypes remembers the object types under the marks in v, which is about to share its type with other values.
func (m *Machine) NoteSecretTypes(v cty.Value) {
	if m.options.Reveal || v.Type().IsPrimitiveType() || !m.summaries.ContainsMarked(v) {
		return
	}
	if v.IsMarked() {
		m.noteTypes(v.Type())
		return
	}
	m.summaries.Memoize(secretTypesKey{m}, []cty.Value{v}, func() (cty.Value, bool) {
		for _, part := range value.Children(v) {
			m.NoteSecretTypes(part)
		}
		return cty.True, true
	})
}

type secretTypesKey struct{ by *Machine }

func (m *Machine) noteTypes(ty cty.Type) {
	switch {
	case ty.IsCollectionType():
		m.noteTypes(ty.ElementType())
	case ty.IsTupleType():
		for _, element := range ty.TupleElementTypes() {
			m.noteTypes(element)
		}
	case ty.IsObjectType() && len(ty.AttributeTypes()) > 0:
		if m.secretTypes == nil {
			m.secretTypes = map[string]bool{}
		}
		m.secretTypes[attributeNames(ty)] = true
		for _, attribute := range ty.AttributeTypes() {
			m.noteTypes(attribute)
		}
	}
}

func attributeNames(object cty.Type) string {
	return strings.Join(slices.Sorted(maps.Keys(object.AttributeTypes())), "\x00")
}

// IsSecretType reports whether an object type has the attribute names of a secret that shared its type.
func (m *Machine) IsSecretType(object cty.Type) bool {
	return len(m.secretTypes) > 0 && m.secretTypes[attributeNames(object)]
}

// unifies reports whether a function may give one argument or element the type of another.
func unifies(name string) bool {
	switch name {
	case "tolist", "toset", "tomap", "convert", "concat", "chunklist", "coalesce":
		return true
	}
	return false
}

// noteUntakenTypes records the secret types of a conditional's untaken result, if they changed the type of the other result.
func (m *Machine) noteUntakenTypes(untaken, other, result cty.Value) {
	if ty := result.Type(); !ty.IsPrimitiveType() && !ctymem.SameType(ty, other.Type()) {
		m.NoteSecretTypes(untaken)
	}
}
