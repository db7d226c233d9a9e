package repl

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/terminal"
)

// editRequest is what :edit opens: the file at path if that is not empty, and otherwise text.
// The editor needs the terminal, so it starts only after the entry has ended.
type editRequest struct {
	text string
	path string
	line int
}

func (e *execution) requestEdit(name string) error {
	if !e.isInteractive {
		return errors.New(":edit needs a terminal on standard input and output")
	}
	request, err := e.findEditRequest(name)
	if err == nil {
		e.pendingEdit = &request
	}
	return err
}

func (e *execution) findEditRequest(name string) (editRequest, error) {
	const secretMessage = "%s may hold a secret; :sensitive show lets you edit it"
	if name == "" {
		for _, entry := range slices.Backward(e.history) {
			switch word, _ := cutWord(entry.text); {
			case word == ":edit" || word == ":history" || word == ":sensitive":
			case e.isRedacted(entry):
				return editRequest{}, fmt.Errorf(secretMessage, "the last entry")
			default:
				return editRequest{text: entry.text}, nil
			}
		}
		return editRequest{}, nil
	}
	if scratch, found := e.view.FindScratchName(name); found {
		if scratch.IsRedacted {
			return editRequest{}, fmt.Errorf(secretMessage, name)
		}
		return editRequest{text: name + " = " + scratch.Expression}, nil
	}
	declaration, err := e.view.FindDeclaration(e.Scope.Module, name)
	if err != nil {
		return editRequest{}, err
	}
	// The last range is the one that takes effect, if override files have any.
	at := declaration.Ranges[len(declaration.Ranges)-1]
	path, err := e.view.LocateFile(at.Filename)
	return editRequest{path: path, line: at.Start.Line}, err
}

// runPendingEdit runs the editor if :edit has requested it, and returns the text to run next, or "".
func (c *Console) runPendingEdit() (string, error) {
	request := c.state.pendingEdit
	c.state.pendingEdit = nil
	switch {
	case request == nil:
		return "", nil
	case request.path != "":
		return "", terminal.EditFile(request.path, request.line)
	}
	text, err := terminal.EditText(request.text)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(text), nil
}
