package repl

import (
	"cmp"
	"slices"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/service"
)

// echoesAssignments reports whether a person reads the output, as opposed to a script.
func (e *execution) echoesAssignments() bool {
	return e.isInteractive && cmp.Or(e.options.Format, Text) == Text
}

// evaluateAssigned returns the first of expressions that has a value, as it may be printed after an assignment.
func (e *execution) evaluateAssigned(expressions ...string) (service.Result, bool) {
	for _, expression := range expressions {
		if result, err := e.view.Evaluate(e.newQuery(expression)); err == nil && !result.Failed() {
			if e.isSecret && !result.Value.ContainsMarked() && !e.view.ShowsSensitive() {
				result.Value = redact.Mark(result.Value)
			}
			// The entry itself is the override.
			result.Overrides = slices.DeleteFunc(result.Overrides, func(address string) bool {
				return address == expression || address == e.Scope.Module.Qualify(expression)
			})
			return result, true
		}
	}
	return service.Result{}, false
}

// echoAssignment prints the new value of address. An address without its instance key has no value, so expression stands for it.
func (e *execution) echoAssignment(address, expression string) {
	candidates := []string{address, expression}
	if e.isSecret {
		candidates = candidates[:1]
	}
	if result, found := e.evaluateAssigned(candidates...); found {
		e.print(e.stdoutPrinter().FormatResult(result, nil))
	}
}

// echoLocals prints a line for each local that a locals block has set.
func (e *execution) echoLocals() {
	for _, address := range e.view.ListLatestChanges() {
		if result, found := e.evaluateAssigned(address); found {
			e.print(escape.Line(address) + " = " + e.stdoutPrinter().FormatBrief(result.TracedValue) + "\n")
		}
	}
}
