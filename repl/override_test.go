package repl

import (
	"strings"
	"testing"
)

func TestLastValue(t *testing.T) {
	runEntryTests(t, map[string]entryTest{
		"chain":               {"2\n_ * 3\n_ + 1", "2\n6\n7\n", ""},
		"no value yet":        {"_", "", "none has had a value yet"},
		"survives an error":   {"2\nnope(1)\n_", "2\n2\n", "Call to unknown function"},
		"assignment keeps it": {"var.region\nx = _\n1\nvar.region = \"south\"\n:mode plan\n:reload\nx", "north\n1\nnorth\n", ""},
		"override keeps it":   {"\"east\"\nvar.region = _\n1\nvar.region", "east\n1\neast\n", ""},
		"loop variable":       {"5\n[for _, v in [7] : v + _][0]", "5\n7\n", ""},
		"scratch name":        {"_ = 1\n2\n_", "2\n1\n", ""},
		"repeat":              {"2\n_ * 3\n:all\n_", "2\n6\n6\n6\n", ""},
		"watch":               {":watch 1\n2\n:reload\n_", "1\n2\n1\n2\n", ""},
	})
	for entries, expected := range map[string]string{
		"var.token\nx = _\n1\n[x]":                                         "(sensitive value)",
		":mode plan\nmodule.net[0].id\n:mode known\n[_]":                   "(known after apply)",
		":sensitive show\nvar.token\n:sensitive hide\n:why _\n[_]":         "(sensitive value)",
		":mode plan\nmodule.net[0].id\nx = _\n:mode known\n1\n:all :why x": "terraform_data.link",
	} {
		c := newSampleConsole(t, Text)
		index := strings.LastIndex(entries, "\n")
		c.runEntries(t, entries[:index])
		if stdout, stderr := c.runEntries(t, entries[index:]); !strings.Contains(stdout, expected) || c.Failed() {
			t.Errorf("%q prints\n%s%s", entries, stdout, stderr)
		}
	}
}

func TestUndoAndNewLocals(t *testing.T) {
	runEntryTests(t, map[string]entryTest{
		"set":             {"x = 1\nx = 2\n:undo\nx", "1\n", ""},
		"unset":           {"x = 1\n:unset\n:undo\nx", "1\n", ""},
		"unknown":         {"var.region = \"a\"\n:unknown var.region\n:undo\nvar.region\n:undo\nvar.region", "a\nnorth\n", ""},
		"failed entry":    {"x = 1\nx = 2\nx = nope()\n:undo\nx", "1\n", "Call to unknown function"},
		"nothing to undo": {":unset\n:undo", "", "there is no :set, :unknown or :unset to undo"},
		"new local":       {":set local.next = 1\nlocal.next = local.next + 1\nlocal.next", "2\n", ""},
		"part of one":     {"local.next.a = 1", "", "local.next is not declared"},
	})
	if _, stderr := newSampleConsole(t, Text).runEntries(t, "local.site = 1"); !strings.Contains(stderr, "did you mean local.sites?") {
		t.Errorf("a misspelt local prints %q", stderr)
	}
}

func TestDefinitionsArePrintedAsTyped(t *testing.T) {
	const definition = "server = {\n  name = \"a  b\" # comment\n  port = 80\n}"
	for _, command := range []string{":status", ":source server"} {
		if stdout, _ := newSampleConsole(t, Text).runEntries(t, definition+"\n"+command); !strings.HasSuffix(stdout, definition+"\n") {
			t.Errorf("%s prints\n%s", command, stdout)
		}
	}
	runEntryTests(t, map[string]entryTest{
		"secret source": {"x = sensitive(\"hunter3\")\n:source x", "x = (sensitive value)\n", ""},
		"history":       {"x = [\n1]\nvar.token = \"hunter3\"\n:history", "1  x = [\n   1]\n2  (sensitive value)\n", ""},
		"piped edit":    {":edit", "", ":edit needs a terminal"},
	})
}
