package repl

import (
	"errors"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/terminal"
	"github.com/hclconsole/hclconsole/render"
)

var colorSequence = regexp.MustCompile("\x1b\\[[0-9;]*m")

// writePaged is writeMessages, but passes the standard output to $PAGER if it overflows a terminal.
// If that is empty, cannot be started or fails, the output is written directly.
func (c *Console) writePaged(messages []message) error {
	pager, isConfigured := terminal.FindPager()
	if c.options.Stdout.Size == nil || pager == "" {
		return c.writeMessages(messages)
	}
	var output strings.Builder
	for _, message := range messages {
		if !message.toStderr {
			output.WriteString(escape.Log(message.text))
		}
	}
	plainText := colorSequence.ReplaceAllString(output.String(), "")
	if width, height := c.options.Stdout.Size(); render.CountRows(plainText, width) <= height {
		return c.writeMessages(messages)
	}
	text := plainText
	if pager == terminal.DefaultPager {
		// Another pager may not interpret colours.
		text = output.String()
	}
	err := terminal.RunProgram(pager, strings.NewReader(text))
	if exitErr, hasStarted := errors.AsType[*exec.ExitError](err); err == nil || hasStarted && !exitErr.Exited() {
		messages = slices.DeleteFunc(messages, func(message message) bool { return !message.toStderr })
	} else if isConfigured {
		messages = append(messages, message{text: render.Printer{Color: c.options.Stderr.Color}.FormatNotice("PAGER: " + err.Error()), toStderr: true})
	}
	return c.writeMessages(messages)
}
