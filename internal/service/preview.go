package service

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/lang/funcs"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/session"
	"github.com/hclconsole/hclconsole/internal/supervise"
)

// Previewer evaluates unfinished expressions beside the queries of a View. It has its own snapshot and evaluator, which
// never run a provider or reveal a secret, so the View records neither its values nor the files that it reads.
// It is safe for concurrent use.
type Previewer struct {
	// lock has an element while a preview runs, even an abandoned one. It guards the other fields.
	lock chan struct{}
	// snapshot is the private copy of original.
	original, snapshot *session.Snapshot
	// view is nil, or the private copy of the Views that share sourceEvaluator, which differ only in the value of _.
	view            *View
	sourceEvaluator *eval.Evaluator
}

// NewPreviewer returns a Previewer that has loaded nothing yet.
func NewPreviewer() *Previewer { return &Previewer{lock: make(chan struct{}, 1)} }

// Preview closes the open brackets of query, evaluates it with the inputs of source and returns what format makes of the result.
// format must not retain the result. Preview returns "" if the query fails, if ctx is cancelled, or if source could give
// another value. source may be in use on another goroutine.
func (p *Previewer) Preview(ctx context.Context, source *View, query Query, format func(Result) string) string {
	query.Text = syntax.CloseGroups(query.Text)
	text, err := supervise.Run(ctx, func(ctx context.Context) (string, error) {
		select {
		case p.lock <- struct{}{}:
			defer func() { <-p.lock }()
		case <-ctx.Done():
			return "", ctx.Err()
		}
		if err := p.updateSnapshot(source); err != nil || ctx.Err() != nil {
			return "", err
		}
		view := p.view
		if view == nil || p.sourceEvaluator != source.evaluator {
			view = newPreviewView(source, p.snapshot)
		}
		// The memoised values are invalid after a panic or a cancellation.
		p.sourceEvaluator, p.view = source.evaluator, nil
		stop := context.AfterFunc(ctx, view.lifetime.cancel)
		text := view.WithLastValue(source.lastValue).previewQuery(query, source.snapshot.Options.Providers, format)
		if stop() {
			p.view = view
		}
		return text, nil
	})
	if memoryErr, ok := errors.AsType[*supervise.MemoryError](err); ok {
		memoryErr.Reclaim(ctx)
	}
	if ctx.Err() != nil {
		return ""
	}
	return text
}

// updateSnapshot loads the files as the next query of source would find them, unless p has them already.
func (p *Previewer) updateSnapshot(source *View) error {
	if p.original == source.snapshot && len(p.snapshot.ListChangedFiles()) == 0 {
		return nil
	}
	options := source.snapshot.Options
	if options.Pull && len(source.ListChangedFiles()) > 0 {
		return errors.New("a reload could pull the state")
	}
	options.Providers, options.ShowSensitive = false, false
	// A cancelled load would discard the parsed files of the whole session.
	snapshot, err := source.snapshot.With(source.lifetime.parent, options)
	if err == nil {
		p.original, p.snapshot, p.view = source.snapshot, snapshot, nil
	}
	return err
}

// newPreviewView returns a View of snapshot with the overrides of source, which shares no mutable data with source.
func newPreviewView(source *View, snapshot *session.Snapshot) *View {
	inputs := source.viewInputs
	inputs.snapshot, inputs.bindings = snapshot, slices.Clone(inputs.bindings)
	for index, binding := range inputs.bindings {
		// The origin belongs to the evaluator of source. If that reveals secrets, it has not marked all of them.
		if source.ShowsSensitive() {
			binding.Value = redact.Mark(binding.Value)
		}
		inputs.bindings[index].TracedValue = provenance.TracedValue{Value: binding.Value}
	}
	view := newView(newLifetime(source.lifetime.parent), inputs)
	config := view.evaluator.Config()
	config.IsDetached = true
	view.evaluator = eval.New(view.lifetime.ctx, config)
	return view
}

// previewQuery returns "" for a query that fails, unmarks a secret or calls an impure function. If hasProviders is true, it also does
// for a result that running them could change.
func (v *View) previewQuery(query Query, hasProviders bool, format func(Result) string) string {
	expr, err := query.parse()
	if err != nil || slices.ContainsFunc(listCalledFunctions(expr), func(name string) bool {
		return funcs.IsImpure(name) || strings.TrimPrefix(name, "core::") == "nonsensitive" || hasProviders && strings.HasPrefix(name, "provider::")
	}) {
		return ""
	}
	parsed, err := v.parseQuery(query)
	if err != nil {
		return ""
	}
	result := v.evaluator.EvaluateWithoutSteps(parsed)
	if result.Failed() || hasProviders && result.IsReducedByProviders {
		return ""
	}
	return format(result)
}

func listCalledFunctions(expr hclsyntax.Expression) []string {
	var names []string
	_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
		if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall {
			names = append(names, call.Name)
		}
		return nil
	})
	return names
}

// FindSignature returns the signature of the innermost known function whose call is open at the end of text, or "", and the index of
// the current argument.
func FindSignature(text string) (signature string, argumentIndex int) {
	for _, group := range slices.Backward(syntax.ParsePrefix(text).Groups) {
		if group.Function == "" {
			continue
		}
		if doc, found := funcs.Describe(group.Function); found {
			return doc.Signature, group.ArgumentIndex
		}
	}
	return "", 0
}
