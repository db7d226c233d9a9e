package supervise

import (
	"fmt"
	"os"
	"runtime/debug"
	"strings"

	"github.com/zclconf/go-cty/cty/function"
)

// stackVariable is the environment variable that, if non-empty, adds a panic's value and stack to error messages.
// They are omitted by default because the value can contain a secret.
const stackVariable = "HCLCONSOLE_STACK"

// PanicError is a recovered panic.
type PanicError struct {
	value any
	stack []byte
}

// newPanicError must be called during the deferred call that recovered the value, while the stack is intact.
func newPanicError(recovered any) *PanicError {
	switch original := recovered.(type) {
	case *PanicError:
		return original
	case function.PanicError:
		if nested, ok := original.Value.(*PanicError); ok {
			return nested
		}
		return &PanicError{original.Value, original.Stack}
	default:
		return &PanicError{recovered, debug.Stack()}
	}
}

func (e *PanicError) Error() string { return "internal error. " + e.Detail() }

// Detail is the text of a diagnostic whose title is "Internal error".
func (e *PanicError) Detail() string {
	const request = "This is a bug in hclconsole. Please report it, with the input that caused it."
	if stack := e.formatStack(); stack != "" {
		return request + stack
	}
	return request + " Set " + stackVariable + "=1 to print the stack trace."
}

func (e *PanicError) formatStack() string {
	if os.Getenv(stackVariable) == "" {
		return ""
	}
	return fmt.Sprintf("\n\npanic: %v\n\n%s", e.value, strings.TrimSpace(string(e.stack)))
}

// FormatStack returns a paragraph with a panic's value and stack, or "" unless HCLCONSOLE_STACK is set.
// It must be called during the deferred call that recovered the value.
func FormatStack(recovered any) string { return newPanicError(recovered).formatStack() }

// Catch calls work and returns its error, or a *PanicError if it panics.
func Catch(work func() error) (err error) {
	defer func() {
		if recovered := recover(); recovered != nil {
			err = newPanicError(recovered)
		}
	}()
	return work()
}
