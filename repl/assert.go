package repl

import (
	"slices"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/render/export"
)

func (e *execution) assertCondition(text string) error {
	query := e.newQuery(text)
	result, failure, err := e.view.Assert(query)
	if err != nil {
		return err
	}
	if failure == nil && !result.Failed() {
		if e.isJSON() {
			return e.printResult(text, result, nil)
		}
		e.printDiagnostics(result)
		e.printStderr(e.stderrPrinter().FormatCaveats(service.Result{Caveats: result.Caveats, IsReducedByProviders: result.IsReducedByProviders}))
		return nil
	}
	explanation, err := e.view.Explain(query)
	if err != nil {
		return err
	}
	e.hasFailed = true
	e.recordFrame(result.Err())
	switch printer := e.stderrPrinter(); {
	case e.isJSON():
		if failure != nil {
			explanation.Result.Diagnostics = slices.Concat([]diag.Diagnostic{*failure}, result.Diagnostics)
		}
		e.print(export.EncodeExplanation(e.stdoutPrinter(), text, explanation))
	case failure != nil:
		e.printStderr(printer.FormatDiagnostic(*failure, e.Mode) + "\n" + printer.FormatExplanation(text, explanation))
	default:
		e.printStderr(printer.FormatExplanation(text, explanation))
	}
	return nil
}
