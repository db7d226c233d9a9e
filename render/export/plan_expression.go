package export

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/loader"
)

// expressionJSON is an expression in Terraform's plan representation. It has no ConstantValue if that is redacted.
type expressionJSON struct {
	ConstantValue *any     `json:"constant_value,omitzero"`
	References    []string `json:"references,omitempty"`
}

func (c configurationConverter) convertExpression(expr hclsyntax.Expression) *expressionJSON {
	record := &expressionJSON{}
	if constant, ok := loader.EvaluateConstant(expr); ok && !c.configuration.IsSecretExpression(expr) {
		record.ConstantValue = new(c.convertPlannedValue(constant, false))
	}
	for _, traversal := range expr.Variables() {
		record.References = append(record.References, expandReference(traversal)...)
	}
	return record
}

// expandReference returns a reference and each prefix of it that Terraform lists, the longest first.
func expandReference(traversal hcl.Traversal) []string {
	ref, err := addr.RefOf(traversal)
	if err != nil {
		return nil
	}
	path, _ := value.PathOf(ref.Rest)
	shortest := 0
	// Terraform stops at the module instance of a reference to an output.
	if ref.Kind == addr.ModuleRef && len(path) > 1 && ref.Attribute() != "" {
		if _, hasKey := ref.Rest[0].(hcl.TraverseIndex); hasKey {
			shortest = 1
		}
	}
	var references []string
	for length := len(path); length >= shortest; length-- {
		references = append(references, ref.Subject.String()+formatSteps(ref.Rest[:length], path))
	}
	return references
}

// formatSteps writes a relative traversal as it is written, with a["b"] distinct from a.b. path holds the keys of its steps.
func formatSteps(steps hcl.Traversal, path value.Path) string {
	var text []byte
	for index, step := range steps {
		if _, isIndex := step.(hcl.TraverseIndex); isIndex && path[index].IsName() {
			text = append(text, addr.StringKey(path[index].Name()).String()...)
		} else {
			text = append(text, path[index:index+1].String()...)
		}
	}
	return string(text)
}

// convertBody returns the expressions of a body by name, without its dynamic blocks, as Terraform does. body and block may be nil.
func (c configurationConverter) convertBody(body *loader.Body, block *schema.Block) map[string]any {
	if block == nil {
		block = &schema.Block{}
	}
	attributes, nestedBlocks := splitBody(body, block)
	record := map[string]any{}
	for name, expr := range attributes {
		record[name] = c.convertExpression(expr)
	}
	for name, blocks := range nestedBlocks {
		if attribute := block.Attributes[name]; attribute != nil && attribute.Members() != nil {
			record[name] = c.convertBlocksAsAttribute(blocks, attribute.Members().Block)
		} else {
			record[name] = c.convertBlocks(blocks, block.Blocks[name])
		}
	}
	return record
}

// splitBody returns the arguments and the static nested blocks of body by name. In JSON syntax only block distinguishes them.
func splitBody(body *loader.Body, block *schema.Block) (map[string]hclsyntax.Expression, map[string][]*loader.Block) {
	attributes, nestedBlocks := map[string]hclsyntax.Expression{}, map[string][]*loader.Block{}
	if body == nil {
		return attributes, nestedBlocks
	}
	blocks := slices.Clone(body.Blocks)
	for _, attribute := range body.Attributes {
		nested := block.Blocks[attribute.Name]
		if nested == nil || attribute.AsBlocks == nil {
			attributes[attribute.Name] = attribute.Expr
			continue
		}
		labelCount := 0
		if nested.Nesting == schema.Map {
			labelCount = 1
		}
		decoded, _ := attribute.AsBlocks(labelCount) // Evaluation reports the diagnostics.
		blocks = append(blocks, decoded...)
	}
	for _, nested := range blocks {
		if nested.Dynamic == nil {
			nestedBlocks[nested.Type] = append(nestedBlocks[nested.Type], nested)
		}
	}
	return attributes, nestedBlocks
}

// convertBlocks returns the blocks of one type in the shape of their nesting mode, which is a list if nested is nil.
func (c configurationConverter) convertBlocks(blocks []*loader.Block, nested *schema.NestedBlock) any {
	if nested == nil {
		nested = &schema.NestedBlock{Nesting: schema.List}
	}
	var bodies []map[string]any
	byLabel := map[string]any{}
	for _, block := range blocks {
		body := c.convertBody(block.Body, nested.Block)
		bodies = append(bodies, body)
		if len(block.Labels) > 0 {
			byLabel[block.Labels[0]] = body
		}
	}
	switch nested.Nesting {
	case schema.Single, schema.Group:
		return bodies[0]
	case schema.Map:
		return byLabel
	default:
		return bodies
	}
}

// convertBlocksAsAttribute returns one expression for blocks that set an attribute, such as the ingress of an aws_security_group.
// If they are all constant, its value is a list of objects with null for each unset attribute of members.
func (c configurationConverter) convertBlocksAsAttribute(blocks []*loader.Block, members *schema.Block) *expressionJSON {
	record, isConstant := &expressionJSON{}, true
	var objects []any
	for _, block := range blocks {
		object := map[string]any{}
		for name := range members.Attributes {
			object[name] = nil
		}
		expressions := c.convertBody(block.Body, members)
		for _, name := range slices.Sorted(maps.Keys(expressions)) {
			expression, _ := expressions[name].(*expressionJSON)
			if expression == nil || expression.ConstantValue == nil {
				isConstant = false
			} else {
				object[name] = expression.ConstantValue
			}
			if expression != nil {
				record.References = append(record.References, expression.References...)
			}
		}
		objects = append(objects, object)
	}
	if isConstant {
		record.ConstantValue = new(any(objects))
	}
	return record
}
