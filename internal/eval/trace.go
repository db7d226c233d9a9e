package eval

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/lang/interp"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

// Step is a sub-expression with its value and the steps inside it.
type Step struct {
	// Range is the source range of the step, unless Label is set.
	Range hcl.Range
	Label string
	// TracedValue has cty.NilVal for a step that has no value of its own.
	provenance.TracedValue
	// Error is the title of the error, if the step failed.
	Error string
	// Note is a note on the step, such as "not taken".
	Note string
	// Repeated is true if the step is one of many similar ones, which a renderer may fold.
	Repeated bool
	Children []Step
}

// Trace returns the evaluation steps of the result. There are none if the expression was rejected before evaluation.
func (r Result) Trace() []Step {
	steps := exportSteps(traceOrigin(r.Origin, nil))
	if r.redactSteps != nil {
		r.redactSteps(steps)
	}
	return steps
}

func exportSteps(traces []*interp.Trace) []Step {
	steps := make([]Step, len(traces))
	for n, t := range traces {
		steps[n] = Step{
			Range: *provenance.CleanRange(&t.Range), Label: t.Label, TracedValue: provenance.TracedValue{Value: t.Value, Origin: t.Origin},
			Note: t.Note, Repeated: t.Repeated, Children: exportSteps(t.Children),
		}
		if t.Error != nil {
			steps[n].Error = t.Error.Summary
		}
	}
	return steps
}

// Trace continues a trace into the body of a resource.
func (o instanceOrigin) Trace(path value.Path) []*interp.Trace {
	return o.traceBody(o.instance.evaluateArguments(), path)
}

func (o instanceOrigin) traceBody(args *Body, path value.Path) []*interp.Trace {
	names := slices.Concat(slices.Sorted(maps.Keys(args.attrs)), slices.Sorted(maps.Keys(args.blocks)))
	if len(path) > 0 {
		names, path = []string{path[0].Name()}, path[1:]
	}
	p := o.instance.resource.module.pass
	var traces []*interp.Trace
	for _, name := range names {
		if list := args.blocks[name]; list != nil {
			if item, rest, ok := list.findItem(path); ok && len(path) > 0 {
				traces = append(traces, o.traceBody(item, rest)...)
			} else {
				traces = append(traces, list.traceSources()...)
			}
		} else if given, ok := args.attrs[name]; ok && p.mode != evalmode.Known && (!args.schema.Attributes[name].Sensitive || p.config.Reveal) {
			traces = append(traces, &interp.Trace{Label: "argument " + name, Children: traceOrigin(given.origin, nil)})
		}
	}
	return traces
}

func (l *blockList) traceSources() []*interp.Trace {
	var traces []*interp.Trace
	for _, source := range l.sources {
		at := fmt.Sprintf("%s:%d", source.block.Header.Filename, source.block.Header.Start.Line)
		trace := &interp.Trace{Label: fmt.Sprintf("block %s (%s)", source.block.Type, at), Note: fmt.Sprintf("%d blocks", source.count)}
		if source.count == 1 {
			trace.Note = "1 block"
		}
		if source.block.Dynamic != nil {
			trace.Label = fmt.Sprintf("dynamic %q (%s)", source.block.Type, at)
			trace.Children = traceOrigin(source.forEach.origin, nil)
			if !source.forEach.value.IsKnown() {
				trace.Note = "an unknown number of blocks"
			} else if source.forEach.value.IsMarked() {
				trace.Note = "a sensitive number of blocks"
			}
		}
		traces = append(traces, trace)
	}
	return traces
}
