package state

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/jsondoc"
	"github.com/hclconsole/hclconsole/internal/limit"
)

// plannedModule is what a plan records of the module that it was made from.
type plannedModule struct {
	// arguments holds the names that each resource's block sets, by the resource's address.
	arguments map[string][]string
	calls     map[string]*plannedModule
	variables map[string]gjson.Result
	// callNodes holds the members of each entry of module_calls.
	callNodes map[string]map[string]gjson.Result
}

func readPlannedModule(doc *jsondoc.Document, node gjson.Result, depth int) *plannedModule {
	if !node.IsObject() || depth > limit.ModuleDepth {
		return nil
	}
	fields := doc.Map(node)
	module := &plannedModule{
		arguments: map[string][]string{}, calls: map[string]*plannedModule{}, variables: doc.Map(fields["variables"]),
		callNodes: map[string]map[string]gjson.Result{},
	}
	for resource := range fields["resources"].Values() {
		parts := doc.Map(resource)
		module.arguments[parts["address"].Str] = slices.Sorted(maps.Keys(doc.Map(parts["expressions"])))
	}
	for name, call := range doc.Map(fields["module_calls"]) {
		module.callNodes[name] = doc.Map(call)
		module.calls[name] = readPlannedModule(doc, module.callNodes[name]["module"], depth+1)
	}
	return module
}

// Arguments returns the names that the block of r set when the plan was made, without dynamic blocks. It reports false if the
// plan does not record the block.
func (p *Plan) Arguments(path addr.Module, r addr.Resource) ([]string, bool) {
	module := p.findModule(path)
	if module == nil {
		return nil, false
	}
	names, ok := module.arguments[r.String()]
	return names, ok
}

// findModule returns the recorded configuration of the module at path, or nil.
func (p *Plan) findModule(path addr.Module) *plannedModule {
	if p == nil {
		return nil
	}
	module := p.root
	for _, step := range path {
		if module != nil {
			module = module.calls[step.Name]
		}
	}
	return module
}

// RecordedCall is a module block as it was when the plan was made.
type RecordedCall struct {
	Source, Version string
	// Constants has an entry for each argument, count and for_each included. It is cty.NilVal unless the expression was constant.
	Constants map[string]cty.Value
}

// Call returns the module block called name in the module at path.
// It reports false if the plan does not record that block, or is failed or partial and so may lack its instances.
func (p *Plan) Call(path addr.Module, name string) (RecordedCall, bool) {
	module := p.findModule(path)
	if module == nil || module.callNodes[name] == nil || p.Errored || p.isPartial {
		return RecordedCall{}, false
	}
	fields := module.callNodes[name]
	expressions := fields["expressions"].Map()
	expressions["count"], expressions["for_each"] = fields["count_expression"], fields["for_each_expression"]
	call := RecordedCall{Source: fields["source"].Str, Version: fields["version_constraint"].Str, Constants: map[string]cty.Value{}}
	for name, expression := range expressions {
		if constant := expression.Get("constant_value"); constant.Exists() {
			call.Constants[name] = decoder{}.decodeTyped(constant, cty.DynamicPseudoType, nil)
		} else if expression.Exists() {
			call.Constants[name] = cty.NilVal
		}
	}
	return call, true
}

// DeterminesInstances reports whether the plan determines the set of instances of r.
func (p *Plan) DeterminesInstances(path addr.Module, r addr.Resource) bool {
	if p == nil {
		return false
	}
	_, declared := p.Arguments(path, r)
	return declared || p.root == nil
}

// UsedDefault reports whether the plan's value for a root variable is just the default that it had then.
func (p *Plan) UsedDefault(name string) bool {
	planned, ok := p.Variable(name)
	if !ok || p.root == nil || !p.root.variables[name].Get("default").Exists() {
		return false
	}
	return planned.RawEquals(decoder{}.decodeTyped(p.root.variables[name].Get("default"), cty.DynamicPseudoType, nil))
}

// MayBelongTo reports whether the plan may belong to a root module with these resources and module calls. It does not if they share none.
func (p *Plan) MayBelongTo(resources []addr.Resource, calls []string) bool {
	if p.root == nil || len(p.root.arguments)+len(p.root.calls) == 0 {
		return true
	}
	return slices.ContainsFunc(resources, func(r addr.Resource) bool { _, ok := p.root.arguments[r.String()]; return ok }) ||
		slices.ContainsFunc(calls, func(name string) bool { _, ok := p.root.calls[name]; return ok })
}

// checkMode discards the changes of a destroy or refresh-only plan, since they do not follow from the configuration.
func (p *Plan) checkMode(name string) {
	destroysDeclared, keepsAny := false, false
	for _, changes := range p.changes {
		for _, change := range changes {
			// A normal plan gives a reason for each object that it destroys.
			destroysDeclared = destroysDeclared || change.Action == Delete && change.Reason == "" && change.isDeclared
			keepsAny = keepsAny || !change.Action.removes()
		}
	}
	holdsManaged := slices.ContainsFunc(p.Prior.Resources(), func(r *Resource) bool { return r.Addr.Mode == addr.Managed })
	switch {
	case destroysDeclared && !keepsAny:
		p.IsDestroy = true
		p.Warnings = append(p.Warnings, name+" is a destroy plan, so expressions use only its state and variables")
	case len(p.changes) == 0 && holdsManaged && len(p.Warnings) == 0:
		p.Warnings = append(p.Warnings, name+" is a refresh-only plan, so only its state and variables are used")
	default:
		return
	}
	p.changes, p.root = nil, &plannedModule{variables: p.root.variablesOrNone()}
}

func (m *plannedModule) variablesOrNone() map[string]gjson.Result {
	if m == nil {
		return nil
	}
	return m.variables
}
