package repl

import "github.com/hclconsole/hclconsole/render/export"

// finishEntry applies --ack and --fail-fast to an entry that has ended. e.hasFailed must be the outcome of that entry alone.
func (e *execution) finishEntry() {
	if e.options.Acknowledges && !e.hasReplied {
		printField(e, "ok", !e.hasFailed)
	}
	e.hasQuit = e.hasQuit || e.options.FailsFast && e.hasFailed && !e.isInteractive
}

// numberReply adds input_line to text if that is a JSON reply to piped input.
func (e *execution) numberReply(text string) string {
	if !e.isJSON() || e.inputLine == 0 {
		return text
	}
	return export.AddInputLine(text, e.inputLine)
}
