package repl

import (
	"errors"
	"strings"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/render/export"
)

type savedJSON struct {
	Locals     string        `json:"locals"`
	File       string        `json:"file,omitempty"`
	Redeclared []string      `json:"redeclared"`
	Omitted    []omittedJSON `json:"omitted"`
}

type omittedJSON struct {
	Address string `json:"address"`
	Reason  string `json:"reason"`
}

func (e *execution) saveLocals(argument string) error {
	saved, err := e.view.SaveLocals(e.EvalContext)
	if err != nil {
		return err
	}
	record := savedJSON{Locals: saved.Text, Redeclared: append([]string{}, saved.Redeclared...), Omitted: []omittedJSON{}}
	var omissions []string
	for _, omitted := range saved.Omitted {
		record.Omitted = append(record.Omitted, omittedJSON(omitted))
		omissions = append(omissions, omitted.Address+" is not saved: "+omitted.Reason)
	}
	if saved.Text == "" {
		return errors.New(strings.Join(append([]string{"there is no scratch name or overridden local to save"}, omissions...), "; "))
	}
	if argument != "" {
		if record.File, err = parsePath(argument); err != nil {
			return err
		}
		if err := saved.CreateFile(record.File); err != nil {
			return err
		}
	}
	switch {
	case e.isJSON():
		e.print(export.EncodeJSON(record))
		return nil
	case record.File == "":
		e.print(e.stdoutPrinter().Highlight(escape.Source(saved.Text)))
	default:
		e.printNotice("saved to %s", record.File)
	}
	for _, omission := range omissions {
		e.printNotice("%s", omission)
	}
	if len(saved.Redeclared) > 0 {
		e.printNotice("the module declares %s too; keep one definition of each", strings.Join(saved.Redeclared, ", "))
	}
	return nil
}
