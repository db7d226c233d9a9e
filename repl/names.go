package repl

import (
	"github.com/hclconsole/hclconsole/render/export"
)

type declarationJSON struct {
	Address string `json:"address"`
	File    string `json:"file"`
	Line    int    `json:"line"`
	Text    string `json:"text,omitempty"`
}

func (e *execution) printSource(address string) error {
	if scratch, found := e.view.FindScratchName(address); found {
		e.printScratchSource(scratch)
		return nil
	}
	declaration, err := e.view.FindDeclaration(e.Scope.Module, address)
	if err != nil {
		return err
	}
	printer := e.stdoutPrinter()
	if !e.isJSON() {
		for _, part := range declaration.Ranges {
			e.print(printer.FormatDeclaration(part))
		}
		return nil
	}
	var records []declarationJSON
	for _, part := range declaration.Ranges {
		records = append(records, declarationJSON{declaration.Address, part.Filename, part.Start.Line, printer.ReadLines(part)})
	}
	printField(e, "source", records)
	return nil
}

func (e *execution) printReferences(address string) error {
	references, err := e.view.FindReferences(e.Scope.Module, address)
	switch {
	case err != nil:
		return err
	case e.isJSON():
		e.print(export.EncodeReferences(references.Address, references.Direct, references.Indirect))
	default:
		e.print(e.stdoutPrinter().FormatReferences(references.Address, references.Direct, references.Indirect))
	}
	return nil
}
