// Package evalmode names the views in which a configuration can be evaluated.
package evalmode

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/diag/suggest"
)

// Mode is a view of the configuration.
type Mode uint8

// The modes.
const (
	// Known is the view of terraform console.
	Known Mode = iota
	// Plan is the first plan in an empty workspace.
	Plan
	// Next is the next plan against the prior state.
	Next
	// Validate is the pass that precedes every plan.
	Validate
	// Count is the number of modes.
	Count = iota
)

// List returns every mode.
func List() []Mode { return []Mode{Known, Plan, Next, Validate} }

func (m Mode) String() string { return [...]string{"known", "plan", "next", "validate"}[m] }

// IsPlanning reports whether m is a view of terraform plan.
func (m Mode) IsPlanning() bool { return m == Plan || m == Next }

// Parse returns the mode with the given name.
func Parse(name string) (Mode, error) {
	var names []string
	for _, mode := range List() {
		if mode.String() == name {
			return mode, nil
		}
		names = append(names, mode.String())
	}
	return Known, fmt.Errorf("there is no mode %q; the modes are %s.%s", name, strings.Join(names, ", "), suggest.FormatSuggestion(name, slices.Values(names)))
}
