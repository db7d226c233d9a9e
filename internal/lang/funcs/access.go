package funcs

import (
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/hclconsole/hclconsole/internal/lang/release"
	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

// CallFastPath evaluates a call of element, lookup, length, contains or index without walking the collection, which go-cty does on
// every call. It returns exactly the function's result, or false. args need not be converted to the parameters' types first.
func (t *Table) CallFastPath(name string, args []cty.Value) (cty.Value, bool) {
	if len(args) == 0 || !args[0].IsKnown() || args[0].IsNull() || name != bareName(name) && !t.options.Release.HasFunction(name) {
		return cty.NilVal, false
	}
	var compute func(collection cty.Value, rest []cty.Value) (cty.Value, bool)
	switch bareName(name) {
	case "contains", "index":
		return t.fastSearch(bareName(name), args)
	case "element":
		compute = fastElement
	case "length":
		compute = t.fastLength
	case "lookup":
		compute = fastLookup
	default:
		return cty.NilVal, false
	}
	// All three propagate the marks of the collection itself, and no deeper ones.
	collection, marks := args[0].Unmark()
	result, ok := compute(collection, args[1:])
	if !ok {
		return cty.NilVal, false
	}
	return result.WithMarks(marks), true
}

func isPlain(v cty.Value, ty cty.Type) bool {
	return v.Type().Equals(ty) && v.IsKnown() && !v.IsNull() && !v.IsMarked()
}

func fastElement(list cty.Value, rest []cty.Value) (cty.Value, bool) {
	indexable := value.IsIndexed(list.Type())
	if !indexable || len(rest) != 1 || !isPlain(rest[0], cty.Number) || list.LengthInt() == 0 {
		return cty.NilVal, false
	}
	index, err := readInt(rest, 0)
	if err != nil || index < 0 {
		return cty.NilVal, false
	}
	return list.Index(cty.NumberIntVal(int64(index % list.LengthInt()))), true
}

func (t *Table) fastLength(v cty.Value, rest []cty.Value) (cty.Value, bool) {
	// The unknown members of a set may turn out equal.
	if len(rest) != 0 || !v.CanIterateElements() || v.Type().IsSetType() && !t.memo.IsWhollyKnown(v) {
		return cty.NilVal, false
	}
	return cty.NumberIntVal(int64(v.LengthInt())), true
}

func fastLookup(collection cty.Value, rest []cty.Value) (cty.Value, bool) {
	if !value.IsMapping(collection.Type()) || len(rest) == 0 || len(rest) > 2 || !isPlain(rest[0], cty.String) {
		return cty.NilVal, false
	}
	args := append([]cty.Value{collection}, rest...)
	ty, err := lookupType(args)
	if err != nil {
		return cty.NilVal, false
	}
	result, err := lookup(args, ty)
	return result, err == nil
}

func elementFunction(t *Table) function.Function {
	inLists, inTuples := t.has(release.NegativeElementInLists), t.has(release.NegativeElementInTuples)
	if inLists && inTuples {
		return stdlib.ElementFunc
	}
	return wrapFunction(stdlib.ElementFunc, func(args []cty.Value) (cty.Value, error) {
		list := args[0]
		index, _ := args[1].Unmark()
		rejected := list.Type().IsListType() && !inLists || list.Type().IsTupleType() && !inTuples
		if rejected && isPlain(index, cty.Number) && index.AsBigFloat().Sign() < 0 {
			return cty.NilVal, errors.New("the index must not be negative")
		}
		return fastcty.Call(stdlib.ElementFunc, args, nil)
	})
}

func lengthFunction(*Table) function.Function {
	val := permissiveParam("value", cty.DynamicPseudoType)
	val.AllowNull = false
	s := newSpec(cty.Number, length, val)
	s.Type = func(args []cty.Value) (cty.Type, error) {
		ty := args[0].Type()
		if ty != cty.String && ty != cty.DynamicPseudoType && !value.IsSequence(ty) && !value.IsMapping(ty) {
			return cty.NilType, errors.New("only strings, collections, tuples and objects have a length, not " + ty.FriendlyName())
		}
		return cty.Number, nil
	}
	return function.New(s)
}

func length(args []cty.Value) (cty.Value, error) {
	switch v := args[0]; {
	case v.Type() == cty.String:
		return stdlib.Strlen(v)
	case v.Type() == cty.DynamicPseudoType:
		return cty.UnknownVal(cty.Number).WithSameMarks(v), nil
	case v.Type().IsObjectType():
		return cty.NumberIntVal(int64(len(v.Type().AttributeTypes()))).WithSameMarks(v), nil
	default:
		return v.Length(), nil
	}
}

func lookupFunction(*Table) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{
			{Name: "inputMap", Type: cty.DynamicPseudoType, AllowMarked: true, AllowUnknown: true},
			{Name: "key", Type: cty.String, AllowMarked: true, AllowUnknown: true},
		},
		VarParam: new(permissiveParam("default", cty.DynamicPseudoType)),
		Type:     lookupType,
		Impl:     lookup,
	})
}

func lookupType(args []cty.Value) (cty.Type, error) {
	ty, hasDefault := args[0].Type(), len(args) == 3
	key, _ := args[1].Unmark()
	switch {
	case len(args) > 3:
		return cty.NilType, errors.New("it takes a map, a key and at most one default")
	case ty.IsMapType():
		if hasDefault {
			if _, err := fastcty.Convert(args[2], ty.ElementType()); limit.FindError(err) != nil {
				return cty.NilType, err
			} else if err != nil {
				return cty.NilType, function.NewArgErrorf(2, "the default must have the type of the map's values, %s", ty.ElementType().FriendlyName())
			}
		}
		return ty.ElementType(), nil
	case !ty.IsObjectType():
		return cty.NilType, function.NewArgErrorf(0, "a map or an object is required, not %s", ty.FriendlyName())
	case !key.IsKnown():
		return cty.DynamicPseudoType, nil
	case ty.HasAttribute(key.AsString()):
		return ty.AttributeType(key.AsString()), nil
	case hasDefault:
		return args[2].Type(), nil
	}
	return cty.NilType, function.NewArgErrorf(0, "the object has no attribute %s, and there is no default", quoteOrRedact(args[1]))
}

func lookup(args []cty.Value, ty cty.Type) (cty.Value, error) {
	collection, collectionMarks := args[0].Unmark()
	key, keyMarks := args[1].Unmark()
	var result cty.Value
	switch {
	case !collection.IsKnown() || !key.IsKnown():
		result = cty.UnknownVal(ty)
	case collection.Type().IsObjectType() && collection.Type().HasAttribute(key.AsString()):
		result = collection.GetAttr(key.AsString())
	case collection.Type().IsMapType() && collection.HasIndex(key).True():
		result = collection.Index(key)
	case len(args) == 3:
		fallback, err := fastcty.Convert(args[2], ty)
		if err != nil {
			return cty.NilVal, err
		}
		result = fallback
	default:
		return cty.NilVal, errors.New("the map has no key " + quoteOrRedact(args[1]) + ", and there is no default")
	}
	return result.WithMarks(collectionMarks, keyMarks), nil
}

func indexFunction(*Table) function.Function {
	return function.New(newSpec(cty.Number, index, param("list", cty.DynamicPseudoType), param("value", cty.DynamicPseudoType)))
}

func index(args []cty.Value) (cty.Value, error) {
	list := args[0]
	if !value.IsIndexed(list.Type()) {
		return cty.NilVal, errors.New("only a list or a tuple has positions, not " + list.Type().FriendlyName())
	}
	for position, element := range list.Elements() {
		switch equal := element.Equals(args[1]); {
		case !equal.IsKnown():
			return cty.UnknownVal(cty.Number), nil
		case equal.True():
			return position, nil
		}
	}
	return cty.NilVal, errors.New("no element equals the value")
}

func oneFunction(*Table) function.Function {
	return function.New(&function.Spec{
		Params: []function.Parameter{param("list", cty.DynamicPseudoType)},
		Type: func(args []cty.Value) (cty.Type, error) {
			switch ty := args[0].Type(); {
			case ty.IsListType() || ty.IsSetType():
				return ty.ElementType(), nil
			case ty.IsTupleType() && ty.Length() == 0:
				return cty.DynamicPseudoType, nil
			case ty.IsTupleType() && ty.Length() == 1:
				return ty.TupleElementType(0), nil
			}
			return cty.NilType, newNotOneError()
		},
		Impl: func(args []cty.Value, ty cty.Type) (cty.Value, error) {
			switch list := args[0]; {
			case !list.Length().IsKnown():
				return cty.UnknownVal(ty), nil
			case list.LengthInt() == 0:
				return cty.NullVal(ty), nil
			case list.LengthInt() == 1:
				return list.AsValueSlice()[0], nil
			}
			return cty.NilVal, newNotOneError()
		},
	})
}

func newNotOneError() error {
	return function.NewArgErrorf(0, "a list, set or tuple of at most one element is required")
}
