package plan_test

import (
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/state"
	"github.com/hclconsole/hclconsole/loader"
)

const movedConfiguration = `
-- main.tf --
module "new" { source = "./child" }
moved {
  from = x_y.first
  to   = x_y.second
}
moved {
  from = x_y.second
  to   = x_y.third
}
moved {
  from = x_y.blocked
  to   = x_y.occupied
}
moved {
  from = module.old
  to   = module.new
}
removed {
  from = x_y.kept
  lifecycle { destroy = false }
}
-- child/main.tf --
moved {
  from = x_y.inner
  to   = x_y.renamed
}
`

const movedState = `{"version": 4, "resources": [
 {"mode": "managed", "type": "x_y", "name": "first", "provider": "provider[\"h/a/x\"]", "instances": [{"index_key": 1, "attributes": {}}]},
 {"mode": "managed", "type": "x_y", "name": "blocked", "provider": "provider[\"h/a/x\"]", "instances": [{"attributes": {}}]},
 {"mode": "managed", "type": "x_y", "name": "occupied", "provider": "provider[\"h/a/x\"]", "instances": [{"attributes": {}}]},
 {"mode": "managed", "type": "x_y", "name": "single", "provider": "provider[\"h/a/x\"]", "instances": [{"attributes": {}}]},
 {"module": "module.old", "mode": "managed", "type": "x_y", "name": "inner", "provider": "provider[\"h/a/x\"]", "instances": [{"attributes": {}}]}]}`

func loadMovedConfiguration(t *testing.T) *loader.Tree {
	t.Helper()
	project, err := loader.Load(loader.Options{Dir: fixture.Extract(t, movedConfiguration)})
	if err != nil {
		t.Fatal(err)
	}
	return project.Root
}

func TestPriorAppliesMoves(t *testing.T) {
	stored, err := state.Parse([]byte(movedState), "terraform.tfstate")
	if err != nil {
		t.Fatal(err)
	}
	prior := plan.NewPrior(stored, loadMovedConfiguration(t), nil)
	for address, expected := range map[string]string{
		"x_y.third[1]":           "x_y.first[1]",
		"x_y.first[1]":           "",
		"x_y.occupied":           "x_y.occupied",
		"x_y.blocked":            "x_y.blocked",
		"x_y.single[0]":          "x_y.single",
		"x_y.single[1]":          "",
		"module.new.x_y.renamed": "module.old.x_y.inner",
	} {
		actual := ""
		if object := prior.For(parseAddress(t, address)); object != nil {
			actual = object.From.String()
		}
		if actual != expected {
			t.Errorf("%s has the prior object %q, expected %q", address, actual, expected)
		}
	}
}

func TestForgetsCoversOnlyTheRemovedResource(t *testing.T) {
	root := loadMovedConfiguration(t)
	for address, expected := range map[string]bool{"x_y.kept[3]": true, "x_y.other": false, "module.new.x_y.kept": false} {
		if actual := plan.Forgets(root, parseAddress(t, address)); actual != expected {
			t.Errorf("Forgets(%s) = %t, expected %t", address, actual, expected)
		}
	}
}
