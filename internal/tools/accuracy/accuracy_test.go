package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var root = filepath.Join("..", "..", "..")

// The manual's table is the expected result, so that it cannot go stale and no figure can drop unnoticed.
func TestFiguresAreThoseInTheManual(t *testing.T) {
	dirs, _ := filepath.Glob(filepath.Join(root, "testdata", "plans", "*"))
	var out bytes.Buffer
	if err := run(dirs, "", true, &out); err != nil {
		t.Fatal(err)
	}
	manual, err := os.ReadFile(filepath.Join(root, "docs", "performance.md"))
	if err != nil {
		t.Fatal(err)
	}
	table := out.String()[strings.Index(out.String(), "| Case"):]
	if !strings.Contains(strings.ReplaceAll(string(manual), "\r\n", "\n"), table) {
		t.Errorf("docs/performance.md does not have this table:\n%s", &out)
	}
}

func TestDisagreementsAreCounted(t *testing.T) {
	var got comparison
	got.addCreation(change{After: map[string]any{"id": unknown, "name": "a"}}, change{After: map[string]any{"id": "x", "name": "a"}})
	got.addChange(change{Plan: "1", Action: "update"}, change{Action: "no-op", certain: true})
	got.addChange(change{Plan: "1", Action: "delete,create", Forcing: []string{"a"}}, change{Action: "delete,create", Forcing: []string{"b"}})
	got.addChange(change{Plan: "1", Action: "no-op"}, change{Action: "no-op"})
	if got.attributes != 2 || got.attributesAgreed != 1 || got.falselyKnown != 1 || got.changes != 2 || got.changesAgreed != 0 || got.wrongAndCertain != 1 {
		t.Errorf("got %+v", got)
	}
}
