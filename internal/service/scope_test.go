package service

import (
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestResolveScope(t *testing.T) {
	view, from := loadView(t, sampleModule, LoadOptions{}), inPlan
	from.Scope = requireNoError(view.ResolveScope(from, "module.net[0].terraform_data.link"))(t)
	for path, expected := range map[string]string{
		"": "", "/": "", "..": "module.net[0]", "../../..": "", "../../module.net[1]": "module.net[1]",
		"terraform_data.link": "module.net[0].terraform_data.link", `/terraform_data.node["web"]`: `terraform_data.node["web"]`,
	} {
		if actual, err := view.ResolveScope(from, path); err != nil || actual.String() != expected {
			t.Errorf("%q resolves to %q (%v), expected %q", path, actual, err, expected)
		}
	}
	_, err := view.ResolveScope(from, "/module.net[2]")
	expectError(t, err, "module.net")
}

func TestFrameDefinesTheLoopVariablesOfAnError(t *testing.T) {
	view := loadView(t, "-- main.tf --\nlocals { a = [for n in [1, \"x\"] : n + 1] }", LoadOptions{})
	if HasFrame(requireNoError(view.Evaluate(inKnown.newQuery("local.nope")))(t).Err()) {
		t.Error("an error in the query itself has a frame")
	}
	failure := requireNoError(view.Evaluate(inKnown.newQuery("local.a")))(t).Err()
	if !HasFrame(failure) {
		t.Fatalf("%+v has no frame", failure)
	}
	inside, at, err := view.EnterFrame(inKnown, failure)
	expectValue(t, requireNoError(inside, err)(t), at.newQuery("n"), cty.StringVal("x"))
	if !requireNoError(inside.LeaveFrame().Evaluate(at.newQuery("n")))(t).Failed() {
		t.Error("n is defined outside the frame")
	}
}
