package repl

import (
	"strings"

	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/render/export"
)

// printDocumentation runs :doc. The name of a function may end in parentheses.
func (e *execution) printDocumentation(query string) error {
	query = strings.TrimSuffix(strings.TrimSuffix(query, ")"), "(")
	found, err := e.view.FindDocumentation(e.Scope.Module, query)
	switch {
	case err != nil:
		return err
	case e.isJSON():
		e.print(export.EncodeDocumentation(e.stdoutPrinter(), found))
	default:
		e.print(e.stdoutPrinter().FormatDocumentation(found))
	}
	return nil
}

func (e *execution) completeDocumentedName(prefix string) service.Completion {
	return service.NewCompletion(prefix, e.view.ListDocumentedNames(e.Scope.Module, prefix))
}
