package redact

import (
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/lang/syntax"
)

// valueToken is a piece of source text that may contain a secret.
type valueToken struct {
	span
	kind tokenKind
	// path holds the block types, labels, argument name and object keys around the token, outermost first.
	// It is the same in both syntaxes.
	path []string
	// expression is the value of the last element of path.
	expression span
	// traversal is nil unless kind is referenceToken.
	traversal hcl.Traversal
}

// These elements of a path represent an argument of a call. Neither is an identifier.
const (
	sensitiveCall   = "sensitive()"
	optionalDefault = "optional()"
)

type tokenKind uint8

const (
	// stringToken is literal text, or a lone identifier, which may be a string without its quotes.
	stringToken tokenKind = iota
	// unparsedToken is any token of a value in a file that does not parse.
	unparsedToken
	// locatorToken names a file or an environment variable. It is printed even if what it names is a secret.
	locatorToken
	// scalarToken is a number, a bool or an object key.
	scalarToken
	referenceToken
)

// redactedFrom returns the lowest level at which a token of the kind belongs to a secret.
func (k tokenKind) redactedFrom() level {
	switch k {
	case scalarToken:
		return secret
	case referenceToken:
		return secretConstant
	default:
		return credential
	}
}

// locatorFunctions take a locatorToken as their first argument.
var locatorFunctions = []string{"file", "filebase64", "templatefile", "get_env", "sops_decrypt_file", "find_in_parent_folders"}

// findValueTokens walks the syntax tree of a file, or else scans its text.
func findValueTokens(filename string, text []byte) []valueToken {
	var w treeWalker
	if strings.HasSuffix(filename, ".json") {
		root, diags := syntax.ParseJSON(text, filename)
		if diags.HasErrors() {
			return scanInvalidJSON(text)
		}
		w.walkJSON(root, text, nil, spanOf(root.Range()))
		return w.tokens
	}
	body, diags := syntax.ParseConfig(text, filename)
	if diags.HasErrors() {
		return scanInvalidConfig(text)
	}
	w.walkBody(body, nil)
	return w.tokens
}

func spanOf(at hcl.Range) span { return span{at.Start.Byte, at.End.Byte} }

func appendPath(path []string, names ...string) []string { return append(slices.Clip(path), names...) }

// treeWalker collects the value tokens of a syntax tree. It is the hclsyntax.Walker of an expression.
type treeWalker struct {
	tokens []valueToken
	// stack holds the context of each node from the expression's root to the current one.
	stack []nodeContext
	// children holds the context that a parent has chosen for a node that is yet to be entered.
	children map[hclsyntax.Node]nodeContext
	// isFree holds the start offsets of the references that no for expression binds.
	isFree map[int]bool
}

type nodeContext struct {
	path       []string
	expression span
	isLocator  bool
}

func (w *treeWalker) walkBody(body *hclsyntax.Body, path []string) {
	for name, attribute := range body.Attributes {
		w.walkExpression(attribute.Expr, appendPath(path, name))
	}
	for _, block := range body.Blocks {
		w.walkBody(block.Body, append(appendPath(path, block.Type), block.Labels...))
	}
}

func (w *treeWalker) walkExpression(expr hclsyntax.Expression, path []string) {
	w.stack = []nodeContext{{path: path, expression: spanOf(expr.Range())}}
	w.children, w.isFree = map[hclsyntax.Node]nodeContext{}, map[int]bool{}
	for _, traversal := range expr.Variables() {
		w.isFree[traversal.SourceRange().Start.Byte] = true
	}
	_ = hclsyntax.Walk(expr, w) // Enter and Exit return no diagnostics.
}

// Enter implements hclsyntax.Walker.
func (w *treeWalker) Enter(node hclsyntax.Node) hcl.Diagnostics {
	context := w.stack[len(w.stack)-1]
	// Walk wraps some nodes in values that cannot be map keys. Those are no expressions.
	if _, isExpression := node.(hclsyntax.Expression); isExpression {
		if chosen, found := w.children[node]; found {
			context = chosen
		}
	}
	w.stack = append(w.stack, context)
	add := func(kind tokenKind, at hcl.Range) {
		w.tokens = append(w.tokens, valueToken{spanOf(at), kind, context.path, context.expression, nil})
	}
	nest := func(child hclsyntax.Expression, name string) {
		w.children[child] = nodeContext{path: appendPath(context.path, name), expression: spanOf(child.Range())}
	}
	switch node := node.(type) {
	case *hclsyntax.LiteralValueExpr:
		switch {
		case node.Val.IsNull():
		case context.isLocator:
			add(locatorToken, node.SrcRange)
		case node.Val.Type() == cty.String:
			add(stringToken, node.SrcRange)
		default:
			add(scalarToken, node.SrcRange)
		}
	case *hclsyntax.ScopeTraversalExpr:
		if len(node.Traversal) == 1 && w.isFree[node.SrcRange.Start.Byte] {
			add(stringToken, node.SrcRange)
		} else {
			add(referenceToken, node.SrcRange)
			w.tokens[len(w.tokens)-1].traversal = node.Traversal
		}
	case *hclsyntax.RelativeTraversalExpr:
		// An index after a string is a list that lacks the comma before it.
		if _, isString := node.Source.(*hclsyntax.TemplateExpr); isString {
			add(stringToken, node.Traversal.SourceRange())
		}
	case *hclsyntax.ObjectConsExpr:
		for _, item := range node.Items {
			if name := hcl.ExprAsKeyword(item.KeyExpr); name != "" {
				add(scalarToken, item.KeyExpr.Range())
				nest(item.ValueExpr, name)
			} else if name, isLiteral := readQuotedKey(item.KeyExpr); isLiteral {
				nest(item.ValueExpr, name)
			}
		}
	case *hclsyntax.FunctionCallExpr:
		switch name := strings.TrimPrefix(node.Name, "core::"); {
		case name == "sensitive":
			for _, argument := range node.Args {
				nest(argument, sensitiveCall)
			}
		case name == "optional" && len(node.Args) > 1:
			for _, argument := range node.Args[1:] {
				nest(argument, optionalDefault)
			}
		case slices.Contains(locatorFunctions, name) && len(node.Args) > 0:
			w.children[node.Args[0]] = nodeContext{context.path, context.expression, true}
		}
	}
	return nil
}

// Exit implements hclsyntax.Walker.
func (w *treeWalker) Exit(hclsyntax.Node) hcl.Diagnostics {
	w.stack = w.stack[:len(w.stack)-1]
	return nil
}

func readQuotedKey(key hclsyntax.Expression) (name string, isLiteral bool) {
	if wrapper, ok := key.(*hclsyntax.ObjectConsKeyExpr); ok {
		if template, ok := wrapper.Wrapped.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
			literal, _ := template.Value(nil) // A string literal has no error.
			return literal.AsString(), true
		}
	}
	return "", false
}

func (w *treeWalker) walkJSON(node hcl.Expression, text []byte, path []string, expression span) {
	at := spanOf(node.Range())
	switch text[at.start] {
	case '{':
		members, _ := hcl.ExprMap(node) // An object is a map.
		for _, member := range members {
			key := spanOf(member.Key.Range())
			// The keys of a block are argument names, which are no secrets.
			if len(path) > 2 {
				w.tokens = append(w.tokens, valueToken{span{key.start + 1, key.end - 1}, scalarToken, path, expression, nil})
			}
			w.walkJSON(member.Value, text, appendPath(path, readJSONString(member.Key)), spanOf(member.Value.Range()))
		}
	case '[':
		elements, _ := hcl.ExprList(node) // An array is a list.
		for _, element := range elements {
			w.walkJSON(element, text, path, expression)
		}
	case '"':
		w.walkJSONString(readJSONString(node), span{at.start + 1, at.end - 1}, path, expression)
	case 'n':
	default:
		w.tokens = append(w.tokens, valueToken{at, scalarToken, path, expression, nil})
	}
}

func readJSONString(node hcl.Expression) string {
	literal, _ := node.Value(nil) // Without a context a JSON string is taken literally.
	return literal.AsString()
}

// walkJSONString gives each token of the expression in a string the span of the whole string, since escapes shift the offsets.
func (w *treeWalker) walkJSONString(content string, at span, path []string, expression span) {
	parse := syntax.ParseTemplate
	if len(path) == 3 && path[0] == "variable" && path[2] == "type" {
		parse = syntax.ParseExpression
	}
	expr, diags := parse([]byte(content), "")
	if diags.HasErrors() {
		// The text may hold a call of sensitive.
		w.tokens = append(w.tokens, valueToken{at, stringToken, path, expression, nil})
		w.tokens = append(w.tokens, scanInvalidTemplate([]byte(content), at, path)...)
		return
	}
	first := len(w.tokens)
	w.walkExpression(expr, path)
	for n := first; n < len(w.tokens); n++ {
		w.tokens[n].span, w.tokens[n].expression = at, expression
	}
}
