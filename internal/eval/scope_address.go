package eval

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/internal/listformat"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/loader"
)

// CheckScope returns an error unless the module instance or resource instance exists in mode.
func (e *Evaluator) CheckScope(at addr.Instance, mode evalmode.Mode) error {
	if _, d := e.Pass(mode).resolveScope(at); d != nil {
		return errors.New(strings.TrimSuffix(d.detail, "."))
	}
	return nil
}

// resolveScope returns the scope of a console expression in the module instance or resource instance at.
func (p *Pass) resolveScope(at addr.Instance) (*Scope, *LazyDiagnostic) {
	m := p.root
	for _, step := range at.Module {
		subject := addr.Subject{Kind: addr.ModuleRef, Name: step.Name}
		if d := m.checkScopeDeclared(subject); d != nil {
			return nil, d
		}
		c := m.Call(step.Name)
		if c.child == nil {
			return nil, p.newScopeError("%s cannot be entered. %s", c.Address(), c.loadError.detail)
		}
		key, d := p.resolveKey(c.Expansion(), c.Address(), step.Key)
		if d != nil {
			return nil, d
		}
		m = c.Instance(key)
	}
	if at.IsModule() {
		return &Scope{module: m, console: true}, nil
	}

	if d := m.checkScopeDeclared(addr.Subject{Kind: addr.ResourceRef, Resource: at.Resource}); d != nil {
		return nil, d
	}
	r := m.Resource(at.Resource)
	x := r.ConfiguredExpansion()
	if stored := r.Expansion(); p.mode == evalmode.Known && stored.Has(at.Key) {
		x = stored
	}
	key, d := p.resolveKey(x, r.Address(), at.Key)
	if d != nil {
		return nil, d
	}
	s := r.Instance(key).Scope()
	s.console, s.self = true, r.Instance(key).Evaluate
	return s, nil
}

func (p *Pass) newScopeError(detail string, args ...any) *LazyDiagnostic {
	return &LazyDiagnostic{Heading: code.InvalidScope.Heading(), detail: fmt.Sprintf(detail, args...), mode: p.mode}
}

func (m *Module) checkScopeDeclared(subject addr.Subject) *LazyDiagnostic {
	if graph.Declaration(m.tree.Module, subject) != nil {
		return nil
	}
	return m.pass.newScopeError("%s is not declared.%s", m.addr.Qualify(subject.String()), m.pass.suggestSubject(m.tree.Module, subject))
}

// resolveKey checks that key is an instance key of x, and returns the key that the instance has in this pass.
func (p *Pass) resolveKey(x *Expansion, address string, key addr.Key) (addr.Key, *LazyDiagnostic) {
	_, isIndex := key.Index()
	fits := x.kind == ByCount && isIndex || x.kind == ByForEach && !isIndex && !key.IsNone() || (x.kind == NotRepeated || x.kind == ByEnabled) && key.IsNone()
	switch {
	case p.mode == evalmode.Validate && (fits || key.IsNone()):
		return addr.Key{}, nil
	case fits && (!x.known || x.Has(key)):
		// If the instance keys are unknown, any key of the right kind is accepted.
		return key, nil
	case x.kind == NotRepeated:
		return key, p.newScopeError("%s has neither count nor for_each, so it takes no key.", address)
	case !x.known:
		return key, p.newScopeError(`%s needs an instance key, such as [0] for count or ["name"] for for_each.`, address)
	case x.Len() == 0:
		return key, p.newScopeError("%s has no instances in mode %s.", address, p.mode)
	}
	const maxShown = 8
	var keys []string
	for existing := range x.Keys() {
		keys = append(keys, existing.String())
	}
	return key, p.newScopeError("%s%s is not an instance in mode %s. The keys are %s.", address, key, p.mode, listformat.Abbreviate(keys, maxShown))
}

// Keys returns the instance keys of subject, a module call or resource of the module instance in.
func (e *Evaluator) Keys(in addr.Module, subject addr.Subject, mode evalmode.Mode) []addr.Key {
	s, d := e.Pass(mode).resolveScope(addr.Instance{Module: in})
	switch {
	case d != nil || s.module.checkScopeDeclared(subject) != nil:
		return nil
	case subject.Kind == addr.ModuleRef:
		return slices.Collect(s.module.Call(subject.Name).Expansion().Keys())
	case subject.Kind == addr.ResourceRef:
		return slices.Collect(s.module.Resource(subject.Resource).Expansion().Keys())
	default:
		return nil
	}
}

// Tree returns the configuration of a module instance, or nil if there is none.
func (e *Evaluator) Tree(module addr.Module) *loader.Tree {
	if trees := plan.ListTreesOnPath(e.config.Project.Root, module); len(trees) > len(module) {
		return trees[len(module)]
	}
	return nil
}
