package loader

import (
	"strings"

	"github.com/hashicorp/go-version"
)

// RequestsSameModule reports whether the source and version of c and other are equal after normalization.
func (c *Call) RequestsSameModule(other *Call) bool {
	if !isSameSource(c.Source, other.Source) && !isSameSource(other.Source, c.Source) {
		return false
	}
	constraints, err := version.NewConstraint(c.Version)
	otherConstraints, otherErr := version.NewConstraint(other.Version)
	// Equals ignores the number of segments, which the operator ~> depends on.
	return c.Version == other.Version ||
		err == nil && otherErr == nil && constraints.Equals(otherConstraints) && strings.Count(c.Version, ".") == strings.Count(other.Version, ".")
}
