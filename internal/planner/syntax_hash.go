package planner

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/loader"
)

// syntaxHasher hashes declarations of one module. A hash covers every exported field of the syntax tree, and does not depend on
// positions, comments, layout, parentheses or descriptions, nor on whether an expression is written in place or as a local value.
type syntaxHasher struct {
	module *loader.Module
	locals map[string]syntaxHash
}

type syntaxHash [sha256.Size]byte

// hashSyntax returns the hash of a declaration or an expression of the module.
func (h *syntaxHasher) hashSyntax(syntax any) syntaxHash {
	switch expr := syntax.(type) {
	case *hclsyntax.ParenthesesExpr:
		return h.hashSyntax(expr.Expression)
	case *hclsyntax.ScopeTraversalExpr:
		if ref, err := addr.RefOf(expr.Traversal); err == nil && ref.Kind == addr.LocalRef && h.module.Locals[ref.Name] != nil {
			if len(ref.Rest) == 0 {
				return h.hashLocal(ref.Name)
			}
			syntax = []any{h.hashLocal(ref.Name), ref.Rest}
		}
	}
	digest := sha256.New()
	h.writeValue(digest, reflect.ValueOf(syntax))
	return syntaxHash(digest.Sum(nil))
}

func (h *syntaxHasher) hashLocal(name string) syntaxHash {
	hash, isCached := h.locals[name]
	if !isCached {
		// The zero entry ends a cycle.
		h.locals[name] = hash
		hash = h.hashSyntax(h.module.Locals[name].Expr)
		h.locals[name] = hash
	}
	return hash
}

func (h *syntaxHasher) writeValue(w io.Writer, v reflect.Value) {
	if !v.IsValid() || v.IsZero() {
		_, _ = io.WriteString(w, "zero;")
		return
	}
	switch typed := v.Interface().(type) {
	case hcl.Range, *hcl.Range:
		_, _ = io.WriteString(w, "zero;")
	case loader.Declaration:
		_, _ = fmt.Fprintf(w, "%t;", typed.Failure != nil)
	case *hclsyntax.Operation:
		_, _ = fmt.Fprintf(w, "%p;", typed)
	case cty.Value, cty.Type, syntaxHash:
		_, _ = fmt.Fprintf(w, "%#v;", typed)
	default:
		h.writeParts(w, v)
	}
}

func (h *syntaxHasher) writeParts(w io.Writer, v reflect.Value) {
	_, _ = fmt.Fprintf(w, "%s(", v.Type())
	switch v.Kind() {
	case reflect.Interface:
		_, _ = fmt.Fprintf(w, "%x", h.hashSyntax(v.Interface()))
	case reflect.Pointer:
		h.writeValue(w, v.Elem())
	case reflect.Struct:
		for field, content := range v.Fields() {
			if field.IsExported() {
				h.writeValue(w, content)
			}
		}
	case reflect.Slice:
		for _, element := range v.Seq2() {
			h.writeValue(w, element)
		}
	case reflect.Map:
		for _, key := range slices.SortedFunc(v.Seq(), func(a, b reflect.Value) int { return cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)) }) {
			h.writeValue(w, key)
			h.writeValue(w, v.MapIndex(key))
		}
	case reflect.Func:
	default:
		_, _ = fmt.Fprintf(w, "%#v", v)
	}
	_, _ = io.WriteString(w, ")")
}
