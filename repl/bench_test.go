package repl

import (
	"io"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/service"
)

const largeModule = `
-- main.tf --
locals {
  items = flatten([for a in range(100) : [for b in range(100) : "item-${a}-${b}"]])
}
resource "terraform_data" "first" { count = 10000 }
resource "terraform_data" "second" {
  count = 10000
  input = element(terraform_data.first[*].id, count.index)
}
resource "terraform_data" "keyed" {
  for_each = toset(local.items)
  input    = terraform_data.first[0].id
}
`

// BenchmarkEntry times a fresh console and one entry, for profiling. internal/tools/bench times whole processes.
func BenchmarkEntry(b *testing.B) {
	directory := fixture.Extract(b, largeModule)
	for name, entry := range map[string]string{
		"toset":      "length(toset(local.items))",
		"splat":      ":mode plan\nterraform_data.second[*].input",
		"why":        ":mode plan\n:why terraform_data.second[*].input",
		"for_each":   ":mode plan\nlength(terraform_data.keyed)",
		"diff":       ":diff local.items",
		"arithmetic": "length([for a in range(500) : [for b in range(1000) : a * b if b >= 0]])",
		"templates":  "length([for a in range(500) : [for b in range(1000) : \"${a}-${b}\"]])",
		"check":      ":check",
	} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				c := newConsole(b, service.LoadOptions{Dir: directory}, Options{Stdout: Stream{Writer: io.Discard}, Stderr: Stream{Writer: io.Discard}})
				if err := c.Execute(b.Context(), entry); err != nil || c.Failed() {
					b.Fatalf("the entry failed: %v", err)
				}
			}
		})
	}
}
