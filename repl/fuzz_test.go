package repl

import (
	"regexp"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/service"
)

// FuzzConsole feeds anything to a console on a small module.
func FuzzConsole(f *testing.F) {
	for _, seed := range []string{
		"1 + 1", ":mode plan\n:why terraform_data.node", ":trace [for k, v in local.sites : v.ports[*] if k != \"\"]",
		`:find "a in" in local.sites`, ":table local.sites", ":ls net.",
		":diff module.net[*].id", ":diff", ":diff --versions false && 1", ":cd module.net[0]\n:ls\n:source output.id\n:cd ..",
		"x = var.token\n:status\n:trace x", ":set local.sites.web = 1\n:check", ":unknown local.sites[*].ports\n:why local.sites\n:unset",
		":cd terraform_data.node[\"web\"]\n:mode next\n:trace self", "<<-EOT\n %{ for s in [1] }${s}%{ endfor }\nEOT", ":type try(var.token.a, {})",
		":mode validate\n:why merge(local.sites, { (var.region) = flatten([module.net]) })",
		"local.sites\nx = _\nx = [x, \"${x}\"]\n:save\n:undo\n:assert x == var.token\n:history",
		":version 1.5\n:all :why can(var.region[0])", "tonumber(keys(var.token)[0])",
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	directory := fixture.Extract(f, sampleModule)
	f.Fuzz(func(t *testing.T, input string, asJSON bool) {
		// The fuzzer must not read or write other files, nor reveal or type the secret itself.
		if regexp.MustCompile(`file|:save[ \t]|nonsensitive|show|hunter2`).MatchString(input) {
			t.Skip()
		}
		format := Text
		if asJSON {
			format = JSON
		}
		c := newTestConsole(t, service.LoadOptions{Dir: directory}, Options{Format: format})
		stdout, stderr := c.runEntries(t, input)
		c.completeLine(input, len(input))
		text := stdout + stderr
		for _, forbidden := range []string{"Internal error", "Cannot evaluate this", "goroutine ", "hunter2", "(unknown)"} {
			if strings.Contains(text, forbidden) && !strings.Contains(input, forbidden) {
				t.Errorf("the output contains %q:\n%s", forbidden, text)
			}
		}
		if escape.Text(text) != text {
			t.Errorf("the output contains a control character: %q", text)
		}
	})
}
