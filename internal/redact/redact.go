// Package redact holds the one policy for secrets: which source text, which parts of a value and which messages must not be printed without
// --show-sensitive.
//
// [Source] redacts the text of a file. A file format supplies only what the file does not declare itself: declarations from other files, and
// ranges. The functions on values add marks for display, and [Label] prints a marked value. A value with such marks must never be evaluated
// again, because Terraform does not have them.
package redact

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/value"
)

// Detail replaces the detail of a diagnostic that could quote a secret.
const Detail = "The explanation is redacted, as it could quote a sensitive or ephemeral value. Use --show-sensitive to see it."

// SensitiveLabel replaces a sensitive value or key.
const SensitiveLabel = "(sensitive value)"

// CanQuoteValues reports whether the detail of a diagnostic with that code may hold the operands of the expression that failed.
func CanQuoteValues(kind code.Code) bool {
	return kind == code.InvalidFunctionArgument || kind == code.ErrorInFunctionCall || kind == code.DuplicateObjectKey || kind == code.InconsistentConditional
}

// Label returns the text to print in place of v, or "" if v itself has no mark.
func Label(v cty.Value) string {
	switch {
	case !v.IsMarked():
		return ""
	case v.HasMark(value.Sensitive):
		return SensitiveLabel
	default:
		return "(ephemeral value)"
	}
}
