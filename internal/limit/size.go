package limit

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// maxValueBytes bounds all the strings of one value together.
const maxValueBytes = 4 * StringBytes

// CheckSize rejects a value that is too large to walk. Values share their
// parts, so forty cheap steps can build one that no function could finish reading.
func CheckSize(v cty.Value) *Error { return CheckSummary(new(ctymem.Memo).Summarise(v)) }

// CheckSummary is CheckSize for a caller that keeps a ctymem.Memo.
func CheckSummary(s ctymem.Summary) *Error {
	switch {
	case s.Depth > Nesting:
		return Exceeded("nesting", "a value is nested more than %d levels deep", Nesting)
	case s.Elements > Elements:
		return Exceeded("elements", "a value has more than %d elements", Elements)
	case s.Bytes > maxValueBytes:
		return Exceeded("string size", "the strings of one value hold more than %d MB", maxValueBytes>>20)
	}
	return nil
}
