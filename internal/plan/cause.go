package plan

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/value"
)

// CauseKind classifies a Cause.
type CauseKind string

// The kinds of cause.
const (
	// Follows means that an argument, a dependency or a trigger refers to another instance that changes.
	Follows CauseKind = "follows"
	// Edited means that an argument has a different value, which originates at Locations.
	Edited CauseKind = "edited"
	// Shifted means that an argument has the value that another index had, because the list at Locations has shifted.
	Shifted CauseKind = "shifted"
	// Keys means that count or for_each, which originates at Locations, produces different instance keys.
	Keys CauseKind = "keys"
	// Declared means that a block was added, removed or moved, or that an object is imported, tainted or replaced on request.
	Declared CauseKind = "declared"
)

// Cause is one reason for a change.
type Cause struct {
	Kind CauseKind
	// Path is the part of the object that changes for this reason. It is empty if the reason is none of its arguments.
	Path value.Path
	// Upstream is the instance that the change follows.
	Upstream *addr.Instance
	// Text completes "because" if Kind alone does not describe the cause.
	Text string
	// Locations are the candidate locations of the edit, the likeliest first. They are not certain without the earlier configuration.
	Locations []Location
}

// Location is a line or an input.
type Location struct {
	// Label names the declaration or input, such as local.cidr.
	Label string
	// Range is nil for a flag, an environment variable or an override.
	Range *hcl.Range
}

// IsAt reports whether both locations are on the same line, or are the same input.
func (p Location) IsAt(other Location) bool { return p.lineKey() == other.lineKey() }

// lineKey identifies a Location by its line. name is the file name or, for a location outside any file, the label.
type lineKey struct {
	name   string
	number int
}

func (p Location) lineKey() lineKey {
	if p.Range == nil {
		return lineKey{name: p.Label}
	}
	return lineKey{p.Range.Filename, p.Range.Start.Line}
}
