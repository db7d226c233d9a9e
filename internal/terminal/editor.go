package terminal

import (
	"errors"
	"io"
	"os"
	"strings"
)

// maxAnalyzedBytes is the size above which an entry has no colour, preview or indentation, to keep each key press quick.
const maxAnalyzedBytes = 32 << 10

// editor processes keys until one entry is complete.
type editor struct {
	*Terminal
	prompt string
	screen screen
	stale  bool // the screen does not show the latest edit

	preview        previewState
	notice         string // replaces the preview until the next key
	wasKeyBuffered bool   // the current key arrived together with the previous one

	historyPrefix string // what the entries that Up and Down recall start with
	recalledText  string // the text that was last recalled, to detect an edit

	recalled int            // index into the history; its length for the new entry
	drafts   map[int]string // edited copies of history entries, by index
	browsing bool           // only Up and Down were pressed since an entry was recalled
	search   *search        // nil unless searching
}

func newEditor(t *Terminal, prompt string) *editor {
	return &editor{
		Terminal: t,
		prompt:   escapePrompt(prompt),
		screen:   screen{tty: t.tty},
		stale:    true,
		recalled: len(t.history.entries),
		drafts:   map[int]string{},
	}
}

func (e *editor) run() (string, error) {
	e.input.eventHandler = e
	e.buffer.set("", "")
	e.screen.startRow()
	defer e.cancelPreview()
	for {
		e.wasKeyBuffered = e.keys.Buffered() > 0
		k, err := readKey(e.keys)
		done := false
		if err == nil {
			e.stale, e.notice = true, ""
			done, err = e.handle(k)
		}
		switch {
		case done:
			e.screen.commit(e.view(), "")
			return e.buffer.text(), nil
		case errors.Is(err, errInterrupted):
			e.screen.commit(e.view(), "^C")
			return "", err
		case err != nil:
			e.screen.commit(e.view(), "")
			return "", err
		}
	}
}

// handle applies a key and reports whether it finished the entry.
func (e *editor) handle(k key) (done bool, err error) {
	if e.search != nil && e.handleSearch(k) {
		return false, nil
	}
	e.browsing = e.browsing && (k.action == up || k.action == down)
	switch k.action {
	case insert:
		e.insertText(k.text)
	case submit:
		if !e.isIncomplete(e.buffer.text()) {
			return true, nil
		}
		e.buffer.MoveToLineEnd()
		e.insertText("\n")
	case interrupt:
		return false, errInterrupted
	case deleteOrQuit:
		if before, after := e.buffer.split(); after == "" && strings.TrimSpace(lastLine(before)) == "" {
			return false, io.EOF
		}
		e.buffer.edit(deleteChar)
	case complete:
		e.complete()
	case up:
		e.moveVertically(-1)
	case down:
		e.moveVertically(+1)
	case searchBack, searchForward:
		e.startSearch(k.action)
	case clearScreen:
		e.screen.clear()
	case suspendJob:
		return false, e.suspend()
	case openEditor:
		return false, e.editExternally()
	default:
		e.buffer.edit(k.action)
	}
	return false, nil
}

func lastLine(text string) string {
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// moveVertically moves between the entry's lines, and past them through the history entries that start with the text that was
// typed before the cursor. An unedited recalled entry is skipped as a whole.
func (e *editor) moveVertically(step int) {
	if !e.browsing && e.buffer.moveLine(step) {
		return
	}
	before, after := e.buffer.split()
	text := before + after
	if text != e.recalledText || e.recalled == len(e.history.entries) {
		e.historyPrefix = before
	}
	for index := e.recalled + step; index >= 0 && index <= len(e.history.entries); index += step {
		isNewEntry := index == len(e.history.entries)
		if entry := e.entryAt(index); isNewEntry || entry != text && strings.HasPrefix(entry, e.historyPrefix) {
			e.recall(index)
			e.browsing = !isNewEntry
			return
		}
	}
}

func (e *editor) recall(index int) {
	e.drafts[e.recalled] = e.buffer.text()
	e.recalled, e.recalledText = index, e.entryAt(index)
	e.buffer.set(e.recalledText, "")
}

// entryAt returns an entry of the history with the user's edits to it.
func (e *editor) entryAt(index int) string {
	if draft, ok := e.drafts[index]; ok || index == len(e.history.entries) {
		return draft
	}
	return e.history.entries[index]
}

func (e *editor) suspend() error {
	if !canSuspend {
		return nil
	}
	e.screen.commit(e.view(), "^Z")
	e.tty.restore()
	suspend(e.input.signals)
	return e.resume()
}

// editExternally replaces the entry with the result of EditText, or keeps it and shows the error.
func (e *editor) editExternally() error {
	e.cancelPreview()
	e.screen.remove()
	e.tty.restore()
	if text, err := EditText(e.buffer.text()); err != nil {
		e.notice = escapeLine(err.Error())
	} else {
		e.buffer.set(text, "")
	}
	// A Ctrl-C in the editor must not discard the entry.
	for len(e.input.signals) > 0 {
		<-e.input.signals
	}
	return e.resume()
}

// resume re-enters raw mode after other output, such as the shell's, and starts a new row.
func (e *editor) resume() error {
	if err := e.tty.makeRaw(); err != nil {
		return err
	}
	e.screen.startRow()
	return nil
}

// onIdle redraws the entry. Deferring that until no keys are buffered makes a burst of keys cost one redraw.
func (e *editor) onIdle() {
	if e.stale {
		e.stale = false
		e.updatePreview()
		e.screen.draw(e.view())
	}
}

func (e *editor) onSignal(sig os.Signal) error {
	e.stale = true // a resize needs no more than this
	switch {
	case sig == os.Interrupt:
		return errInterrupted
	case isResume(sig):
		return e.resume()
	}
	return nil
}

func (e *editor) view() view {
	before, after := e.buffer.split()
	v := view{prompt: e.prompt, text: e.highlight(before + after), cursor: len(before)}
	switch {
	case e.search != nil:
		v.status = e.search.status()
	case e.notice != "":
		v.status = e.notice
	default:
		v.status = truncateColoured(escapePrompt(e.preview.line), e.preview.request.Width)
	}
	return v
}

func (e *editor) highlight(text string) string {
	if e.config.Highlight == nil || text == "" || len(text) > maxAnalyzedBytes {
		return text
	}
	if coloured := e.config.Highlight(text); stripColour(coloured) == text {
		return coloured
	}
	return text
}
