package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/internal/settings"
	"github.com/hclconsole/hclconsole/internal/supervise"
	"github.com/hclconsole/hclconsole/internal/terminal"
	"github.com/hclconsole/hclconsole/render"
	"github.com/hclconsole/hclconsole/repl"
)

// The formats that the console does not have.
const (
	sarifFormat    repl.Format = "sarif"
	githubFormat   repl.Format = "github"
	markdownFormat repl.Format = "markdown"
)

// stickyErrorWriter keeps the first write error, and writes nothing after it.
type stickyErrorWriter struct {
	writer io.Writer
	err    error
}

func (w *stickyErrorWriter) Write(data []byte) (written int, _ error) {
	if w.err == nil {
		written, w.err = w.writer.Write(data)
	}
	return written, w.err
}

// newStream describes os.Stdout or os.Stderr.
func (app *application) newStream(file *os.File) repl.Stream {
	stream := repl.Stream{Writer: file}
	if file == os.Stdout {
		stream.Writer = &app.stdout
	}
	if terminal.IsTerminal(file) {
		stream.Color = !app.noColor && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
		stream.Size = func() (int, int) {
			if width, height, err := term.GetSize(int(file.Fd())); err == nil && width > 0 && height > 0 {
				return width, height
			}
			return 80, 24
		}
	}
	return stream
}

// newPrinter returns a Printer for os.Stdout or os.Stderr. With a nil view it shows no source lines.
func (app *application) newPrinter(file *os.File, view *service.View) render.Printer {
	stream := app.newStream(file)
	printer := render.Printer{Color: stream.Color, Reveal: app.options.ShowSensitive, Source: func(string) []byte { return nil }}
	if view != nil {
		printer.Source = view.ReadFile
	}
	if stream.Size != nil {
		printer.Width, _ = stream.Size()
	}
	return printer
}

// printOutput writes text to standard output, and escapes what a CI runner would interpret as a command.
func (app *application) printOutput(text string) { app.printVerbatim(escape.Log(text)) }

// printVerbatim writes text to standard output. Function run reports a write error.
func (app *application) printVerbatim(text string) { _, _ = io.WriteString(&app.stdout, text) }

// printReport is printOutput for a text report, to which it adds the --unknown overrides.
func (app *application) printReport(printer render.Printer, text string) {
	if len(app.addressFlags.Unknown) > 0 {
		text += printer.FormatNotice("# with your override of " + strings.Join(app.addressFlags.Unknown, ", "))
	}
	app.printOutput(text)
}

// printStderr is printOutput for standard error.
func printStderr(text string) { fmt.Fprint(os.Stderr, escape.Log(text)) }

func (app *application) printNotices(notices ...string) {
	for _, notice := range notices {
		printStderr(app.newPrinter(os.Stderr, nil).FormatNotice(notice))
	}
}

func printError(err error) {
	if settingsErr, ok := errors.AsType[*settings.Error](err); ok {
		printer := render.Printer{Source: func(string) []byte { return settingsErr.Text }}
		printStderr(printer.FormatDiagnostic(diag.FromHCL(settingsErr.Diagnostic), evalmode.Known))
		return
	}
	message := err.Error()
	if limit.FindError(err) != nil {
		message = code.LimitExceeded.Title() + ": " + message
	}
	fmt.Fprintln(os.Stderr, "Error:", escape.Paragraph(message))
}

// showProgress is supervise.ShowProgress on standard error, if that is a terminal.
func showProgress(label func() string) (stop func()) {
	if !terminal.IsTerminal(os.Stderr) || os.Getenv("TERM") == "dumb" {
		return func() {}
	}
	return supervise.ShowProgress(os.Stderr, label)
}

// runEvaluation calls evaluate under supervise.Run, and shows its progress. An error has the status exitFailed.
func runEvaluation[T any](ctx context.Context, evaluate func() T) (T, error) {
	defer showProgress(func() string { return "evaluating" })()
	result, err := supervise.Run(ctx, func(context.Context) (T, error) { return evaluate(), nil })
	return result, wrapFailure(err)
}
