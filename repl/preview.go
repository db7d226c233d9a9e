package repl

import (
	"cmp"
	"context"
	"strings"
	"time"

	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/internal/terminal"
	"github.com/hclconsole/hclconsole/render"
)

// previewTimeout bounds the work for an entry that the user has not asked to evaluate.
const previewTimeout = 2 * time.Second

// preparePreview copies what the preview of request needs from c, which may change while that is computed.
func (c *Console) preparePreview(previewer *service.Previewer, request terminal.PreviewRequest) terminal.Preview {
	view, at := c.state.view, c.state.EvalContext
	printer := render.Printer{Color: c.options.Stdout.Color, Width: request.Width}
	var call render.Call
	call.Signature, call.ArgumentIndex = service.FindSignature(request.Entry[:request.Cursor])
	preview := terminal.Preview{Fallback: printer.FormatPreview("", call, nil)}
	expression := extractExpression(request.Entry)
	if expression == "" || view.AssignsSecret(at.Scope.Module, request.Entry) {
		return preview
	}
	preview.Compute = func(ctx context.Context) string {
		ctx, cancel := context.WithTimeout(ctx, previewTimeout)
		defer cancel()
		query := service.Query{EvalContext: at, Text: expression, Filename: render.FormatInputName(0)}
		return cmp.Or(previewer.Preview(ctx, view, query, func(result service.Result) string {
			return printer.FormatPreview(expression, call, &result.TracedValue)
		}), preview.Fallback)
	}
	return preview
}

// extractExpression returns the expression that entry evaluates in the current scope, or "".
func extractExpression(entry string) string {
	entry = strings.TrimLeft(entry, " \t\n")
	if text, isCommand := strings.CutPrefix(entry, ":"); isCommand {
		name, argument := cutWord(text)
		// A command with a completion of its own takes something other than a plain expression.
		if command, err := findCommand(name); err != nil || !command.takesExpression || command.complete != nil {
			return ""
		}
		entry = argument
	}
	if _, expression, found := cutAssignment(entry); found {
		return expression
	}
	return entry
}
