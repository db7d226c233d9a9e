package redact

import (
	"maps"
	"reflect"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

// IsSecret reports whether v itself is sensitive or ephemeral. It does not look at the parts of v.
func IsSecret(v cty.Value) bool { return v.IsMarked() }

// SelectMark returns the mark that describes a secret: Sensitive if v has it, and otherwise Ephemeral.
func SelectMark(v cty.Value) value.Mark {
	if v.HasMark(value.Sensitive) {
		return value.Sensitive
	}
	return value.Ephemeral
}

// Nullify replaces each secret part of v by null, so that a comparison reveals nothing about it.
func Nullify(v cty.Value) cty.Value {
	switch {
	case IsSecret(v):
		return cty.NullVal(v.Type())
	case !v.ContainsMarked():
		return v
	default:
		return value.MapChildren(v, func(_ value.Key, child cty.Value) cty.Value { return Nullify(child) })
	}
}

// TruncateOriginPath returns the part of the path of a redacted origin that may be printed: the name of the attribute if the origin
// is in a resource instance, and otherwise nothing, because the keys of a secret input are secret too.
func TruncateOriginPath(origin provenance.Cause) value.Path {
	inputKinds := []provenance.SourceKind{provenance.Flag, provenance.Environment, provenance.VariableFile, provenance.Default, provenance.Override}
	// In a real plan, a resource instance has the range of its declaration, and the value of a variable has none.
	isRecordedVariable := origin.SourceKind == provenance.Plan && origin.Range == nil
	if len(origin.Path) == 0 || slices.Contains(inputKinds, origin.SourceKind) || isRecordedVariable {
		return nil
	}
	return origin.Path[:1]
}

// Type returns the type of v with a placeholder for each object or tuple type of a secret part, whose attribute names or length
// may be secret. isSecretType, if non-nil, identifies further object types that were derived from a secret.
// The result is only for display: a placeholder is a capsule type named "object" or "tuple".
func Type(v cty.Value, isSecretType func(object cty.Type) bool) cty.Type {
	ty := v.Type()
	switch {
	case !isStructural(ty):
		return ty
	case !v.ContainsMarked():
		return replaceSecretTypes(ty, isSecretType)
	case IsSecret(v) || ty.IsCollectionType() && containsSecretStructure(v):
		return newPlaceholderType(ty)
	case ty.IsObjectType():
		attributes := map[string]cty.Type{}
		for key, child := range value.Children(v) {
			attributes[key.Name()] = Type(child, isSecretType)
		}
		return cty.Object(attributes)
	case ty.IsTupleType():
		var elements []cty.Type
		for _, child := range value.Children(v) {
			elements = append(elements, Type(child, isSecretType))
		}
		return cty.Tuple(elements)
	default:
		return replaceSecretTypes(ty, isSecretType)
	}
}

func replaceSecretTypes(ty cty.Type, isSecretType func(object cty.Type) bool) cty.Type {
	switch {
	case isSecretType == nil:
		return ty
	case ty.IsCollectionType():
		return replaceElementType(ty, replaceSecretTypes(ty.ElementType(), isSecretType))
	case ty.IsTupleType():
		elements := slices.Clone(ty.TupleElementTypes())
		for index, element := range elements {
			elements[index] = replaceSecretTypes(element, isSecretType)
		}
		return cty.Tuple(elements)
	case !ty.IsObjectType():
		return ty
	case isSecretType(ty):
		return newPlaceholderType(ty)
	}
	attributes := maps.Clone(ty.AttributeTypes())
	for name, attribute := range attributes {
		attributes[name] = replaceSecretTypes(attribute, isSecretType)
	}
	return cty.Object(attributes)
}

func replaceElementType(collection, element cty.Type) cty.Type {
	switch {
	case collection.IsListType():
		return cty.List(element)
	case collection.IsSetType():
		return cty.Set(element)
	default:
		return cty.Map(element)
	}
}

// isStructural reports whether ty is an object or tuple type, or a possibly nested collection of one.
func isStructural(ty cty.Type) bool {
	for ty.IsCollectionType() {
		ty = ty.ElementType()
	}
	return ty.IsObjectType() || ty.IsTupleType()
}

func containsSecretStructure(v cty.Value) bool {
	for _, part := range cty.DeepValues(v) {
		if IsSecret(part) && isStructural(part.Type()) {
			return true
		}
	}
	return false
}

// newPlaceholderType keeps the enclosing collection types of a structural type, and only the kind of the object or tuple.
func newPlaceholderType(ty cty.Type) cty.Type {
	if ty.IsCollectionType() {
		return replaceElementType(ty, newPlaceholderType(ty.ElementType()))
	}
	return cty.Capsule(ty.FriendlyName(), reflect.TypeFor[struct{}]())
}
