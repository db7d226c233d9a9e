package validate

import (
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/loader"
)

// checkProviderInstances evaluates OpenTofu's provider blocks with for_each, and the keys that select their instances.
func checkProviderInstances(m *eval.Module) []*eval.LazyDiagnostic {
	var diagnostics []*eval.LazyDiagnostic
	for _, config := range m.Tree().Providers {
		if config.ForEach == nil {
			continue
		}
		s := m.NewScope("provider." + config.Ref.String())
		if dynamic := checkStaticForEach(s, config.ForEach); dynamic != nil {
			diagnostics = append(diagnostics, dynamic...)
			continue
		}
		x := m.ExpandProvider(config)
		diagnostics = append(diagnostics, x.Diagnostics()...)
		if !x.IsKnown() || !graph.UsesProvider(m.Tree(), config) {
			continue
		}
		for key := range x.Keys() {
			diagnostics = append(diagnostics, s.WithInstance(x, key).CheckBody(config.Body)...)
		}
		if m.Pass().Mode().IsPlanning() {
			diagnostics = append(diagnostics, checkInstanceKeys(m, config, x)...)
		}
	}
	return diagnostics
}

// checkStaticForEach reports a resource or module that a provider's for_each depends on, because OpenTofu evaluates it before planning.
func checkStaticForEach(s *eval.Scope, forEach hclsyntax.Expression) []*eval.LazyDiagnostic {
	tree := s.Module().Tree()
	seen := map[addr.Subject]bool{}
	for edges := graph.ResolveEdges(tree, graph.References(forEach)); len(edges) > 0; edges = edges[1:] {
		switch edge := edges[0]; {
		case seen[edge.To.Subject] || edge.To.Kind == addr.VariableRef:
		case edge.To.Kind == addr.LocalRef:
			seen[edge.To.Subject] = true
			edges = append(edges, graph.ResolveEdges(tree, graph.References(tree.Locals[edge.To.Name].Expr))...)
		default:
			diagnostics := []*eval.LazyDiagnostic{s.Errorf(edge.Range, code.DynamicValueInStaticContext,
				"The for_each of a provider is needed before planning, when %s has no value. Use only variables and locals.", edge.To)}
			if !forEach.Range().Overlaps(edge.Range) {
				diagnostics = append(diagnostics, s.Errorf(forEach.Range(), code.UnableToComputeStaticValue, "It depends on %s.", edge.To))
			}
			return diagnostics
		}
	}
	return nil
}

// checkInstanceKeys checks the keys with which the resources and module calls of m select instances of config.
func checkInstanceKeys(m *eval.Module, config *loader.ProviderConfig, instances *eval.Expansion) []*eval.LazyDiagnostic {
	var diagnostics []*eval.LazyDiagnostic
	for r := range m.Resources() {
		if r.Declaration().ProviderRef != config.Ref || r.Declaration().ProviderKey == nil {
			continue
		}
		for i := range r.Instances() {
			diagnostics = append(diagnostics, checkInstanceKey(i.Scope(), r.Declaration().ProviderKey, config, instances)...)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(m.Tree().Calls)) {
		c := m.Call(name)
		for _, passed := range c.Declaration().Passed {
			if passed.InCaller != config.Ref || passed.Key == nil || c.Child() == nil || !graph.UsesProvider(c.Child(), config) {
				continue
			}
			for key := range c.Expansion().Keys() {
				diagnostics = append(diagnostics, checkInstanceKey(c.ArgumentScope(key), passed.Key, config, instances)...)
			}
		}
	}
	return diagnostics
}

func checkInstanceKey(s *eval.Scope, expr hclsyntax.Expression, config *loader.ProviderConfig, instances *eval.Expansion) []*eval.LazyDiagnostic {
	r := s.Evaluate(expr)
	if r.Failed() {
		return r.Diagnostics()
	}
	key, err := convert.Convert(r.Value(), cty.String)
	causes := r.ExplainUnknown(nil)
	var diagnostic *eval.LazyDiagnostic
	switch {
	case err != nil || key.IsNull():
		diagnostic = s.Errorf(expr.Range(), code.InvalidProviderInstanceKey, "The key of a provider instance is a string.")
	case key.IsMarked():
		diagnostic = s.Errorf(expr.Range(), code.InvalidProviderInstanceKey, "The key is stored, so it cannot be sensitive or ephemeral.")
	case causes.Status() == provenance.UnknownToTerraform:
		diagnostic = s.Errorf(expr.Range(), code.InvalidProviderInstanceKey, "The plan needs the provider, and its key is only known after apply.")
	case key.IsKnown() && !instances.Has(addr.StringKey(key.AsString())):
		diagnostic = s.Errorf(expr.Range(), code.ProviderInstanceNotPresent, "The for_each of %s has no such key.", config.Ref)
	default:
		return nil
	}
	return []*eval.LazyDiagnostic{diagnostic.WithOperand(expr, r, causes)}
}
