package fastcty

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"io"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value"
)

// DecodeJSON returns the result of jsondecode, in one pass, whereas go-cty decodes each part again at every level above it.
// It returns false for text that is not JSON, and for input that go-cty treats specially, such as a duplicate key.
func DecodeJSON(text string) (cty.Value, bool) {
	decoder := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowInvalidUTF8(true))
	decoded, ok := decodeValue(decoder)
	_, err := decoder.ReadToken()
	return decoded, ok && errors.Is(err, io.EOF)
}

func decodeValue(decoder *jsontext.Decoder) (cty.Value, bool) {
	token, err := decoder.ReadToken()
	if err != nil {
		return cty.NilVal, false
	}
	switch token.Kind() {
	case jsontext.KindString:
		return cty.StringVal(token.String()), true
	case jsontext.KindTrue, jsontext.KindFalse:
		return cty.BoolVal(token.Bool()), true
	case jsontext.KindNumber:
		number, err := cty.ParseNumberVal(token.String())
		return number, err == nil
	case jsontext.KindBeginArray:
		return decodeArray(decoder)
	case jsontext.KindBeginObject:
		return decodeObject(decoder)
	default:
		return cty.NullVal(cty.DynamicPseudoType), true
	}
}

func decodeArray(decoder *jsontext.Decoder) (cty.Value, bool) {
	var elements []cty.Value
	for decoder.PeekKind() != jsontext.KindEndArray {
		element, ok := decodeValue(decoder)
		if !ok {
			return cty.NilVal, false
		}
		elements = append(elements, element)
	}
	_, err := decoder.ReadToken()
	return cty.TupleVal(elements), err == nil
}

func decodeObject(decoder *jsontext.Decoder) (cty.Value, bool) {
	attributes := map[string]cty.Value{}
	for {
		token, err := decoder.ReadToken()
		if err != nil {
			return cty.NilVal, false
		}
		if token.Kind() == jsontext.KindEndObject {
			return cty.ObjectVal(attributes), true
		}
		name := token.String()
		attribute, ok := decodeValue(decoder)
		if !ok || name != cty.NormalizeString(name) {
			return cty.NilVal, false
		}
		attributes[name] = attribute
	}
}

// EncodeJSON returns the result of jsonencode for a wholly known value without marks.
// It returns false for an infinity, a capsule and a string that is not UTF-8.
func EncodeJSON(v cty.Value) (string, bool) {
	var text bytes.Buffer
	// The keys of a cty value are distinct, so the encoder need not track them.
	encoder := jsontext.NewEncoder(&text, jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true), jsontext.AllowDuplicateNames(true))
	err := encodeValue(encoder, v)
	return strings.TrimSuffix(text.String(), "\n"), err == nil
}

func encodeValue(encoder *jsontext.Encoder, v cty.Value) error {
	begin, end := jsontext.BeginArray, jsontext.EndArray
	switch ty := v.Type(); {
	case v.IsNull():
		return encoder.WriteToken(jsontext.Null)
	case ty == cty.String:
		return encoder.WriteToken(jsontext.String(v.AsString()))
	case ty == cty.Bool:
		return encoder.WriteToken(jsontext.Bool(v.True()))
	case ty == cty.Number:
		return encoder.WriteValue(jsontext.Value(NumberText(v)))
	case !v.CanIterateElements():
		return errors.ErrUnsupported
	case value.IsMapping(ty):
		begin, end = jsontext.BeginObject, jsontext.EndObject
	}
	if err := encoder.WriteToken(begin); err != nil {
		return err
	}
	for key, child := range value.Children(v) {
		if key.IsName() {
			if err := encoder.WriteToken(jsontext.String(key.Name())); err != nil {
				return err
			}
		}
		if err := encodeValue(encoder, child); err != nil {
			return err
		}
	}
	return encoder.WriteToken(end)
}
