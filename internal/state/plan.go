package state

import (
	"maps"
	"slices"
	"time"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/jsondoc"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// Plan is the output of terraform show -json for a plan. A nil *Plan is empty.
type Plan struct {
	// Prior is the plan's prior state, with the data sources read at plan and with moves applied. It is nil if the plan has none.
	Prior *State
	// WrittenBy is the version of Terraform or OpenTofu that the file names.
	WrittenBy string
	// Warnings holds the reasons why the plan may lack instances.
	Warnings []string
	// FileName names the plan in messages.
	FileName string
	// Errored is true if planning failed, and IsDestroy for a plan that was made with -destroy.
	Errored, IsDestroy bool

	// isPartial is true for a plan that Terraform marks as incomplete, such as one made with -target.
	isPartial bool
	// timestamp is zero if the plan does not record one.
	timestamp time.Time
	// recorded holds every change in file order. Unlike changes, it includes deposed objects and the deletes of a destroy plan.
	recorded  []*Change
	outputs   map[string]gjson.Result
	variables map[string]gjson.Result
	// root is nil if the plan does not record its configuration.
	root    *plannedModule
	changes map[resourceKey]map[addr.Key]*Change
}

// ReadPlan reads a plan from a file or pipe.
func ReadPlan(files vfs.FS, path string) (*Plan, error) {
	doc, err := jsondoc.Read(files, path)
	if err != nil {
		return nil, err
	}
	return indexPlan(doc)
}

func indexPlan(doc *jsondoc.Document) (*Plan, error) {
	if doc.Kind != jsondoc.Plan {
		return nil, doc.NewKindError(jsondoc.Plan)
	}
	p := &Plan{
		WrittenBy: findWriterVersion(doc.Fields),
		FileName:  doc.Name,
		Errored:   doc.Fields["errored"].Bool(),
		isPartial: doc.Fields["complete"].Type == gjson.False,
		timestamp: doc.Fields["timestamp"].Time(),
		outputs:   doc.Map(doc.Fields["output_changes"]),
		variables: doc.Map(doc.Fields["variables"]),
		changes:   make(map[resourceKey]map[addr.Key]*Change),
	}
	p.root = readPlannedModule(doc, doc.Map(doc.Fields["configuration"])["root_module"], 0)
	if p.Errored {
		p.Warnings = append(p.Warnings, doc.Name+" is from a plan that failed, so it lacks the instances that Terraform did not reach")
	} else if p.isPartial {
		p.Warnings = append(p.Warnings, doc.Name+" is from a partial plan, such as one with -target, so it may lack instances")
	}
	if prior := doc.Fields["prior_state"]; prior.IsObject() {
		fields := doc.Map(prior)
		x := newIndexer(doc, findWriterVersion(fields))
		var err error
		p.Prior, err = x.finish(x.indexShownValues(fields["values"]))
		if err != nil {
			return nil, err
		}
	}
	err := visitObjects(doc, doc.Fields["resource_changes"], "resource_changes", func(node gjson.Result) error {
		return p.addChange(doc, node)
	})
	if err != nil {
		return nil, err
	}
	p.checkMode(doc.Name)
	return p, nil
}

func (p *Plan) addChange(doc *jsondoc.Document, node gjson.Result) error {
	var h header
	var index, body gjson.Result
	var reason, previous, deposed, provider string
	for field, value := range doc.Members(node) {
		switch field {
		case "deposed":
			deposed = value.Str
		case "provider_name":
			provider = value.Str
		case "index":
			index = value
		case "change":
			body = value
		case "previous_address":
			previous = value.Str
		case "action_reason":
			reason = value.Str
		default:
			h.setField(field, value)
		}
	}
	module, resource, err := h.parseAddress(doc, node)
	// OpenTofu lists ephemeral resources, without their values.
	if err != nil || resource.Mode == addr.Ephemeral {
		return err
	}
	key, ok := parseKey(index)
	if !ok {
		return doc.Errorf(index, "an instance key must be a string or a whole number from 0")
	}
	change, ok := parseChange(doc, body, reason)
	if !ok {
		return doc.Errorf(node, "the change of %s has unknown actions or no values", module.Qualify(resource.String()))
	}
	if from, err := addr.ParseInstance(previous); err == nil && previous != "" {
		change.Previous = &from
	}
	change.Addr, change.Deposed, change.Provider = addr.Instance{Module: module, Resource: resource, Key: key}, deposed, parseShownProvider(provider)
	p.recorded = append(p.recorded, change)
	if deposed != "" {
		return nil
	}
	_, change.isDeclared = p.Arguments(module, resource)
	address := newResourceKey(module, resource)
	if p.changes[address] == nil {
		p.changes[address] = make(map[addr.Key]*Change)
	}
	if p.changes[address][key] != nil {
		return doc.Errorf(node, "an instance of %s appears twice", module.Qualify(resource.String()))
	}
	p.changes[address][key] = change
	return nil
}

// Variable returns the value that the plan was made with. A plan records it
// without its type or sensitivity, and text from -var as a string, so it still
// has to be converted to the declared type.
func (p *Plan) Variable(name string) (cty.Value, bool) {
	if p == nil || !p.variables[name].IsObject() {
		return cty.NilVal, false
	}
	return decoder{}.decodeTyped(p.variables[name].Get("value"), cty.DynamicPseudoType, nil), true
}

// Timestamp returns the result of plantimestamp() in the plan. It reports false if the plan does not record it.
func (p *Plan) Timestamp() (time.Time, bool) {
	if p == nil {
		return time.Time{}, false
	}
	return p.timestamp, !p.timestamp.IsZero()
}

// RecordedChanges returns every entry of resource_changes in file order, including deposed objects and the deletes of a destroy plan.
func (p *Plan) RecordedChanges() []*Change {
	if p == nil {
		return nil
	}
	return p.recorded
}

// Change returns what the plan does to an instance, or nil if it lists none.
// Data sources that were read at plan have no change; they are in Prior.
func (p *Plan) Change(instance addr.Instance) *Change {
	if p == nil {
		return nil
	}
	return p.changes[newResourceKey(instance.Module, instance.Resource)][instance.Key]
}

// Keys returns in order the keys of the instances that exist after the plan,
// including those in Prior that have no change.
func (p *Plan) Keys(module addr.Module, r addr.Resource) []addr.Key {
	if p == nil {
		return nil
	}
	changes := p.changes[newResourceKey(module, r)]
	keys := slices.AppendSeq(p.Prior.Resource(module, r).Keys(), maps.Keys(changes))
	keys = slices.DeleteFunc(keys, func(key addr.Key) bool { return changes[key] != nil && changes[key].Action.removes() })
	slices.SortFunc(keys, addr.Key.Compare)
	return slices.Compact(keys)
}
