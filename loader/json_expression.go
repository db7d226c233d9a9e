package loader

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
)

func (r *jsonReader) readExpression(value hcl.Expression, mode stringMode) hclsyntax.Expression {
	switch r.peekKind(value) {
	case '{':
		return r.readObject(value, mode)
	case '[':
		tuple := &hclsyntax.TupleConsExpr{SrcRange: value.Range(), OpenRange: value.StartRange()}
		for _, element := range r.listElements(value) {
			tuple.Exprs = append(tuple.Exprs, r.readExpression(element, mode))
		}
		return tuple
	case '"':
		expr, diags := r.readString(value, mode)
		r.diags = append(r.diags, diags...)
		return expr
	}
	literal, _ := value.Value(nil) // Numbers, booleans and null cannot fail.
	return &hclsyntax.LiteralValueExpr{Val: literal, SrcRange: value.Range()}
}

func (r *jsonReader) readObject(value hcl.Expression, mode stringMode) hclsyntax.Expression {
	object := &hclsyntax.ObjectConsExpr{SrcRange: value.Range(), OpenRange: value.StartRange()}
	seen := map[string]bool{}
	for _, p := range r.listProperties(value) {
		if seen[p.name] && p.name != "//" {
			r.diags = append(r.diags, newError(p.key.Range(), code.DuplicateObjectAttribute, "The object has this key twice."))
		}
		seen[p.name] = true
		inner := mode
		if mode == asRequirement && p.name == "configuration_aliases" {
			inner = asCode
		}
		reported := len(r.diags)
		item := hclsyntax.ObjectConsItem{KeyExpr: r.readExpression(p.key, mode), ValueExpr: r.readExpression(p.value, inner)}
		if p.name == "//" && len(r.diags) > reported {
			// If the object turns out to be a block, this is a comment and may hold anything.
			r.diags = r.diags[:reported]
			item.ValueExpr = r.readExpression(p.value, asLiteral)
		}
		item.KeyExpr = &hclsyntax.ObjectConsKeyExpr{Wrapped: item.KeyExpr}
		object.Items = append(object.Items, item)
	}
	return object
}

func (r *jsonReader) readString(value hcl.Expression, mode stringMode) (hclsyntax.Expression, hcl.Diagnostics) {
	at, text := value.Range(), decodeJSONString(value)
	isTemplate := strings.Contains(text, "${") || strings.Contains(text, "%{")
	if mode != asCode && (mode != asTemplate || !isTemplate) || text == "*" {
		literal := &hclsyntax.LiteralValueExpr{Val: cty.StringVal(text), SrcRange: at}
		return &hclsyntax.TemplateExpr{Parts: []hclsyntax.Expression{literal}, SrcRange: at}, nil
	}
	s := unescape(at.SliceBytes(r.src))
	parse := syntax.ParseTemplateAt
	if mode == asCode {
		parse = syntax.ParseExpressionAt
	}
	start := syntax.Advance(at.Start, []byte(`"`))
	expr, diags := parse(s.text, at.Filename, start)
	if len(s.escapes) > 0 {
		s.relocate(expr, diags, start)
	}
	switch whole := expr.(type) {
	case *hclsyntax.TemplateExpr:
		whole.SrcRange = at
	case *hclsyntax.TemplateWrapExpr:
		whole.SrcRange = at
	}
	return expr, diags
}

// unescapedString is the content of a JSON string, with the mapping of its offsets to the source.
type unescapedString struct {
	text []byte
	// escapes holds the end offset of each escape sequence, in text and in the source.
	escapes []escapeEnd
}

type escapeEnd struct{ inText, inSource int }

// mapOffset converts an offset in text to the offset from the start of the string's content in the source.
func (s unescapedString) mapOffset(offset int) int {
	i, _ := slices.BinarySearchFunc(s.escapes, offset+1, func(e escapeEnd, target int) int { return e.inText - target })
	if i == 0 {
		return offset
	}
	return s.escapes[i-1].inSource + offset - s.escapes[i-1].inText
}

// unescape decodes a JSON string with its quotes, and tolerates invalid escape sequences.
func unescape(quoted []byte) unescapedString {
	raw := bytes.TrimSuffix(quoted[1:], []byte(`"`))
	var s unescapedString
	for i := 0; ; {
		plain := bytes.IndexByte(raw[i:], '\\')
		if plain < 0 {
			s.text = append(s.text, raw[i:]...)
			return s
		}
		text, size := readEscape(raw[i+plain:])
		s.text = append(append(s.text, raw[i:i+plain]...), text...)
		i += plain + size
		s.escapes = append(s.escapes, escapeEnd{len(s.text), i})
	}
}

// readEscape decodes the escape sequence at the start of raw: a short escape, a \u escape or a surrogate pair.
func readEscape(raw []byte) (text []byte, size int) {
	text, size = raw[:1], 1
	for _, length := range []int{2, 6, 12} {
		var decoded string
		quoted := slices.Concat([]byte(`"`), raw[:min(length, len(raw))], []byte(`"`))
		if length > len(raw) || json.Unmarshal(quoted, &decoded, jsontext.AllowInvalidUTF8(true)) != nil || utf8.RuneCountInString(decoded) != 1 {
			continue
		}
		text, size = []byte(decoded), length
		if decoded != string(utf8.RuneError) {
			break
		}
	}
	return text, size
}

// relocate moves the ranges in a freshly parsed tree from the unescaped text to the file.
func (s unescapedString) relocate(expr hclsyntax.Expression, diags hcl.Diagnostics, start hcl.Pos) {
	move := func(pos *hcl.Pos) {
		distance := s.mapOffset(min(max(pos.Byte-start.Byte, 0), len(s.text)))
		*pos = hcl.Pos{Line: start.Line, Column: start.Column + distance, Byte: start.Byte + distance}
	}
	visitPositions(reflect.ValueOf(expr), map[uintptr]bool{}, move)
	for _, diagnostic := range diags {
		move(&diagnostic.Subject.Start)
		move(&diagnostic.Subject.End)
	}
}

// visitPositions visits every position in a syntax tree once. It uses reflection, since hcl has some twenty node types with
// several ranges each, and no accessor for all of them.
func visitPositions(v reflect.Value, seen map[uintptr]bool, visit func(*hcl.Pos)) {
	switch v.Kind() {
	case reflect.Pointer:
		if _, isNode := v.Interface().(hclsyntax.Node); isNode && !v.IsNil() && !seen[v.Pointer()] {
			seen[v.Pointer()] = true
			visitPositions(v.Elem(), seen, visit)
		}
	case reflect.Interface:
		if v.Elem().Kind() != reflect.Struct {
			visitPositions(v.Elem(), seen, visit)
			return
		}
		// The steps of a traversal are held by value.
		step := reflect.New(v.Elem().Type()).Elem()
		step.Set(v.Elem())
		visitPositions(step, seen, visit)
		v.Set(step)
	case reflect.Slice:
		for i := range v.Len() {
			visitPositions(v.Index(i), seen, visit)
		}
	case reflect.Struct:
		if pos, ok := v.Addr().Interface().(*hcl.Pos); ok {
			visit(pos)
			return
		}
		for _, field := range v.Fields() {
			if field.CanSet() {
				visitPositions(field, seen, visit)
			}
		}
	}
}
