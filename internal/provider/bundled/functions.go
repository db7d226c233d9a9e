package bundled

import (
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/schema"
)

// loadFunctions returns the provider's functions, which have only their signatures.
func (b *bundled) loadFunctions() provider.Functions {
	if b.schemas == nil {
		return provider.Functions{}
	}
	listed, ok := b.schemas.Functions(b.name, b.constraints)
	if !ok {
		return provider.Functions{}
	}
	all := provider.Functions{ByName: make(map[string]function.Function, len(listed.ByName)), Complete: !listed.Origin.IsFallback}
	all.Unrunnable = map[string]bool{}
	if !listed.Origin.Exact && !listed.Origin.Near {
		all.Assumptions = assumption.OtherRelease
	}
	for name, signature := range listed.ByName {
		all.ByName[name], all.Unrunnable[name] = newSignatureFunction(signature), true
	}
	return all
}

// newSignatureFunction returns a function that checks its arguments and returns an unknown.
func newSignatureFunction(signature *schema.Function) function.Function {
	spec := &function.Spec{
		Type: function.StaticReturnType(signature.Return),
		Impl: func(_ []cty.Value, result cty.Type) (cty.Value, error) { return cty.UnknownVal(result), nil },
	}
	parameter := func(p schema.Parameter) function.Parameter {
		return function.Parameter{Name: p.Name, Type: p.Type, AllowNull: p.AllowNull, AllowDynamicType: true}
	}
	for _, p := range signature.Parameters {
		spec.Params = append(spec.Params, parameter(p))
	}
	if signature.Variadic != nil {
		variadic := parameter(*signature.Variadic)
		spec.VarParam = &variadic
	}
	return function.New(spec)
}
