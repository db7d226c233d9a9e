package provider

// UndeterminedArgument is a top-level argument whose effect on an existing object could not be determined.
type UndeterminedArgument struct {
	Name  string
	Cause UndeterminedCause
	// MayForce is true if a change of the argument could require a replacement, of this object or of one that refers to it.
	MayForce bool
}

// UndeterminedCause is the reason for an UndeterminedArgument.
type UndeterminedCause uint8

// The causes.
const (
	// MissingValue means that the configured value is missing, and was assumed to equal the prior value.
	MissingValue UndeterminedCause = iota
	// NoComparison means that the configured and the prior value differ, and no metadata specifies whether the provider plans a change for
	// that.
	NoComparison
	// NoReplacementRule means that the argument changes, and no metadata specifies whether that requires a replacement.
	NoReplacementRule
)
