package eval

import (
	"context"
	"reflect"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/loader"
)

// This file holds the accessors of the handles that a Pass gives to other packages. What they return must not be modified.

// Evaluator returns the evaluator that the pass belongs to.
func (p *Pass) Evaluator() *Evaluator { return p.evaluator }

// Config returns what the values depend on.
func (p *Pass) Config() Config { return *p.config }

// Mode returns the mode that the pass evaluates in.
func (p *Pass) Mode() evalmode.Mode { return p.mode }

// Graph returns the static references of the configuration.
func (p *Pass) Graph() *graph.Graph { return p.graph }

// Root returns the root module.
func (p *Pass) Root() *Module { return p.root }

// HasUnmarkedSecrets reports whether an instance evaluated so far has a secret that Terraform leaves unmarked.
func (p *Pass) HasUnmarkedSecrets() bool { return p.hasUnmarkedSecrets }

// Context returns the context that cancels the evaluation.
func (p *Pass) Context() context.Context { return p.evaluator.ctx }

// Memoize returns the result of compute, which runs only once for each pass and type T.
func Memoize[T any](p *Pass, compute func() T) T {
	key := reflect.TypeFor[T]()
	if _, isComputed := p.memoized[key]; !isComputed {
		p.memoized[key] = compute()
	}
	return p.memoized[key].(T)
}

// Pass returns the pass that m belongs to.
func (m *Module) Pass() *Pass { return m.pass }

// Tree returns the module's configuration.
func (m *Module) Tree() *loader.Tree { return m.tree }

// Addr returns the address of the instance, with its keys.
func (m *Module) Addr() addr.Module { return m.addr }

// Caller returns the scope of the arguments of the module's call, or nil for the root module.
func (m *Module) Caller() *Scope { return m.caller }

// NewScope returns the scope of a block in m that no expression can refer to. label is its address within m.
func (m *Module) NewScope(label string) *Scope { return &Scope{module: m, label: label} }

// ProviderArguments evaluates config, one of the module's provider blocks.
func (m *Module) ProviderArguments(config *loader.ProviderConfig) *Body {
	return m.evaluateProviderBlock(config).Body
}

// Module returns the calling module instance.
func (c *ModuleCall) Module() *Module { return c.module }

// Scope returns the scope of the call's count and for_each.
func (c *ModuleCall) Scope() *Scope { return c.scope }

// Declaration returns the module block.
func (c *ModuleCall) Declaration() *loader.Call { return c.decl }

// Child returns the called module, or nil if it could not be loaded.
func (c *ModuleCall) Child() *loader.Tree { return c.child }

// Module returns the module instance that holds r.
func (r *Resource) Module() *Module { return r.module }

// Scope returns the scope of the block's count and for_each.
func (r *Resource) Scope() *Scope { return r.scope }

// Declaration returns the resource, data or ephemeral block.
func (r *Resource) Declaration() *loader.Resource { return r.decl }

// ProviderArguments evaluates the provider block that r uses. The result is empty if there is none, or if it has for_each.
func (r *Resource) ProviderArguments() *Body { return r.evaluateProviderBlock().Body }

// ProvisionerScope returns the scope of the resource's provisioners in the validate pass, in which self is unknown.
func (r *Resource) ProvisionerScope() *Scope {
	i := r.Instance(addr.Key{})
	s := i.Scope()
	s.self = i.newValidatePlaceholder
	return s
}

// Resource returns the block that i is an instance of.
func (i *ResourceInstance) Resource() *Resource { return i.resource }

// Key returns the instance key.
func (i *ResourceInstance) Key() addr.Key { return i.key }

// Arguments returns the evaluated body. It is nil before Evaluate, and if a precondition fails.
func (i *ResourceInstance) Arguments() *Body { return i.arguments }

// Change returns the planned change of a managed instance. It is nil before Evaluate, and if planning fails.
func (i *ResourceInstance) Change() *plan.Change { return i.change }

// Predecessor returns the instance whose simulated apply produced the prior object, or nil.
func (i *ResourceInstance) Predecessor() *ResourceInstance { return i.predecessor }

// Deferral returns why a data source is read only during apply, or nil.
func (i *ResourceInstance) Deferral() *Deferral { return i.deferral }

// IsReadAtPlan reports whether Evaluate has read the data source.
func (i *ResourceInstance) IsReadAtPlan() bool { return i.isRead }

// Trigger returns the entry of replace_triggered_by that has fired, or nil.
func (i *ResourceInstance) Trigger() *Trigger { return i.trigger }

// TriggerAssumptions returns the assumptions behind the actions of the instances that replace_triggered_by lists.
func (i *ResourceInstance) TriggerAssumptions() assumption.Set { return i.triggerAssumptions }

// ExplainArguments returns the provenance of a path in the instance's arguments, which must have been evaluated.
func (i *ResourceInstance) ExplainArguments(query provenance.Query) *provenance.Graph {
	return i.explainBody(i.arguments, nil, query)
}

// ProviderResult returns the object as its provider has planned or read it. The instance must have a Change or a Deferral.
func (i *ResourceInstance) ProviderResult() provider.Planned { return i.providerResult.planned }

// ProviderResultOrigin returns the origin of the value of ProviderResult.
func (i *ResourceInstance) ProviderResultOrigin() provenance.Origin { return i.providerResult }

// Kind returns the meta-argument that repeats the block.
func (x *Expansion) Kind() RepetitionKind { return x.kind }

// IsKnown reports whether the instance keys are known.
func (x *Expansion) IsKnown() bool { return x.known }

// Range returns the range of the count or for_each expression.
func (x *Expansion) Range() hcl.Range { return x.at }

// Module returns the module instance that holds s.
func (s *Scope) Module() *Module { return s.module }

// Owner returns the declaration whose expressions s evaluates. It is the zero value for a scope from NewScope.
func (s *Scope) Owner() addr.Subject { return s.owner }

// WithInstance returns a copy of s in which count or each are those of the instance of x at key. For the zero key they are unknown.
func (s *Scope) WithInstance(x *Expansion, key addr.Key) *Scope {
	inner := *s
	inner.repetition = x.newRepetition(key, &inner)
	return &inner
}

// WithUnknown returns a copy of s in which name is an unknown value with the given source.
func (s *Scope) WithUnknown(name string, source *provenance.Source) *Scope {
	inner := *s
	inner.iterators = &iterator{name: name, value: newUnknown(source, cty.DynamicPseudoType), outer: s.iterators}
	return &inner
}

// Schema returns the body's schema, with the inferred arguments that the provider's lacks.
func (b *Body) Schema() *schema.Block { return b.schema }

// Attribute returns the value of an argument, and whether the body has it.
func (b *Body) Attribute(name string) (Evaluation, bool) {
	given, isWritten := b.attrs[name]
	return given.Evaluation, isWritten
}

// Value returns the value, which is unknown if Failed.
func (r Evaluation) Value() cty.Value { return r.value }

// Origin returns the provenance of the value, or nil.
func (r Evaluation) Origin() provenance.Origin { return r.origin }

// Diagnostics returns the errors and warnings of the evaluation and of the values that it used.
func (m metadata) Diagnostics() []*LazyDiagnostic { return m.diagnostics }
