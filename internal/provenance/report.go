package provenance

import (
	"cmp"
	"iter"
	"path/filepath"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value"
)

// TracedValue is a value with its origin. Its methods evaluate on demand, so they must not run concurrently with the evaluator.
type TracedValue struct {
	Value  cty.Value
	Origin Origin
}

// Causes returns the causes of all unknowns at, under or around path.
func (v TracedValue) Causes(path value.Path) []UnknownCause {
	return From(v.Origin, Query{Path: path}).UnknownCauses()
}

// Kinds returns the union of the kinds of those causes.
func (v TracedValue) Kinds(path value.Path) UnknownKind {
	return From(v.Origin, Query{Path: path}).Kinds()
}

// Provenance returns the sources of the value, and what makes it sensitive or ephemeral.
func (v TracedValue) Provenance() Report {
	return Join(From(v.Origin, Query{Goal: Secrets}), From(v.Origin, Query{Goal: ValuesAndReplacements})).Report()
}

// Report holds the leaves of a Graph that are shown to users. It does not retain the evaluator.
type Report struct {
	// In each origin, SourceKind is set, Address names the nearest declaration, and Range has a cleaned file name.
	Origins []Cause
	Notes   []ReachedNote
}

// Unknown is the SourceKind, in a Report, of the source of an unknown value.
const Unknown SourceKind = "unknown"

// TemplateStringFile is the file name in the ranges of a template that templatestring renders.
const TemplateStringFile = "<templatestring argument>"

// Report returns the leaves of the graph that are shown to users.
func (g *Graph) Report() Report {
	var report Report
	causes, notes := g.Leaves()
	for _, cause := range causes {
		// The literals of a template in a string are in no file. The origin of the string is listed instead.
		if cause.Role != OtherKey && (cause.Range == nil || cause.Range.Filename != TemplateStringFile) {
			report.Origins = append(report.Origins, cause.Normalize())
		}
	}
	for _, reached := range notes {
		if reached.Role != OtherKey && reached.Role != Overridden && !reached.Background {
			reached.Note = new(*reached.Note)
			reached.Range = *CleanRange(&reached.Range)
			report.Notes = append(report.Notes, reached)
		}
	}
	return report
}

// Normalize returns a copy of c in the form that Report.Origins has.
func (c Cause) Normalize() Cause {
	c.Source = new(*c.Source)
	c.SourceKind, c.Range = cmp.Or(c.SourceKind, Unknown), CleanRange(c.Range)
	c.Because, c.Identity = nil, nil
	// The search stops at a reference, which leads out of an expression that has no name.
	for path := c.Back(); path != nil && path.Kind != ReferenceStep && c.Address == ""; path = path.Next {
		if path.IsNamed() {
			c.Address = path.Label
		}
	}
	return c
}

// Backward yields the steps from the leaf to the query, with cleaned file names.
func (r Route) Backward() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		for path := r.Back(); path != nil; path = path.Next {
			step := path.Step
			step.Range = *CleanRange(&step.Range)
			if !yield(step) {
				return
			}
		}
	}
}

// CleanRange returns a copy of a range, which may be nil, with the file name in the loader's form.
// The name of a template or data file is otherwise as the configuration wrote it.
func CleanRange(original *hcl.Range) *hcl.Range {
	if original == nil || original.Filename == "" {
		return original
	}
	cleaned := *original
	cleaned.Filename = filepath.ToSlash(filepath.Clean(original.Filename))
	return &cleaned
}
