package graph

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/loader"
)

// load reads a root module, and the module in ./m if a second text is given. A semicolon stands for a newline.
func load(t *testing.T, texts ...string) *loader.Tree {
	t.Helper()
	dir := t.TempDir()
	for n, text := range texts {
		name := filepath.Join(dir, []string{".", "m"}[n], "main.tf")
		fixture.WriteFile(t, name, strings.ReplaceAll(text, ";", "\n"))
	}
	project, err := loader.Load(loader.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	for tree := range project.Root.All() {
		if tree.Diagnostics.HasErrors() {
			t.Fatal(tree.Diagnostics)
		}
	}
	return project.Root
}

func find(t *testing.T, root *loader.Tree, address string) Node {
	t.Helper()
	for tree := range root.All() {
		for _, subject := range Subjects(tree.Module) {
			if node := (Node{Tree: tree, Subject: subject}); node.String() == address {
				return node
			}
		}
	}
	t.Fatalf("%s is not declared", address)
	return Node{}
}

func formatCycle(cycle *Cycle) string {
	if cycle == nil {
		return ""
	}
	var steps []string
	for _, edge := range cycle.Edges {
		steps = append(steps, edge.To.String())
	}
	return strings.Join(steps, " ")
}

func TestCycle(t *testing.T) {
	const child = `variable "in" {}; output "fixed" { value = 1 }; output "echo" { value = var.in }`
	for _, c := range []struct{ name, text, from, expected string }{
		{"untaken branch", `locals {; a = true ? 1 : local.b; b = local.a; }`, "local.b", "local.b local.a"},
		{"itself", `locals { a = local.a }`, "local.a", "local.a"},
		{"only leads to one", `locals {; a = local.b; b = local.b; }`, "local.a", ""},
		{"shortest of several", `locals {; a = [local.b, local.c]; b = local.c; c = local.a; }`, "local.b", "local.c local.a"},
		{"another output", `module "m" {; source = "./m"; in = module.m.fixed; }`, "module.m.var.in", ""},
		{"the same output", `module "m" {; source = "./m"; in = module.m.echo; }`, "module.m.var.in", "module.m.var.in module.m.output.echo"},
		{"own provisioner", `resource "a_b" "r" {; provisioner "local-exec" { command = a_b.r.id }; }`, "a_b.r", ""},
		{"provider", `provider "a" { x = a_b.r.id }; resource "a_b" "r" {}`, "a_b.r", "a_b.r"},
		{"import", `locals { id = a_b.r.id }; resource "a_b" "r" {}; import {; to = a_b.r; id = local.id; }`, "local.id", "local.id a_b.r"},
		{"iterator", `resource "a_b" "r" {; dynamic "a_b" {; for_each = []; content { x = a_b.r }; }; }`, "a_b.r", ""},
	} {
		if got := formatCycle(New().Cycle(find(t, load(t, c.text, child), c.from))); got != c.expected {
			t.Errorf("%s: got %q, expected %q", c.name, got, c.expected)
		}
	}
}

func TestSearchNeedsNoStack(t *testing.T) {
	const length = 200_000
	var found []int
	search := components[int]{
		successors: func(n int) []int { return []int{(n + 1) % length} },
		onCycle:    func(members []int) { found = slices.Clone(members) },
	}
	search.search(0)
	if len(found) != length {
		t.Errorf("the ring has %d members", len(found))
	}
}

func TestCreateBeforeDestroySpreadsToDependencies(t *testing.T) {
	root := load(t, `
		resource "a_b" "needed" {; lifecycle { create_before_destroy = false }; }
		resource "a_b" "apart" {}
		resource "a_b" "dependant" { x = module.m.id }
		module "m" {; source = "./m"; in = a_b.needed.id; }`, `
		variable "in" {}
		resource "a_b" "first" {; x = var.in; lifecycle { create_before_destroy = true }; }
		output "id" { value = a_b.first.id }`)
	g := New()
	for address, expected := range map[string]bool{"module.m.a_b.first": true, "a_b.needed": true, "a_b.apart": false, "a_b.dependant": false} {
		if got := g.CreateBeforeDestroy(find(t, root, address)); got != expected {
			t.Errorf("%s: got %t", address, got)
		}
	}
	if got := g.Dependencies(find(t, root, "a_b.dependant")); !slices.Equal(got, []string{"module.m.a_b.first", "a_b.needed"}) {
		t.Errorf("the dependencies are %q", got)
	}
}

func TestWaits(t *testing.T) {
	root := load(t, `
		resource "a_b" "r" {}
		locals { id = a_b.r.id }
		data "a_b" "direct" { x = a_b.r.id }
		data "a_b" "indirect" { x = local.id }
		data "a_b" "listed" { depends_on = [local.id] }
		data "a_b" "checked" {; x = local.id; lifecycle {; postcondition {; condition = self.x; error_message = "No."; }; }; }
		module "m" {; source = "./m"; depends_on = [a_b.r]; }`, `data "a_b" "inside" {}`)
	for address, expected := range map[string][]WaitKind{
		"data.a_b.direct": {DirectReference}, "data.a_b.indirect": nil, "data.a_b.listed": {DependsOn},
		"data.a_b.checked": {Condition}, "module.m.data.a_b.inside": {ModuleDependsOn},
	} {
		var got []WaitKind
		for wait := range New().Waits(find(t, root, address), func(Node) bool { return true }, UnchangedNodes{}) {
			got = append(got, wait.Kind)
		}
		if !slices.Equal(got, expected) {
			t.Errorf("%s: got %v, expected %v", address, got, expected)
		}
	}
}

func TestProvidersAreMatchedBySource(t *testing.T) {
	root := load(t, `
		terraform {; required_providers { cloud = { source = "example/sky" } }; }
		provider "cloud" {}
		provider "cloud" { alias = "east" }
		provider "cloud" { alias = "west" }
		module "m" {; source = "./m"; providers = { sky.near = cloud.east }; }`, `
		terraform {; required_providers { sky = { source = "example/sky" } }; }
		resource "sky_b" "r" { provider = sky.near }`)
	child, _ := root.Child("m")
	for alias, expected := range map[string]*loader.ProviderConfig{"": root.Providers[0], "near": root.Providers[1], "west": nil} {
		ref := loader.ProviderRef{Name: "sky", Alias: alias}
		if _, got := ProviderConfig(child, ref); got != expected || HasProvider(child, ref) != (alias == "near") {
			t.Errorf("%s: got %v, expected %v", ref, got, expected)
		}
	}
	if !UsesProvider(root, root.Providers[1]) || UsesProvider(root, root.Providers[2]) {
		t.Error("only the passed configuration is used")
	}
}

func TestMoveCycle(t *testing.T) {
	for moves, expected := range map[string]int{
		"a_b.x>a_b.y a_b.y>a_b.z":                            0,
		"a_b.x>a_b.y a_b.y>a_b.z a_b.z>a_b.x a_b.w>a_b.x":    3,
		"a_b.x>a_b.y a_b.y[0]>a_b.x[0]":                      2,
		"a_b.x[0]>a_b.x[1] a_b.x[1]>a_b.x[2]":                0,
		"module.a>module.a.module.b":                         0,
		"module.a>module.a[0] module.a.a_b.x>module.a.a_b.y": 0,
		"module.a>module.b module.b.a_b.x>module.a.a_b.x":    2,
	} {
		var text strings.Builder
		for move := range strings.FieldsSeq(moves) {
			from, to, _ := strings.Cut(move, ">")
			fmt.Fprintf(&text, "moved {; from = %s; to = %s; };", from, to)
		}
		if got := MoveCycle(load(t, text.String())); len(got) != expected {
			t.Errorf("%s: a cycle of %d, expected %d", moves, len(got), expected)
		}
	}
}

func TestApplyCycle(t *testing.T) {
	replace := func(address string, deferred bool, needs ...string) []Operation {
		at, _ := addr.ParseInstance(address)
		return []Operation{{Addr: at, ConfigDependencies: needs, StateDependencies: needs}, {Addr: at, Destroys: true, Deferred: deferred, StateDependencies: needs}}
	}
	otherProvider := replace("a_b.y", false, "a_b.x")
	otherProvider[0].Provider, otherProvider[1].Provider = "other", "other"
	for name, c := range map[string]struct {
		operations []Operation
		isCycle    bool
	}{
		"both destroyed first":      {slices.Concat(replace("a_b.x", false), replace("a_b.y", false, "a_b.x")), false},
		"both created first":        {slices.Concat(replace("a_b.x", true), replace("a_b.y", true, "a_b.x")), false},
		"only the dependant":        {slices.Concat(replace("a_b.x", false), replace("a_b.y", true, "a_b.x")), true},
		"reversed":                  {slices.Concat(replace("a_b.x", false, "a_b.y"), replace("a_b.y", false, "a_b.x")), true},
		"reversed across providers": {slices.Concat(replace("a_b.x", false, "a_b.y"), otherProvider), false},
		"two module instances":      {slices.Concat(replace("module.m[0].a_b.x", false), replace("module.m[1].a_b.y", true, "module.m.a_b.x")), false},
	} {
		if got := ApplyCycle(c.operations); (got != nil) != c.isCycle {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
