// Package limit defines the bounds that keep any input from exhausting the stack or the memory, or from running too long. Go
// cannot recover from the first two, so sizes are checked before the work is done.
package limit

import (
	"errors"
	"fmt"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag/code"
)

// The limits. docs/limits.md states them for users.
const (
	Nesting       = 1_000
	OperatorChain = 10_000
	Steps         = 5_000_000
	Elements      = 5_000_000
	StringBytes   = 64 << 20
	Exponent      = 10_000
	ModuleDepth   = 64
	Instances     = 1_000_000
)

// Error reports that a limit was exceeded. Terraform has no such limits, so try and can must not treat it as a failure of the
// expression.
type Error struct {
	// Name is the limit as the manual calls it, such as "nesting".
	Name string
	// Reason describes what was too large, and the bound.
	Reason string
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s (the %s limit of hclconsole)", e.Reason, e.Name)
}

// Heading implements code.Titled.
func (*Error) Heading() code.Heading { return code.LimitExceeded.Heading() }

// Exceeded returns the error for the named limit.
func Exceeded(name, format string, args ...any) *Error {
	return &Error{Name: name, Reason: fmt.Sprintf(format, args...)}
}

// Diagnostic returns the error as a diagnostic at the range subject.
func (e *Error) Diagnostic(subject hcl.Range) *hcl.Diagnostic {
	return &hcl.Diagnostic{
		Severity: hcl.DiagError,
		Summary:  code.LimitExceeded.Title(),
		Detail:   "Stopped because " + e.Error() + ".",
		Subject:  &subject,
		Extra:    e,
	}
}

// FindError returns the limit that err reports, also when err is or wraps HCL diagnostics.
func FindError(err error) *Error {
	if exceeded, ok := errors.AsType[*Error](err); ok {
		return exceeded
	}
	diags, _ := errors.AsType[hcl.Diagnostics](err)
	for _, diagnostic := range diags {
		if exceeded, ok := diagnostic.Extra.(*Error); ok {
			return exceeded
		}
		if call, ok := diagnostic.Extra.(interface{ FunctionCallError() error }); ok {
			if exceeded := FindError(call.FunctionCallError()); exceeded != nil {
				return exceeded
			}
		}
	}
	return nil
}
