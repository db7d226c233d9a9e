// Package eval lazily computes the values of a configuration as each of Terraform's passes would, with the provenance of their unknowns and errors.
//
// Values are memoized per mode and module instance, and only what a query depends on is evaluated. The Config of an Evaluator is
// immutable: after an override, a reload or a cancellation, create a new one. The package prints nothing.
//
// [Evaluator] evaluates a [Query] to a [Result]. [Pass] holds the values of one mode. It offers the one walk over module
// instances (walk.go) and read-only handles for what the walk visits (handles.go), on which the packages validate, planner
// and lint are built. [PriorState] is the source of the objects that a plan starts from.
//
// Internally every value is an [Evaluation]: a cty.Value with its origin, assumptions and diagnostics. The modes differ mainly in their
// view, which computes the values of resources (view_*.go). The files origin_*.go implement provenance.Origin.
package eval

import (
	"context"
	"slices"
	"time"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/internal/lang/funcs"
	"github.com/hclconsole/hclconsole/internal/lang/release"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/chain"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/state"
	"github.com/hclconsole/hclconsole/loader"
)

// Config is everything that values depend on.
type Config struct {
	Project *loader.Project
	// PriorState is what the next plan starts from. nil means that there is no state.
	PriorState PriorState
	// Plan is a real plan, or nil.
	Plan    *state.Plan
	Schemas *schema.Catalog
	Release release.Release
	// ForeignPlan is a real plan that does not fit the root module at all. It is consulted only if Plan is nil, and only for its deletes and replacements.
	ForeignPlan *state.Plan
	// AppliedLabel, if non-empty, enables simulated apply and names the applied configuration in messages. Data sources are
	// then not deferred, and the values that only an apply would give are missing.
	AppliedLabel string
	// Plugins, if non-nil, runs the installed providers.
	Plugins provider.Backend
	// Overrides apply in order, so a later one wins.
	Overrides []Override
	// Replace lists the instances to plan as replaced.
	Replace []addr.Instance
	// Destroy makes the next plan delete every object and output, as terraform plan -destroy does.
	Destroy bool
	// Reveal lets messages and traces show sensitive values.
	Reveal bool
	// IsDetached drops the origin of each LastValue, so that the Evaluator can run beside the one that computed it.
	IsDetached bool
	// OverlapsSecret, if non-nil, reports whether a range overlaps an expression whose literals are redacted.
	OverlapsSecret func(hcl.Range) bool
	// OnFileAccess, if non-nil, is called before each file is read, possibly from several goroutines.
	OnFileAccess func(path string)
}

// Evaluator evaluates queries against one Config. Pass.EvaluateAll may run concurrently for different modes; nothing else is safe for concurrent use.
type Evaluator struct {
	ctx       context.Context
	config    Config
	graph     *graph.Graph
	cache     *funcs.Cache
	providers *chain.Providers
	// triedMoves apply after the configuration's moved blocks.
	triedMoves []plan.Pair
	now        time.Time
	passes     [evalmode.Count]*Pass
	// partial is the result of Partial. In that Evaluator it points to itself.
	partial    *Evaluator
	omitsSteps bool
	// omitsRootDefaults makes a root variable that takes its default a missing value.
	omitsRootDefaults bool
}

// New returns an Evaluator. Its results are invalid once ctx is cancelled.
func New(ctx context.Context, config Config) *Evaluator {
	if config.Schemas == nil {
		// Only a schema file could make this fail.
		config.Schemas, _ = schema.Open(schema.Options{Locked: config.Project.Locked})
	}
	if config.PriorState == nil {
		config.PriorState = StateFile{}
	}
	providers := chain.New(config.Project, config.Schemas, config.Plugins)
	return &Evaluator{ctx: ctx, config: config, graph: graph.New(), cache: &funcs.Cache{}, providers: providers, now: time.Now()}
}

// Config returns what the Evaluator was built from.
func (e *Evaluator) Config() Config { return e.config }

// As returns an Evaluator that differs only in the release that it emulates.
func (e *Evaluator) As(r release.Release) *Evaluator {
	other := e.Fork()
	other.config.Release = r
	return other
}

// With returns an Evaluator that has one more override.
func (e *Evaluator) With(override Override) *Evaluator {
	other := e.Fork()
	other.config.Overrides = append(slices.Clip(e.config.Overrides), override)
	return other
}

// WithMoves returns an Evaluator that applies moves after the moved blocks of the configuration.
func (e *Evaluator) WithMoves(moves []plan.Pair) *Evaluator {
	other := e.Fork()
	other.triedMoves = slices.Clone(moves)
	return other
}

// WithSimulatedApply returns an Evaluator whose Config.AppliedLabel is label.
func (e *Evaluator) WithSimulatedApply(label string) *Evaluator {
	other := e.Fork()
	other.config.AppliedLabel = label
	return other
}

// WithoutRootDefaults returns an Evaluator in which a root variable that would take its default is a missing value.
func (e *Evaluator) WithoutRootDefaults() *Evaluator {
	other := e.Fork()
	other.omitsRootDefaults = true
	return other
}

// Fork returns an Evaluator of the same Config that has evaluated nothing yet.
func (e *Evaluator) Fork() *Evaluator {
	return &Evaluator{ctx: e.ctx, config: e.config, graph: e.graph, cache: e.cache, providers: e.providers, now: e.now}
}

// Loaded returns the child modules that evaluation has loaded so far.
func (e *Evaluator) Loaded() []*loader.Module {
	var modules []*loader.Module
	for _, p := range e.passes {
		if p != nil {
			modules = append(modules, p.loaded...)
		}
	}
	if e.partial != nil && e.partial != e {
		modules = append(modules, e.partial.Loaded()...)
	}
	return modules
}

// Pass returns the pass of mode, which is the same for every call.
func (e *Evaluator) Pass(mode evalmode.Mode) *Pass {
	if e.passes[mode] == nil {
		e.passes[mode] = newPass(e, mode)
	}
	return e.passes[mode]
}

// TemplateText returns the text of a template that has been rendered, by the file name in its ranges, or nil.
func (e *Evaluator) TemplateText(filename string) []byte {
	for _, p := range e.passes {
		if p == nil {
			continue
		}
		if text := p.functions.TemplateText(filename); text != "" {
			return []byte(text)
		}
	}
	return nil
}
