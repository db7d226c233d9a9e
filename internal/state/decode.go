package state

import (
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/jsondoc"
	"github.com/hclconsole/hclconsole/internal/schema"
)

// decoder converts validated JSON to values. It cannot fail: a value that does not conform to the expected type gets an
// inferred one. The parameter unknown of its methods selects the unknown parts.
type decoder struct {
	// isWrapped is true if dynamic values are written {"value": ..., "type": ...}.
	isWrapped bool
}

// decodeResource decodes the attributes of an instance. block may be nil.
func (d decoder) decodeResource(node gjson.Result, block *schema.Block, unknown *pathTrie) cty.Value {
	var types map[string]cty.Type
	if block != nil {
		types = block.Type().AttributeTypes()
	}
	return d.decodeObject(node, types, unknown, d.inferAttribute)
}

// valueReader reads one member of an array or object.
type valueReader func(node gjson.Result, unknown *pathTrie) cty.Value

func (d decoder) newTypedReader(ty cty.Type) valueReader {
	return func(node gjson.Result, unknown *pathTrie) cty.Value { return d.decodeTyped(node, ty, unknown) }
}

func (d decoder) decodeTyped(node gjson.Result, ty cty.Type, unknown *pathTrie) cty.Value {
	switch {
	case unknown.isWhole():
		return cty.UnknownVal(ty)
	case node.Type == gjson.Null:
		return cty.NullVal(ty)
	case node.Type != gjson.JSON:
		return decodePrimitive(node)
	case ty == cty.DynamicPseudoType:
		return d.decodeDynamic(node, unknown)
	case node.IsArray():
		return d.decodeTypedArray(node, ty, unknown)
	case ty.IsObjectType():
		return d.decodeObject(node, ty.AttributeTypes(), unknown, d.infer)
	case ty.IsMapType():
		return buildMap(decodeMembers(node, unknown, d.newTypedReader(ty.ElementType())), ty.ElementType())
	default:
		return d.inferAttribute(node, unknown)
	}
}

func (d decoder) decodeTypedArray(node gjson.Result, ty cty.Type, unknown *pathTrie) cty.Value {
	switch {
	case ty.IsListType():
		return buildList(decodeElements(node, unknown, d.newTypedReader(ty.ElementType())), ty.ElementType())
	case ty.IsSetType():
		return buildSet(decodeElements(node, unknown, d.newTypedReader(ty.ElementType())), ty.ElementType())
	case ty.IsTupleType():
		if nodes := node.Array(); len(nodes) == ty.Length() {
			values := make([]cty.Value, len(nodes))
			for i, element := range nodes {
				values[i] = d.decodeTyped(element, ty.TupleElementType(i), unknown.element(i))
			}
			return cty.TupleVal(values)
		}
	}
	return d.infer(node, unknown)
}

// decodeObject returns an object with every attribute of types and of node. It decodes those that types lacks with extra.
func (d decoder) decodeObject(node gjson.Result, types map[string]cty.Type, unknown *pathTrie, extra valueReader) cty.Value {
	attrs := make(map[string]cty.Value, len(types))
	read := func(name string, member gjson.Result) {
		name = cty.NormalizeString(name)
		if ty, found := types[name]; found {
			attrs[name] = d.decodeTyped(member, ty, unknown.part(name))
		} else {
			attrs[name] = extra(member, unknown.part(name))
		}
	}
	for name, member := range node.All() {
		read(name.Str, member)
	}
	// A plan omits the unknown members of an object.
	for name := range unknown.names() {
		if _, found := attrs[name]; !found {
			read(name, gjson.Result{})
		}
	}
	for name, ty := range types {
		if _, found := attrs[name]; !found {
			attrs[name] = cty.NullVal(ty)
		}
	}
	return cty.ObjectVal(attrs)
}

// decodeDynamic decodes an array or object whose schema type is dynamic. Without a wrapper it uses the types of literals, the
// likeliest source of such a value.
func (d decoder) decodeDynamic(node gjson.Result, unknown *pathTrie) cty.Value {
	if d.isWrapped {
		if value, ty, found := unwrap(node); found {
			return d.decodeTyped(value, ty, unknown)
		}
	}
	literal := decoder{}.newTypedReader(cty.DynamicPseudoType)
	if node.IsArray() {
		return cty.TupleVal(decodeElements(node, unknown, literal))
	}
	return cty.ObjectVal(decodeMembers(node, unknown, literal))
}

// unwrap splits an object that has only a "value" and a valid "type".
func unwrap(node gjson.Result) (value gjson.Result, ty cty.Type, found bool) {
	var typeNode gjson.Result
	for name, member := range node.All() {
		switch name.Str {
		case "value":
			value = member
		case "type":
			typeNode = member
		default:
			return value, cty.NilType, false
		}
	}
	ty, found = jsondoc.ParseType(typeNode)
	return value, ty, found && value.Exists()
}

func decodePrimitive(node gjson.Result) cty.Value {
	switch node.Type {
	case gjson.String:
		return cty.StringVal(node.Str)
	case gjson.Number:
		// Even small whole numbers need the parser's precision, which decides that of a quotient.
		number, _ := cty.ParseNumberVal(node.Raw) // The document's check has passed.
		return number
	default:
		return cty.BoolVal(node.Type == gjson.True)
	}
}

func decodeElements(node gjson.Result, unknown *pathTrie, read valueReader) []cty.Value {
	var values []cty.Value
	for element := range node.Values() {
		values = append(values, read(element, unknown.element(len(values))))
	}
	return values
}

func decodeMembers(node gjson.Result, unknown *pathTrie, read valueReader) map[string]cty.Value {
	values := make(map[string]cty.Value)
	for name, member := range node.All() {
		values[cty.NormalizeString(name.Str)] = read(member, unknown.part(name.Str))
	}
	for name := range unknown.names() {
		if _, found := values[name]; !found {
			values[name] = read(gjson.Result{}, unknown.part(name))
		}
	}
	return values
}
