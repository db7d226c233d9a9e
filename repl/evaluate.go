package repl

import (
	"cmp"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/listformat"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/render/export"
)

func (e *execution) evaluate(text string) (err error) {
	var result service.Result
	var inPlan *service.Result
	switch query := e.newQuery(text); cmp.Or(e.options.Format, Text) {
	case Text:
		result, inPlan, err = e.view.EvaluateWithPlan(query)
	case JSON:
		result, inPlan, err = e.view.EvaluateWithFallback(query)
	default:
		result, err = e.view.Evaluate(query)
	}
	if err != nil {
		return err
	}
	e.recordOutcome(result)
	e.view = e.view.RecordResult(result)
	return e.printResult(text, result, inPlan)
}

// recordOutcome fails the entry if result has an error, and keeps the frame of that error for :frame.
func (e *execution) recordOutcome(result service.Result) {
	e.hasFailed = e.hasFailed || result.Failed()
	e.recordFrame(result.Err())
}

// printResult prints the result of the expression text. inPlan is its result in mode plan, or nil.
func (e *execution) printResult(text string, result service.Result, inPlan *service.Result) error {
	printer := e.stdoutPrinter()
	if e.isJSON() {
		e.print(export.EncodeResult(printer, text, e.Mode, result, inPlan))
		return nil
	}
	e.printDiagnostics(result)
	switch {
	case result.Failed():
	case e.options.Format == Value:
		e.printVerbatim(printer.FormatExact(cmp.Or(result.TerraformValue, result.Value)))
	case e.options.Format == Raw:
		raw, err := printer.FormatRaw(result.Value)
		if err != nil {
			return err
		}
		e.printVerbatim(raw)
	default:
		e.print(printer.FormatResult(result, inPlan))
		if paths := e.view.ListPlannedPaths(result, inPlan); len(paths) > 0 {
			e.print(printer.FormatPlanFallback(result, *inPlan, paths))
		}
	}
	return nil
}

// printDiagnostics prints the errors and warnings of result. Many instances can fail alike, so it abridges them.
func (e *execution) printDiagnostics(result service.Result) {
	const maxDiagnostics = 5
	printer, count := e.stderrPrinter(), 0
	for _, diagnostic := range e.foldIndirectWarnings(result.Diagnostics) {
		if diagnostic.Severity != diag.Error && len(diagnostic.Causes) == 0 && !e.isUnabridged {
			// A warning that depends on neither the mode nor the values would accompany every result from that part of the module.
			e.printDiagnosticOnce(diagnostic, e.Mode)
			continue
		}
		count++
		if count > maxDiagnostics && !e.isUnabridged {
			continue
		}
		if count > 1 {
			e.printStderr("\n")
		}
		e.printStderr(printer.FormatDiagnostic(diagnostic, e.Mode))
	}
	if count > maxDiagnostics && !e.isUnabridged {
		e.printNotice("… %s (:all shows them)", listformat.FormatOmittedNouns(count-maxDiagnostics, "diagnostic"))
	}
	if result.Failed() {
		e.printStderr(printer.FormatCaveats(service.Result{Overrides: result.Overrides}))
	}
}

func (e *execution) printDiagnosticOnce(diagnostic diag.Diagnostic, mode evalmode.Mode) {
	e.printStderrOnce(newDiagnosticKey(diagnostic), e.stderrPrinter().FormatDiagnostic(diagnostic, mode)+"\n")
}

func (e *execution) printType(text string) error {
	result, err := e.view.Evaluate(e.newQuery(text))
	if err != nil {
		return err
	}
	e.recordOutcome(result)
	switch printer := e.stdoutPrinter(); {
	case e.isJSON() && result.Failed():
		return &service.DiagnosticError{Diagnostic: *result.Err()}
	case e.isJSON():
		e.print(export.EncodeType(printer, text, e.Mode, result.Value))
	default:
		e.printDiagnostics(result)
		if !result.Failed() {
			e.print(printer.FormatType(result.Value) + printer.FormatCaveats(result))
		}
	}
	return nil
}

func (e *execution) evaluateInUnit(text string) error {
	if text == "" {
		return e.printUnitNames()
	}
	result, err := e.view.EvaluateInUnit(e.newQuery(text))
	if err != nil {
		return err
	}
	e.recordOutcome(result)
	e.view = e.view.RecordResult(result)
	return e.printResult(text, result, nil)
}

func (e *execution) printUnitNames() error {
	names, err := e.view.ListUnitNames()
	switch {
	case err != nil:
		return err
	case e.isJSON():
		printField(e, "names", append([]string{}, names...))
	default:
		for _, name := range names {
			e.print(escape.Line(name) + "\n")
		}
	}
	return nil
}
