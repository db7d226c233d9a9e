package service

import (
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/evalmode"
)

func setValue(t *testing.T, view *View, address, expression string) *View {
	t.Helper()
	next, _, err := view.Set(address, inKnown.newQuery(expression))
	return requireNoError(next, err)(t)
}

func TestOverridesApplyOnlyToTheReturnedView(t *testing.T) {
	original := loadView(t, sampleModule, LoadOptions{})
	view := original
	for _, assignment := range [][2]string{{"var.region", `"east"`}, {"x", "2"}, {"var.region", `"south"`}, {"x", "x * 3"}} {
		view = setValue(t, view, assignment[0], assignment[1])
	}
	query := inKnown.newQuery("local.name")
	expectValue(t, view, query, cty.StringVal("south-app"))
	expectValue(t, view, inKnown.newQuery("x"), cty.NumberIntVal(6))
	expectValue(t, original, query, cty.StringVal("north-app"))
	expectValue(t, requireNoError(view.Unset(nil, "var.region"))(t), query, cty.StringVal("north-app"))
	if actual := view.ListOverrides(); !slices.Equal(actual, []Override{{"var.region", false, `"south"`, false}, {"x", true, "x * 3", false}}) {
		t.Errorf("the overrides are %v", actual)
	}
	_, err := view.Unset(nil, "var.regoin")
	expectError(t, err, `not overridden. Did you mean "var.region"?`)
}

func TestSetReportsWhetherTheTextIsSecret(t *testing.T) {
	view := loadView(t, sampleModule, LoadOptions{})
	for _, test := range []struct {
		address, expression string
		isSecret            bool
		expectedError       string
	}{
		{"var.region", `"a"`, false, ""},
		{"var.token", `"a"`, true, ""},
		{"x", `sensitive("a")`, true, ""},
		{"var.region", `"a`, false, "Unterminated"},
		{"var.token", `"a`, true, "Unterminated"},
		{"var.tokn", `"a"`, true, "is not declared"},
		{"terraform_data", "1", true, "cannot be a scratch name"},
		{"module.net[0]", "{}", true, "one by one"},
		{"var.region", "local.nope", false, "undeclared local value"},
	} {
		_, isSecret, err := view.Set(test.address, inKnown.newQuery(test.expression))
		if isSecret != test.isSecret || test.expectedError == "" && err != nil {
			t.Errorf("%s = %s: isSecret is %t, and the error %v", test.address, test.expression, isSecret, err)
		}
		if test.expectedError != "" {
			expectError(t, err, test.expectedError)
		}
	}
}

func TestSecretOverrideIsShownOnlyOnRequest(t *testing.T) {
	const secret = `"hunter3"`
	for _, showSensitive := range []bool{false, true} {
		view := setValue(t, loadView(t, sampleModule, LoadOptions{ShowSensitive: showSensitive}), "var.token", secret)
		listed, source := view.ListOverrides()[0].Expression, string(view.ReadSource(inKnown.newQuery(secret).Filename))
		if (listed == secret) != showSensitive || (source == secret) != showSensitive {
			t.Errorf("ShowSensitive is %t: the override is listed as %s, with the source %q", showSensitive, listed, source)
		}
	}
}

func TestSetLocalsResolvesReferencesInAnyOrder(t *testing.T) {
	view := loadView(t, sampleModule, LoadOptions{})
	next, isSecret, err := view.SetLocals(inKnown.newQuery("locals {\n name = local.extra\n extra = \"new\"\n}"), inKnown.newQuery)
	expectValue(t, requireNoError(next, err)(t), inPlan.newQuery("terraform_data.app.input"), cty.StringVal("new"))
	if isSecret {
		t.Error("the block is reported as secret")
	}
	_, _, err = view.SetLocals(inKnown.newQuery("locals {\n nested {}\n}"), inKnown.newQuery)
	expectError(t, err, "holds only NAME = EXPR")
}

func TestAssignsSecret(t *testing.T) {
	view := loadView(t, sampleModule, LoadOptions{})
	for text, expected := range map[string]bool{
		`var.token = "a"`: true, `:sett var.token="a`: true, `var.token := 1`: true, `var["token"] = 1`: true, `var.token => 1`: true,
		`-var 'token=a'`: true, `-var "token=a"`: true, `export TF_VAR_token=a`: true,
		`var.token`: false, `var.token =`: false, `var.token == "a"`: false, `var.token >= 1`: false, `var.token != 1`: false, `var.tokens = 1`: false,
		`x = var.token`: false, `merge(var.token, { a = 1 })`: false, `{ token = 1 }`: false,
	} {
		if actual := view.AssignsSecret(nil, text); actual != expected {
			t.Errorf("AssignsSecret(%q) returns %t", text, actual)
		}
	}
}

func TestApplyAddressFlags(t *testing.T) {
	view := loadView(t, sampleModule+sampleState, LoadOptions{})
	flags := AddressFlags{Unknown: []string{"var.size", "var.region"}, Replace: []string{"terraform_data.app"}, Scope: "module.net[1]"}
	next, scope, err := view.ApplyAddressFlags(flags, evalmode.Plan)
	expected := []Override{{Address: "var.region"}, {Address: "module.net[1].var.size"}}
	if actual := requireNoError(next, err)(t).ListOverrides(); !slices.Equal(actual, expected) || scope.String() != flags.Scope {
		t.Errorf("the overrides are %v, in the scope %s", actual, scope)
	}
	if result := requireNoError(next.Evaluate(inNext.newQuery("local.id")))(t); result.Value.IsKnown() {
		t.Errorf("the replaced instance keeps the id %#v", result.Value)
	}
	for expectedError, flags := range map[string]AddressFlags{
		"--unknown: var.size is not declared":          {Unknown: []string{"var.size"}},
		"--replace: module.net[0] is not an instance ": {Replace: []string{"module.net[0]"}},
		"--scope: ": {Scope: "module.net[2]"},
	} {
		_, _, err := view.ApplyAddressFlags(flags, evalmode.Plan)
		expectError(t, err, expectedError)
	}
}
