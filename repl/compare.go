package repl

import (
	"errors"
	"strings"

	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/render/export"
)

const versionsFlag = "--versions"

func (e *execution) compare(argument string) error {
	if word, rest := cutWord(argument); word == versionsFlag || "-"+word == versionsFlag {
		return e.compareReleases(rest)
	}
	if argument == "" {
		return e.printDifferences()
	}
	results, err := e.view.CompareModes(e.newQuery(argument))
	switch printer := e.stdoutPrinter(); {
	case err != nil:
		return err
	case e.isJSON():
		e.print(export.EncodeJSON(export.NewComparison(printer, argument, results)))
	default:
		inPlan := results[1].Result
		e.print(printer.FormatViews(results) + printer.FormatCaveats(inPlan))
	}
	return nil
}

// printDifferences lists the locals and outputs of the current module that differ between known and plan.
func (e *execution) printDifferences() error {
	differences, err := e.view.ListDifferences(e.Scope.Module, e.newQuery, e.isJSON())
	if err != nil {
		return err
	}
	printer := e.stdoutPrinter()
	switch {
	case e.isJSON():
		records := make([]export.Comparison, len(differences))
		for index, difference := range differences {
			records[index] = export.NewComparison(printer, difference.Address, difference.Results)
		}
		printField(e, "differences", records)
	case len(differences) == 0:
		e.printComment("every local and output is the same in known and plan")
	default:
		rows := [][]string{{"", "known", "plan"}}
		for _, difference := range differences {
			known, planned := difference.Results[0].Result, difference.Results[1].Result
			knownCell, plannedCell := printer.FormatOutcome(known), printer.FormatOutcome(planned)
			if knownCell == plannedCell {
				// The summaries do not show the difference, but the values may.
				knownCell, plannedCell = printer.FormatBrief(known.TracedValue), printer.FormatBrief(planned.TracedValue)
			}
			rows = append(rows, []string{difference.Address, knownCell, plannedCell})
		}
		e.printTable(rows)
	}
	e.printOverrideComment()
	return nil
}

func (e *execution) compareReleases(text string) error {
	if text == "" {
		return errors.New("the command is written :diff --versions EXPR")
	}
	results, err := e.view.CompareReleases(e.newQuery(text))
	switch {
	case err != nil:
		return err
	case e.isJSON():
		e.printReleasesJSON(text, results)
	default:
		e.printReleasesTable(results)
	}
	return nil
}

func (e *execution) printReleasesJSON(text string, results []service.ReleaseResult) {
	type releaseJSON struct {
		Releases   string   `json:"releases"`
		Behaviours []string `json:"behaviours,omitempty"`
		export.Record
	}
	record := struct {
		Expr     string        `json:"expr"`
		Versions []releaseJSON `json:"versions"`
	}{Expr: text}
	for _, result := range results {
		resultRecord := export.NewRecord(e.stdoutPrinter(), "", e.Mode, result.Result)
		record.Versions = append(record.Versions, releaseJSON{result.Releases.Label, result.Changes, resultRecord})
	}
	e.print(export.EncodeJSON(record))
}

func (e *execution) printReleasesTable(results []service.ReleaseResult) {
	printer := e.stdoutPrinter()
	var rows [][]string
	for _, result := range results {
		outcome := printer.FormatOutcome(result.Result)
		if !result.Result.Failed() {
			outcome = printer.FormatBrief(result.Result.TracedValue) + "  # " + outcome
		}
		rows = append(rows, []string{result.Releases.Label, outcome})
		if len(result.Changes) > 0 {
			rows = append(rows, []string{"", "↳ " + strings.Join(result.Changes, "; ")})
		}
	}
	e.printTable(rows)
	if len(results) == 1 {
		e.printComment("the same in every release that hclconsole distinguishes")
	}
}
