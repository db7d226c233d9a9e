package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/value"
)

// TryOverride returns the error that the override at index n causes in mode, or nil.
func (e *Evaluator) TryOverride(n int, mode evalmode.Mode) *diag.Diagnostic {
	p, o := e.Pass(mode), e.config.Overrides[n]
	var diagnostics []*LazyDiagnostic
	if o.Expr != nil {
		diagnostics = p.evaluateOverride(n).diagnostics
	}
	if o.Name == "" {
		values, d := p.evaluateTarget(o.Target)
		if d != nil {
			return new(d.resolve())
		}
		for _, value := range values {
			// An error that the override causes only through another value is a valid result, so it does not reject the override.
			diagnostics = slices.Concat(diagnostics, slices.DeleteFunc(slices.Clone(value.diagnostics), func(d *LazyDiagnostic) bool {
				return d.Code != code.InvalidOverride && d.Code != code.InvalidValueForInputVariable
			}))
		}
	}
	if n := slices.IndexFunc(diagnostics, func(d *LazyDiagnostic) bool { return d.severity == diag.Error }); n >= 0 {
		return new(diagnostics[n].resolve())
	}
	return nil
}

// Secrets returns those values of the target, in the state and in a plan, that are or hold something sensitive or ephemeral.
func (e *Evaluator) Secrets(target addr.Target) []cty.Value {
	var secrets []cty.Value
	for _, mode := range []evalmode.Mode{evalmode.Known, evalmode.Plan} {
		values, _ := e.Pass(mode).evaluateTarget(target)
		for _, r := range values {
			path, _ := value.PathOf(r.rest)
			val := r.value
			for _, key := range path {
				if _, child, ok := value.Child(val, key); ok && !val.IsMarked() {
					val = child
				} else {
					val = cty.DynamicVal.WithSameMarks(val)
				}
			}
			if val.ContainsMarked() {
				secrets = append(secrets, val)
			}
		}
	}
	return secrets
}

// targetValue is a value that contains a target at the path rest.
type targetValue struct {
	Evaluation
	rest hcl.Traversal
}

// evaluateTarget returns the named values or resource instances that target addresses. A key that selects no instance is an error.
func (p *Pass) evaluateTarget(target addr.Target) ([]targetValue, *LazyDiagnostic) {
	modules := []*Module{p.root}
	for _, step := range target.Module {
		var inner []*Module
		for _, m := range modules {
			if m.tree.Calls[step.Name] == nil {
				return nil, nil
			}
			c := m.Call(step.Name)
			keys, d := p.sampleKeys(c.Expansion(), c.Address(), step.Key)
			if d != nil || c.child == nil {
				return nil, d
			}
			for _, key := range keys {
				inner = append(inner, c.Instance(key))
			}
		}
		modules = inner
	}

	var values []targetValue
	for _, m := range modules {
		if target.Kind != addr.ResourceRef {
			if target.Name != "" {
				values = append(values, targetValue{m.Evaluate(target.Subject), target.Rest})
			}
			continue
		}
		r, key, rest := m.Resource(target.Resource), addr.Key{}, target.Rest
		if len(rest) > 0 && r.hasInstanceKeys() {
			switch step := rest[0].(type) {
			case hcl.TraverseIndex:
				key, _ = addr.KeyOf(step.Key)
				rest = rest[1:]
			case hcl.TraverseSplat:
				rest = rest[1:]
			}
		}
		keys, d := p.sampleKeys(r.Expansion(), r.Address(), key)
		if d != nil {
			return nil, d
		}
		for _, key := range keys {
			values = append(values, targetValue{r.Instance(key).Evaluate(), rest})
		}
	}
	return values, nil
}

// sampleKeys returns the given key after checking it or, for the zero key, a sample of the instance keys.
func (p *Pass) sampleKeys(x *Expansion, address string, given addr.Key) ([]addr.Key, *LazyDiagnostic) {
	const maxKeys = 8
	if !given.IsNone() {
		key, d := p.resolveKey(x, address, given)
		return []addr.Key{key}, d
	}
	var keys []addr.Key
	for key := range x.Keys() {
		keys = append(keys, key)
		if len(keys) == maxKeys {
			break
		}
	}
	return keys, nil
}
