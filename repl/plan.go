package repl

import (
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/render/export"
)

func (e *execution) printPlan(address string) (err error) {
	var preview service.Preview
	if address == "" {
		preview = e.view.Plan(e.Mode)
	} else if preview, err = e.view.PlanAddress(e.EvalContext, address); err != nil {
		return err
	}
	e.hasFailed = e.hasFailed || preview.Failed()
	switch printer := e.stdoutPrinter(); {
	case e.isJSON():
		e.print(export.EncodePlan(printer, preview))
	case address != "" && len(preview.Changes) == 1 && !preview.Failed():
		e.print(printer.FormatChange(preview.Plan, preview.Changes[0]))
	default:
		e.print(printer.FormatPlan(preview))
	}
	e.printOverrideComment()
	return nil
}
