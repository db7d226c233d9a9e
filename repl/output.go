package repl

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/render"
	"github.com/hclconsole/hclconsole/render/export"
)

// message is a buffered piece of output.
type message struct {
	text     string
	toStderr bool
	// isVerbatim is true for text that a program reads, which must not be escaped for a CI runner.
	isVerbatim bool
	// onceKey, if non-nil, suppresses the message if the Console has printed one with an equal key.
	onceKey *messageKey
}

// messageKey identifies a diagnostic or a notice.
type messageKey struct {
	severity                 diag.Severity
	summary, detail, address string
	subject                  hcl.Range
}

// newDiagnosticKey omits the position of a warning or a note, since an edit may shift it.
func newDiagnosticKey(diagnostic diag.Diagnostic) messageKey {
	key := messageKey{severity: diagnostic.Severity, summary: diagnostic.Summary, detail: diagnostic.Detail}
	switch {
	case diagnostic.Subject == nil:
	case diagnostic.Severity == diag.Error:
		key.subject = *diagnostic.Subject
	default:
		key.subject.Filename, key.address = diagnostic.Subject.Filename, diagnostic.Address
	}
	return key
}

// writeMessages stops at the first error of standard output, and ignores those of standard error.
func (c *Console) writeMessages(messages []message) error {
	for _, message := range messages {
		if key := message.onceKey; key != nil {
			if c.printed[*key] {
				continue
			}
			c.printed[*key] = true
		}
		if !message.isVerbatim {
			message.text = escape.Log(message.text)
		}
		if message.toStderr {
			_, _ = io.WriteString(c.options.Stderr, message.text)
		} else if _, err := io.WriteString(c.options.Stdout, message.text); err != nil {
			return err
		}
	}
	return nil
}

func (e *execution) isJSON() bool { return e.options.Format == JSON }

func (e *execution) stdoutPrinter() render.Printer { return e.newPrinter(e.options.Stdout) }

func (e *execution) stderrPrinter() render.Printer { return e.newPrinter(e.options.Stderr) }

func (e *execution) newPrinter(stream Stream) render.Printer {
	printer := render.Printer{
		Color: stream.Color, Reveal: e.view.ShowsSensitive(), Unabridged: e.isUnabridged, HasHintedProviders: &e.hasHintedProviders,
		Source: e.readSource, IsSecretType: e.view.IsSecretType, IsInputPiped: e.inputLine > 0,
	}
	if stream.Size != nil {
		// reservedRows is for the entry, the footer and the next prompt.
		const minMaxLines, reservedRows = 10, 5
		width, height := stream.Size()
		printer.Width = width
		if !e.isUnabridged {
			printer.MaxLines = max(minMaxLines, height-reservedRows)
		}
	}
	return printer
}

func (e *execution) print(text string) {
	e.output, e.hasReplied = append(e.output, message{text: e.numberReply(text)}), true
}

func (e *execution) printVerbatim(text string) {
	e.output = append(e.output, message{text: text, isVerbatim: true})
}

func (e *execution) printTable(rows [][]string) { e.print(e.stdoutPrinter().FormatTable(rows)) }

// printComment writes a line that qualifies a result to standard output.
func (e *execution) printComment(text string) { e.print(e.stdoutPrinter().FormatNotice("# " + text)) }

// printField writes a JSON object with one field.
func printField[T any](e *execution, name string, value T) {
	e.print(export.EncodeJSON(map[string]T{name: value}))
}

func (e *execution) printStderr(text string) {
	e.output = append(e.output, message{text: text, toStderr: true})
}

func (e *execution) printStderrOnce(key messageKey, text string) {
	e.output = append(e.output, message{text: text, toStderr: true, onceKey: &key})
}

func (e *execution) printNotice(format string, args ...any) {
	e.printStderr(e.stderrPrinter().FormatNotice(fmt.Sprintf(format, args...)))
}

// fail prints err as the outcome of the entry.
func (e *execution) fail(err error) {
	diagnostic := diag.Diagnostic{Code: code.CommandFailed, Summary: err.Error()}
	if diagnosticErr, ok := errors.AsType[*service.DiagnosticError](err); ok {
		diagnostic = diagnosticErr.Diagnostic
	}
	e.hasFailed = true
	if e.isJSON() {
		result := service.Result{Diagnostics: []diag.Diagnostic{diagnostic}}
		e.print(export.EncodeJSON(export.NewRecord(e.stdoutPrinter(), e.redactEntry(), e.Mode, result)))
	} else {
		e.printStderr(e.stderrPrinter().FormatDiagnostic(diagnostic, e.Mode))
	}
}

// redactEntry returns the entry without the value of a secret assignment.
func (e *execution) redactEntry() string {
	if address, _, hasValue := strings.Cut(e.entry, "="); e.isSecret && hasValue && !e.view.ShowsSensitive() {
		return address + "= …"
	}
	return e.entry
}
