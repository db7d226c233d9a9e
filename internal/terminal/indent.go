package terminal

import "strings"

// insertText inserts typed or pasted text. A typed line break or closing bracket also indents its line.
func (e *editor) insertText(text string) {
	e.buffer.WriteString(text)
	// Without bracketed paste, keys that arrive together are the only sign of a paste.
	isPasted := e.wasKeyBuffered || e.keys.Buffered() > 0
	if e.config.Indent == nil || isPasted || len(text) != 1 || !strings.Contains("\n)]}", text) {
		return
	}
	before, after := e.buffer.split()
	line := lastLine(before)
	content := strings.TrimLeft(line, " \t")
	if len(content) > 1 || line == before || len(before) > maxAnalyzedBytes {
		return
	}
	if indentation, ok := e.config.Indent(before); ok {
		e.buffer.set(strings.TrimSuffix(before, line)+indentation+content, after)
	}
}
