package main

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

// injectionModule has PAYLOAD wherever a module can contain text: in values, keys, messages, file names and comments.
const injectionModule = `
variable "checked" {
  default = PAYLOAD
  validation {
    condition     = var.checked == ""
    error_message = PAYLOAD
  }
}
variable "typed" {
  type    = map(number)
  default = { PAYLOAD = 1 }
}
locals {
  text      = PAYLOAD
  keyed     = { PAYLOAD = PAYLOAD }
  absent    = local.keyed.other
  duplicate = { for n in [1, 2] : PAYLOAD => n }
  number    = tonumber(PAYLOAD)
  pattern   = regex("(${local.text}", "")
  nofile    = file(PAYLOAD)
  clash     = local.text == "" ? { PAYLOAD = [] } : { PAYLOAD = 1 }
  nothing   = try(local.keyed.other, tonumber(PAYLOAD))
  unknown   = { PAYLOAD = terraform_data.each[PAYLOAD].id }
}
resource "terraform_data" "each" {
  for_each = local.keyed
  input    = local.keyed
}
resource "terraform_data" "late" {
  for_each = toset([local.unknown[PAYLOAD]])
}
resource "terraform_data" "guarded" {
  for_each = local.keyed
  lifecycle {
    precondition {
      condition     = each.key == ""
      error_message = each.key
    }
  }
}
check "asserted" {
  assert {
    condition     = local.text == ""
    error_message = PAYLOAD
  }
}
output "keyed" {
  description = PAYLOAD
  value       = local.unknown
}
module "absent" { source = PAYLOAD }
`

// generatePayload joins CI runner commands with line separators. Each line after the first starts with the word forged.
func generatePayload(seed uint64) string {
	random := rand.New(rand.NewPCG(seed, 0))
	breaks := []string{"\n", "\r", "\r\n", "\n\n"}
	commands := []string{"::error::x", "  ::add-mask::x", "\t::stop-commands::x", "\u00a0::warning::x", "a ##[error]x", "##vso[task.complete]", "##teamcity[x]"}
	text := commands[random.IntN(len(commands))]
	for _, n := range random.Perm(len(commands))[:3] {
		text += breaks[random.IntN(len(breaks))] + "forged" + breaks[random.IntN(len(breaks))] + commands[n]
	}
	return text
}

func buildEntries(quoted string) string {
	entries := []string{":ls", ":status", ":diff", ":check", ":source local.text", ":source var.checked", ":doc " + quoted, ":version " + quoted}
	for _, mode := range []string{"known", "plan", "next"} {
		entries = append(entries, ":mode "+mode)
		for expr := range strings.FieldsSeq(`var.checked var.typed local.text local.keyed local.absent local.duplicate local.number
			local.pattern local.nofile local.clash local.nothing local.unknown terraform_data.each terraform_data.late terraform_data.guarded module.absent`) {
			for _, command := range []string{"", ":why ", ":trace ", ":diff ", ":type ", ":table ", ":find forged in "} {
				entries = append(entries, command+expr)
			}
		}
	}
	return strings.Join(append(entries,
		":refs local.text", ":plan", ":diff --versions local.number", ":cd terraform_data.each["+quoted+"]", ":status", "each", ":cd",
		":unknown local.keyed["+quoted+"]", ":set local.text = "+quoted, ":why local.keyed", ":status", ":unset local.keyed["+quoted+"]",
	), "\n")
}

func TestUserTextCannotInjectLinesOrRunnerCommands(t *testing.T) {
	forbidden := regexp.MustCompile(`(?m)^forged.*|^[\s\x{a0}]*::.*|.*##\w*\[.*|.*\r.*`)
	annotation := regexp.MustCompile(`(?m)^::(error|warning|notice) (file=[^\n]*,)?title=`)
	for seed := range uint64(4) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			planted := generatePayload(seed)
			quoted, _ := json.Marshal(planted)
			dir, name := t.TempDir(), planted
			if runtime.GOOS == "windows" {
				name = "main"
			}
			source := strings.ReplaceAll(injectionModule, "PAYLOAD", string(quoted)) + "\nlocals { a = local.b /*\n##[error]x */ }"
			fixture.WriteFile(t, filepath.Join(dir, name+".tf"), source)
			fixture.WriteFile(t, filepath.Join(dir, name+".auto.tfvars.json"), fmt.Sprintf(`{%s: 1}`, quoted))
			for _, args := range [][]string{
				{}, {"--format", "json"}, {"check"}, {"check", "--inputs"}, {"check", "--notes"}, {"check", "--recursive"}, {"plan"}, {"plan", "--moved"},
				{"check", "--format", "json"}, {"check", "--format", "sarif"}, {"check", "--format", "github"},
				{planted}, {"--" + planted}, {"--var", planted}, {"--var-file", planted}, {"--workspace", planted}, {"--scope", planted}, {"--state", planted},
			} {
				cmd := newCommand(t, dir, args...)
				cmd.Stdin = strings.NewReader(buildEntries(string(quoted)))
				output, _ := cmd.CombinedOutput()
				if len(args) == 0 && !strings.Contains(string(output), "forged") {
					t.Errorf("the payload is absent from the output:\n%s", output)
				}
				for _, line := range forbidden.FindAllString(annotation.ReplaceAllString(string(output), "annotation "), 3) {
					at := strings.Index(string(output), "\n"+line)
					t.Errorf("%q printed %q after %q", args, line, output[max(at-120, 0):max(at, 0)])
				}
			}
		})
	}
}

func TestRawAndValueStayExact(t *testing.T) {
	const expr = `"a\n::error::x ##[error]"`
	for format, expected := range map[string]string{
		"raw":   "a\n::error::x ##[error]\n",
		"value": "<<EOT\na\n::error::x ##[error]\nEOT\n",
		"text":  `"a\n::error::x #\u0023[error]"` + "\n# string · known\n",
	} {
		if output, err := newCommand(t, t.TempDir(), "--format", format, "-e", expr).Output(); err != nil || string(output) != expected {
			t.Errorf("--format %s printed %q (%v), expected %q", format, output, err, expected)
		}
	}
}
