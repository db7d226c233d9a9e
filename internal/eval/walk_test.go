package eval

import (
	"context"
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/evalmode"
)

var walkedModule = formatData("a") + formatCall("m", "count = 2") + formatCall("none", "count = 0") + "-- child/main.tf --\n" + formatData("b")

func TestWalkVisitsModuleInstances(t *testing.T) {
	e := createEvaluator(t, walkedModule, Config{})
	for mode, expected := range map[evalmode.Mode][]string{
		evalmode.Plan:     {"terraform_data.a", "module.m[0].terraform_data.b", "module.m[1].terraform_data.b"},
		evalmode.Validate: {"terraform_data.a", "module.m.terraform_data.b", "module.none.terraform_data.b"},
	} {
		var actual []string
		for resource := range e.Pass(mode).Resources() {
			actual = append(actual, resource.Address())
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("resources in mode %s = %q, expected %q", mode, actual, expected)
		}
	}
}

func TestWalkSkipsRejectedCalls(t *testing.T) {
	var events []string
	createEvaluator(t, walkedModule, Config{}).Pass(evalmode.Validate).Walk(Visitor{
		EnterModule: func(m *Module) { events = append(events, "enter "+m.Addr().String()) },
		LeaveModule: func(m *Module) { events = append(events, "leave "+m.Addr().String()) },
		Call:        func(c *ModuleCall) bool { return c.Declaration().Name == "none" },
	})
	if expected := []string{"enter ", "enter module.none", "leave module.none", "leave "}; !slices.Equal(events, expected) {
		t.Errorf("events = %q, expected %q", events, expected)
	}
}

func TestWalkStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for m := range New(ctx, createEvaluator(t, walkedModule, Config{}).Config()).Pass(evalmode.Plan).Modules() {
		t.Errorf("module %q was visited after the cancellation", m.Addr())
	}
}
