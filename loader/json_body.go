package loader

import (
	"cmp"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
)

// jsonReader converts the JSON syntax to a native syntax tree, so that one decoder serves both.
type jsonReader struct {
	src   []byte
	diags hcl.Diagnostics
	// blockErrors, if non-nil, receives the first error within each block.
	blockErrors map[*hclsyntax.Block]*hcl.Diagnostic
}

// property is one member of a JSON object.
type property struct {
	name  string
	key   hcl.Expression
	value hcl.Expression
}

// argumentOrBlocks is the value of a JSON property that is an argument or nested blocks, depending on the provider's schema.
type argumentOrBlocks struct {
	hclsyntax.Expression
	src      []byte
	property property
}

func (a *argumentOrBlocks) asBlocks(labels int) ([]*hclsyntax.Block, hcl.Diagnostics) {
	r := jsonReader{src: a.src}
	s := grammar{name: a.property.name, labels: slices.Repeat(nameLabel, labels), others: asTemplate, schemaDefined: true}
	blocks := r.readBlocks(a.property, &s)
	return blocks, r.diags
}

func (f *configFile) parseJSON() {
	root, diags := syntax.ParseJSON(f.text, f.name)
	if diags.HasErrors() {
		f.addUnparsed(f.text, diags[0])
		return
	}
	r := jsonReader{src: f.text, blockErrors: f.blockErrors}
	f.body = r.readBody(root, &fileGrammar)
	f.diags = append(f.diags, r.diags...)
	if len(r.diags) > 0 {
		f.unparsed = append(f.unparsed, unparsedText{[]byte{}, r.diags[0]})
	}
}

// peekKind returns the first byte of value, which identifies its JSON type.
func (r *jsonReader) peekKind(value hcl.Expression) byte { return r.src[value.Range().Start.Byte] }

// listElements returns the elements of an array, nothing for null, and any other value as the only element.
func (r *jsonReader) listElements(value hcl.Expression) []hcl.Expression {
	switch r.peekKind(value) {
	case 'n':
		return nil
	case '[':
		elements, _ := hcl.ExprList(value) // An array is a list.
		return elements
	}
	return []hcl.Expression{value}
}

// listProperties returns the members of an object, or of each object in an array.
func (r *jsonReader) listProperties(value hcl.Expression) []property {
	var properties []property
	for _, object := range r.listElements(value) {
		pairs, diags := hcl.ExprMap(object)
		if diags.HasErrors() {
			r.diags = append(r.diags, newError(object.StartRange(), code.IncorrectJSONValueType, "A block is written as an object, and several as an array of objects."))
		}
		for _, pair := range pairs {
			properties = append(properties, property{decodeJSONString(pair.Key), pair.Key, pair.Value})
		}
	}
	return properties
}

func decodeJSONString(value hcl.Expression) string {
	text, _ := value.Value(nil) // Without a context a JSON string is taken literally.
	return text.AsString()
}

func (r *jsonReader) readBody(value hcl.Expression, s *grammar) *hclsyntax.Body {
	body := &hclsyntax.Body{Attributes: hclsyntax.Attributes{}, SrcRange: value.Range()}
	properties := r.listProperties(value)
	uses := make(map[string]int, len(properties))
	for _, p := range properties {
		uses[p.name]++
	}
	for _, p := range properties {
		arg, known := s.findArgument(p.name)
		isOpen := s.schemaDefined && !known && s.others == asTemplate
		switch nested := s.findBlock(p.name); {
		case p.name == "//":
		case nested != nil:
			body.Blocks = append(body.Blocks, r.readBlocks(p, nested)...)
		case isOpen && p.name == "dynamic":
			body.Blocks = append(body.Blocks, r.readBlocks(p, &dynamicGrammar)...)
		case isOpen && (uses[p.name] > 1 && r.peekKind(p.value) == '{' || r.holdsDynamic(p.value)):
			body.Blocks = append(body.Blocks, r.readBlocks(p, &grammar{name: p.name, others: asTemplate, schemaDefined: true})...)
		case body.Attributes[p.name] != nil:
			r.diags = append(r.diags, newError(p.key.Range(), code.DuplicateArgument,
				"%q is set already in %s.", p.name, formatPosition(body.Attributes[p.name].NameRange)))
		default:
			attr := r.readAttribute(p, cmp.Or(arg.mode, asLiteral))
			if isOpen {
				attr.Expr = &argumentOrBlocks{attr.Expr, r.src, p}
			}
			body.Attributes[p.name] = attr
		}
	}
	return body
}

func (r *jsonReader) readAttribute(p property, mode stringMode) *hclsyntax.Attribute {
	return &hclsyntax.Attribute{
		Name: p.name, Expr: r.readExpression(p.value, mode),
		NameRange: p.key.Range(), SrcRange: hcl.RangeBetween(p.key.Range(), p.value.Range()),
	}
}

// holdsDynamic reports whether there is a dynamic block somewhere in value, which makes value a block too.
func (r *jsonReader) holdsDynamic(value hcl.Expression) bool {
	return slices.ContainsFunc(r.listMembers(value), func(p property) bool {
		return r.holdsDynamic(p.value) || p.name == "dynamic" && slices.ContainsFunc(r.listMembers(p.value), func(label property) bool {
			return slices.ContainsFunc(r.listMembers(label.value), func(arg property) bool { return arg.name == "for_each" })
		})
	})
}

// listMembers is listProperties without errors, for a value that need not be an object.
func (r *jsonReader) listMembers(value hcl.Expression) []property {
	if kind := r.peekKind(value); kind != '{' && kind != '[' {
		return nil
	}
	return (&jsonReader{src: r.src}).listProperties(value)
}

func (r *jsonReader) readBlocks(p property, s *grammar) []*hclsyntax.Block {
	return r.readLabeledBlocks(hclsyntax.Block{Type: p.name, TypeRange: p.key.Range()}, p.value, s)
}

// readLabeledBlocks reads the remaining labels of header from nested objects, and then the blocks.
func (r *jsonReader) readLabeledBlocks(header hclsyntax.Block, value hcl.Expression, s *grammar) []*hclsyntax.Block {
	var blocks []*hclsyntax.Block
	if len(header.Labels) < len(s.labels) {
		reported := len(r.diags)
		properties := r.listProperties(value)
		if len(properties) == 0 && len(r.diags) == reported {
			r.diags = append(r.diags, newError(value.StartRange(), code.MissingBlockLabel,
				"The object needs a property, which gives the %s of the block.", s.labels[len(header.Labels)]))
		}
		for _, p := range properties {
			inner := header
			inner.Labels = append(slices.Clip(header.Labels), p.name)
			inner.LabelRanges = append(slices.Clip(header.LabelRanges), p.key.Range())
			blocks = append(blocks, r.readLabeledBlocks(inner, p.value, s)...)
		}
		return blocks
	}
	for _, element := range r.listElements(value) {
		header.OpenBraceRange, header.CloseBraceRange = element.StartRange(), element.Range()
		if s != &localsGrammar {
			blocks = append(blocks, r.readBlock(header, func() *hclsyntax.Body { return r.readBody(element, s) }))
			continue
		}
		// Each local gets its own block, so that an error in one leaves the others usable.
		for _, p := range r.listProperties(element) {
			if p.name != "//" {
				blocks = append(blocks, r.readBlock(header, func() *hclsyntax.Body {
					return &hclsyntax.Body{Attributes: hclsyntax.Attributes{p.name: r.readAttribute(p, asTemplate)}}
				}))
			}
		}
	}
	return blocks
}

func (r *jsonReader) readBlock(block hclsyntax.Block, read func() *hclsyntax.Body) *hclsyntax.Block {
	reported := len(r.diags)
	block.Body = read()
	if len(r.diags) > reported && r.blockErrors != nil {
		r.blockErrors[&block] = r.diags[reported]
	}
	return &block
}
