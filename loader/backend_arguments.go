package loader

import "github.com/hashicorp/hcl/v2/hclsyntax"

// BackendArguments returns the type of the root module's backend, or "cloud", and its arguments. Those
// of a nested block are keyed BLOCK.NAME. Without a backend or cloud block, the type is "local".
func (p *Project) BackendArguments() (backendType string, arguments map[string]hclsyntax.Expression) {
	block := p.Root.backend
	if block == nil {
		return "local", nil
	}
	// parseBackendTemplate reports diagnostics, and p is immutable.
	reader := &Project{options: p.options, Root: p.Root}
	arguments = map[string]hclsyntax.Expression{}
	var addBody func(prefix string, body *hclsyntax.Body)
	addBody = func(prefix string, body *hclsyntax.Body) {
		for name, attr := range body.Attributes {
			expr := attr.Expr
			if ambiguous, ok := expr.(*argumentOrBlocks); ok {
				expr = ambiguous.Expression
			}
			arguments[prefix+name] = reader.parseBackendTemplate(expr)
		}
		for _, nested := range body.Blocks {
			addBody(prefix+nested.Type+".", nested.Body)
		}
	}
	addBody("", block.Body)
	if block.Type == "cloud" {
		return block.Type, arguments
	}
	return block.Labels[0], arguments
}
