package terminal

import (
	"strings"
	"unicode/utf8"
)

// search is an incremental search through the history.
type search struct {
	query  string
	step   int // -1 towards older entries, +1 towards newer
	failed bool

	origin        int // the entry shown when the search began
	before, after string
}

func (s *search) status() string {
	if s.failed {
		return "search (no match): " + escapeLine(s.query)
	}
	return "search: " + escapeLine(s.query)
}

func searchStep(a action) int {
	if a == searchForward {
		return +1
	}
	return -1
}

func (e *editor) startSearch(direction action) {
	before, after := e.buffer.split()
	e.historyPrefix = ""
	e.search = &search{step: searchStep(direction), origin: e.recalled, before: before, after: after}
}

// handleSearch reports whether the search consumed k. Any other key accepts the match and then has its usual effect.
func (e *editor) handleSearch(k key) bool {
	s := e.search
	switch k.action {
	case ignore:
	case insert:
		s.query += k.text
		e.find(e.recalled, "")
	case backspace:
		_, size := utf8.DecodeLastRuneInString(s.query)
		s.query = s.query[:len(s.query)-size]
		e.find(s.origin, "")
	case searchBack, searchForward:
		s.step = searchStep(k.action)
		e.find(e.recalled+s.step, e.buffer.text())
	case cancelSearch:
		e.recall(s.origin)
		e.buffer.set(s.before, s.after)
		e.search = nil
	default:
		e.search = nil
		return false
	}
	return true
}

// find shows the nearest match starting at index from, ignoring entries equal to skip.
func (e *editor) find(from int, skip string) {
	s := e.search
	for i := from; i >= 0 && i <= len(e.history.entries); i += s.step {
		entry := e.entryAt(i)
		if at := strings.LastIndex(entry, s.query); at >= 0 && entry != skip {
			e.recall(i)
			e.buffer.set(entry[:at], entry[at:])
			s.failed = false
			return
		}
	}
	s.failed = s.query != ""
}
