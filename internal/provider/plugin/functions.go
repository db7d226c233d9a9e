package plugin

import (
	"context"
	"errors"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/client"
)

func (a *pluginProvider) Functions(ctx context.Context) provider.Functions {
	var signatures map[string]client.Signature
	if a.bundled != nil {
		signatures = a.bundled.functions
	} else if declared := a.loadSchema(); declared != nil {
		signatures = declared.Functions
	} else {
		return a.fallback.Functions(ctx)
	}
	functions := provider.Functions{ByName: make(map[string]function.Function, len(signatures)), Complete: true}
	for name, signature := range signatures {
		functions.ByName[name] = a.newFunction(name, signature)
	}
	return functions
}

// newFunction wraps a provider function. cty handles marks, nulls and wholly unknown arguments.
func (a *pluginProvider) newFunction(name string, signature client.Signature) function.Function {
	spec := &function.Spec{Type: function.StaticReturnType(signature.Result)}
	for _, parameter := range signature.Parameters {
		parameter.AllowDynamicType = true
		spec.Params = append(spec.Params, parameter)
	}
	if signature.Variadic != nil {
		spec.VarParam = new(*signature.Variadic)
		spec.VarParam.AllowDynamicType = true
	}
	spec.Impl = func(arguments []cty.Value, result cty.Type) (cty.Value, error) {
		for i, argument := range arguments {
			parameter := spec.VarParam
			if i < len(spec.Params) {
				parameter = &spec.Params[i]
			}
			if !parameter.AllowUnknown && !argument.IsWhollyKnown() {
				return cty.UnknownVal(result), nil
			}
		}
		return a.callFunction(name, signature, arguments)
	}
	return function.New(spec)
}

// callFunction uses the release's context, because a function outlives the query that listed it.
func (a *pluginProvider) callFunction(name string, signature client.Signature, arguments []cty.Value) (cty.Value, error) {
	var response client.Response
	err := a.withProcess(a.lifetime, a.newUnconfiguredCall(name+"()"), func(ctx context.Context, p *process) (err error) {
		response, err = requireOffline(p.CallFunction(ctx, name, signature, arguments))
		return err
	})
	if err != nil {
		if substitute, found := a.fallback.Functions(a.lifetime).ByName[name]; found {
			return substitute.Call(arguments)
		}
		return cty.UnknownVal(signature.Result), nil
	}
	if !response.Failed() {
		return response.Value, nil
	}
	failure := response.Diagnostics[0]
	if len(failure.Path) > 0 {
		return cty.NilVal, function.NewArgError(failure.Path[0].Position(), errors.New(failure.Summary))
	}
	return cty.NilVal, errors.New(failure.Summary)
}
