package repl

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md from the command table")

func formatReference() string {
	var page strings.Builder
	page.WriteString("# Console commands\n\n<!-- Generated from the command table by: go test ./repl -run Reference -update -->\n\n" +
		"Every command but `:edit` works piped, with `-e` and in [JSON](json.md). Those that only change a setting print nothing.\n\n" +
		"`_` is the value of the last expression, with its secrets and unknowns. `x = _` keeps that value in every mode.\n")
	for _, c := range listCommands() {
		fmt.Fprintf(&page, "\n## `%s`\n\n%s\n\n%s\n", c.usage(), c.summary, strings.ReplaceAll(c.help, "[*]", `\[\*\]`))
	}
	return page.String()
}

func TestReference(t *testing.T) {
	const path = "../docs/commands.md"
	if *update {
		if err := os.WriteFile(path, []byte(formatReference()), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if written, err := os.ReadFile(path); err != nil || string(written) != formatReference() {
		t.Errorf("%s is out of date (%v); run go test ./repl -run Reference -update", path, err)
	}
}
