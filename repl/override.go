package repl

import (
	"errors"
	"strings"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/listformat"
	"github.com/hclconsole/hclconsole/internal/service"
)

func (e *execution) setValue(assignment string) error {
	address, expression, found := cutAssignment(assignment)
	if !found || expression == "" {
		// The address is not known, so it may be that of a secret.
		e.isSecret = true
		return errors.New("the command is written :set ADDRESS = EXPR")
	}
	_, wasDefined := e.view.FindScratchName(address)
	if err := e.finishAssignment(e.view.Set(address, e.newQuery(expression))); err != nil {
		return err
	}
	if declared := e.view.SuggestDeclaredLocal(e.Scope.Module, address); declared != "" && !wasDefined {
		e.printNotice("%s is a new local; did you mean %s?", address, declared)
	}
	if e.echoesAssignments() {
		e.echoAssignment(address, expression)
	}
	return nil
}

func (e *execution) setLocals(block string) error {
	err := e.finishAssignment(e.view.SetLocals(e.newQuery(block), e.newQuery))
	if err == nil && e.echoesAssignments() && strings.Contains(block, "=") {
		e.echoLocals()
	}
	return err
}

// finishAssignment takes the results of service.View.Set, and forgets the typed text if it is secret.
func (e *execution) finishAssignment(view *service.View, isSecret bool, err error) error {
	e.isSecret = isSecret
	if isSecret && !e.view.ShowsSensitive() {
		clear(e.sources)
	}
	return e.switchView(view, err)
}

func (e *execution) makeUnknown(address string) error {
	return e.switchView(e.view.MakeUnknown(e.EvalContext, address))
}

func (e *execution) unsetValue(address string) error {
	return e.switchView(e.view.Unset(e.Scope.Module, address))
}

func (e *execution) undoOverride(string) error {
	const maxNamedAddresses = 3
	view, addresses, err := e.view.Undo()
	if err == nil && e.isInteractive {
		e.printNotice("reverted %s", listformat.Abbreviate(addresses, maxNamedAddresses))
	}
	return e.switchView(view, err)
}

// printScratchSource prints the definition of a scratch name as it was typed.
func (e *execution) printScratchSource(scratch service.Override) {
	if text := scratch.Address + " = " + scratch.Expression; e.isJSON() {
		printField(e, "source", []declarationJSON{{Address: scratch.Address, Text: text}})
	} else {
		e.print(e.stdoutPrinter().Highlight(escape.Source(text)) + "\n")
	}
}

// printOverrideComment ends a text listing that any override may have changed.
func (e *execution) printOverrideComment() {
	var addresses []string
	for _, override := range e.view.ListOverrides() {
		if !override.IsScratch {
			addresses = append(addresses, override.Address)
		}
	}
	if len(addresses) > 0 && !e.isJSON() {
		e.printComment("with your override of " + strings.Join(addresses, ", "))
	}
}
