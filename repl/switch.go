package repl

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/listformat"
	"github.com/hclconsole/hclconsole/internal/service"
)

const removeFlag = "--remove"

// switchInputs continues with a view that was loaded with other options, and prints the notices that only it has.
func (e *execution) switchInputs(view *service.View, loadErr error) error {
	if loadErr != nil {
		return loadErr
	}
	isPrinted := map[string]bool{}
	for _, notice := range e.view.ListNotices() {
		isPrinted[notice] = true
	}
	previousState := e.view.Status().State
	e.switchSnapshot(view)
	if status := view.Status(); previousState != "" && !status.HasState {
		e.printNotice("workspace %s has no state", status.Workspace)
	}
	for _, notice := range view.ListNotices() {
		if !isPrinted[notice] {
			e.printNotice("%s", notice)
		}
	}
	return nil
}

func (e *execution) switchWorkspace(name string) error {
	if name == "" {
		e.printSetting("workspace", e.view.Status().Workspace)
		return nil
	}
	return e.switchInputs(e.view.SwitchWorkspace(name))
}

func (e *execution) switchSensitive(choice string) error {
	switch choice {
	case "":
		e.printSetting("sensitive", map[bool]string{true: "show", false: "hide"}[e.view.ShowsSensitive()])
		return nil
	case "show", "hide":
		return e.switchInputs(e.view.SwitchSensitive(choice == "show"))
	default:
		return errors.New("the command is written :sensitive show or :sensitive hide")
	}
}

func (e *execution) switchVariableFile(argument string) error {
	if argument == "" {
		e.printVariableFiles()
		return nil
	}
	word, rest := cutWord(argument)
	if word == removeFlag {
		argument = rest
	}
	path, err := parsePath(argument)
	switch {
	case err != nil:
		return err
	case word == removeFlag:
		return e.switchInputs(e.view.RemoveVariableFile(path))
	}
	if err := e.switchInputs(e.view.AddVariableFile(path)); err != nil {
		return err
	}
	const maxNamedVariables = 3
	for _, earlier := range e.view.ListVariableFiles() {
		if addresses := e.view.ListVariablesFrom(earlier); earlier != path && len(addresses) > 0 {
			e.printNotice("%s still sets %s; :var-file %s %[1]s removes it", earlier, listformat.Abbreviate(addresses, maxNamedVariables), removeFlag)
		}
	}
	return nil
}

func (e *execution) printVariableFiles() {
	switch paths := e.view.ListVariableFiles(); {
	case e.isJSON():
		printField(e, "var_files", append([]string{}, paths...))
	case len(paths) == 0:
		e.printNotice("no variable file was given")
	default:
		for _, path := range paths {
			e.print(escape.Line(path) + "\n")
		}
	}
}

// parsePath returns the path that a command's argument names, with or without double quotes.
func parsePath(argument string) (string, error) {
	path := argument
	if strings.HasPrefix(argument, `"`) {
		path, _ = strconv.Unquote(argument)
	}
	if path == "" {
		return "", fmt.Errorf("expected the path of a file, not %q", argument)
	}
	return path, nil
}
