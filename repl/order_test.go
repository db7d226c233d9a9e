package repl

import (
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/service"
)

const moduleWithoutSchemas = `
terraform {
  required_providers {
    acme = { source = "acme/acme" }
  }
}
resource "acme_team" "a" { name = "a" }
resource "acme_user" "b" {
  name = acme_team.a.slug
  profile { nick = "b" }
}
locals {
  settings = { id = "x", name = "y" }
  users    = [acme_user.b]
}
resource "terraform_data" "n" { count = try(local.settings.size, 1) }
`

// compareOrders compares the result of each query in a new console with its result after the others, in random orders.
func compareOrders(t *testing.T, dir string, expressions []string) {
	t.Helper()
	var entries []string
	for _, expression := range expressions {
		for _, mode := range []string{"known", "plan", "next"} {
			entries = append(entries, ":mode "+mode+"\n"+expression, ":mode "+mode+"\n:why "+expression)
		}
	}
	entries = append(entries, ":check", ":mode next\n:plan")
	runEntry := func(c testConsole, entry string) string {
		// JSON has no notice that is printed only once.
		stdout, _ := c.runEntries(t, entry)
		return stdout
	}
	alone := map[string]string{}
	for _, entry := range entries {
		alone[entry] = runEntry(newTestConsole(t, service.LoadOptions{Dir: dir}, Options{Format: JSON}), entry)
	}
	random := rand.New(rand.NewPCG(1, 2))
	for range 3 {
		random.Shuffle(len(entries), func(a, b int) { entries[a], entries[b] = entries[b], entries[a] })
		c := newTestConsole(t, service.LoadOptions{Dir: dir}, Options{Format: JSON})
		for index, entry := range entries {
			if actual := runEntry(c, entry); actual != alone[entry] {
				t.Fatalf("%q gives\n%s\nalone, but after %q\n%s", entry, alone[entry], entries[:index], actual)
			}
		}
	}
}

func TestResultDoesNotDependOnEarlierQueries(t *testing.T) {
	t.Run("without schemas", func(t *testing.T) {
		t.Parallel()
		dir := fixture.Files{"main.tf": moduleWithoutSchemas}.Extract(t)
		compareOrders(t, dir, []string{
			"acme_team.a", "acme_team.a.size", "try(local.settings.size, 1)", "local.users[0].email", "keys(acme_user.b)",
			"acme_user.b.profile", "length(terraform_data.n)",
		})
	})
	const maxProbes = 4
	for _, name := range []string{
		"acm-validation-records-for-each", "check-data-source-defers-dependants", "ignore-changes-hides-new-key", "replace-triggered-by-update",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join(conformanceDirectory, "reports", name)
			var expressions []string
			for _, probe := range readRecording(t, dir).Probes {
				expressions = append(expressions, probe.Expr)
			}
			if len(expressions) == 0 {
				t.Fatal("the case has no probes")
			}
			compareOrders(t, dir, slices.Clip(expressions[:min(maxProbes, len(expressions))]))
		})
	}
}
