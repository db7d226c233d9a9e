package eval

import (
	"flag"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/eval/evaltest"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/lang/funcs"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

var expressionCount = flag.Int("expressions", 4000, "number of random expressions for the property tests")

const generatorState = `{"version": 4, "terraform_version": "1.15.5", "resources": [
{"mode": "managed", "type": "terraform_data", "name": "one", "provider": "provider[\"terraform.io/builtin/terraform\"]",
 "instances": [{"attributes": {"id": "b"}}]},
{"mode": "managed", "type": "terraform_data", "name": "many", "provider": "provider[\"terraform.io/builtin/terraform\"]",
 "instances": [{"index_key": 0, "attributes": {"id": "a"}}, {"index_key": 1, "attributes": {"id": "a-c"}}]}]}`

// createGeneratorEvaluator returns the Evaluator of the module that evaltest.Generator's expressions refer to.
func createGeneratorEvaluator(t *testing.T) *Evaluator {
	t.Helper()
	// Traces redact the steps inside a secret, and the tests read them.
	return loadEvaluator(t, t.TempDir(), fixture.Files{"main.tf": evaltest.Module, "terraform.tfstate": generatorState}, Config{Reveal: true})
}

// createPlainContext returns the plan's values and the functions, for hcl's own evaluator.
func createPlainContext(t *testing.T, e *Evaluator) *hcl.EvalContext {
	object := func(prefix string, names ...string) cty.Value {
		values := map[string]cty.Value{}
		for _, name := range names {
			values[name] = e.EvaluateSinglePass(Query{Expr: parseExpression(t, prefix+"."+name), Mode: evalmode.Plan}).Value
		}
		return cty.ObjectVal(values)
	}
	ctx := &hcl.EvalContext{Functions: map[string]function.Function{}, Variables: map[string]cty.Value{
		"local":          object("local", "id", "other", "size", "flag", "ids", "parts", "record", "labels"),
		"terraform_data": object("terraform_data", "many"),
	}}
	table := funcs.New(funcs.Options{Phase: funcs.Plan})
	for _, name := range table.Names() {
		ctx.Functions[name], _ = table.Lookup(name)
	}
	return ctx
}

func TestRandomExpressions(t *testing.T) {
	e := createGeneratorEvaluator(t)
	plain := createPlainContext(t, e)
	g := evaltest.Generator{Random: rand.New(rand.NewPCG(1, 2))}
	var unknownCount, compared int
	for n := range *expressionCount {
		text := g.Expression([]string{"S", "N", "B", "L", "L", "M", "M"}[n%7], 1+n%4)
		expr := parseExpression(t, text)
		planned := e.EvaluateSinglePass(Query{Expr: expr, Mode: evalmode.Plan})

		expected, diags := expr.Value(plain)
		if planned.Failed() != diags.HasErrors() || !planned.Failed() && !planned.Value.RawEquals(expected) {
			t.Fatalf("%s\nwrapped: %#v %v\nplain:   %#v %v", text, planned.Value, planned.Diagnostics, expected, diags)
		}
		recorded := planned.Trace()[0]
		if (recorded.Error != "") != planned.Failed() || !planned.Failed() && !recorded.Value.RawEquals(planned.Value) {
			t.Fatalf("%s\nrecording changed %#v into %#v %s", text, planned.Value, recorded.Value, recorded.Error)
		}
		if planned.Failed() {
			continue
		}

		for _, unknownPath := range value.FindUnknownPaths(planned.Value, nil) {
			unknownCount++
			causes := planned.Causes(unknownPath)
			if len(causes) == 0 || slices.ContainsFunc(causes, func(c provenance.UnknownCause) bool {
				return c.Kind != provenance.Apply || !strings.HasSuffix(c.Address, ".id")
			}) {
				t.Fatalf("%s\nthe unknown at %q has the causes %v", text, unknownPath, causes)
			}
		}

		validated := e.EvaluateSinglePass(Query{Expr: expr, Mode: evalmode.Validate})
		for _, unknownPath := range value.FindUnknownPaths(validated.Value, nil) {
			if !validated.Failed() && validated.Kinds(unknownPath) != provenance.UnknownInValidate {
				t.Fatalf("%s\nin validate, the unknown at %q has the causes %v", text, unknownPath, validated.Causes(unknownPath))
			}
		}

		// Terraform's own plan is unsound in three cases: a loop over a set with unknown members, which may sort
		// elsewhere or merge; flatten of a sensitive unknown of unknown type; and an error that try only meets at apply.
		filled := e.EvaluateSinglePass(Query{Expr: expr, Mode: evalmode.Known})
		unsound := strings.Contains(text, " in toset(") || strings.Contains(text, "flatten(") && strings.Contains(text, "sensitive(")
		if !filled.Failed() && !unsound && countFailures(filled.Trace()) <= countFailures([]Step{recorded}) {
			if compared++; !matchesKnownParts(planned.Value, filled.Value) {
				t.Fatalf("%s\nplan:   %#v\nfilled: %#v", text, planned.Value, filled.Value)
			}
		}
	}
	if unknownCount < *expressionCount/4 || compared < *expressionCount/2 {
		t.Errorf("only %d unknowns and %d comparisons in %d expressions", unknownCount, compared, *expressionCount)
	}
}

func countFailures(steps []Step) int {
	count := 0
	for _, step := range steps {
		if count += countFailures(step.Children); step.Error != "" {
			count++
		}
	}
	return count
}

// matchesKnownParts reports whether every part that is known in planned is the same in filled.
func matchesKnownParts(planned, filled cty.Value) bool {
	planned, _ = planned.Unmark()
	filled, _ = filled.Unmark()
	switch {
	case value.IsUnknownLeaf(planned):
		return true
	case planned.IsNull() || filled.IsNull():
		return planned.IsNull() == filled.IsNull()
	case planned.Type().IsPrimitiveType():
		return planned.RawEquals(filled)
	case planned.LengthInt() != filled.LengthInt():
		return false
	}
	for key, part := range value.Children(planned) {
		if _, counterpart, ok := value.Child(filled, key); !ok || !matchesKnownParts(part, counterpart) {
			return false
		}
	}
	return true
}

func TestOnlyTheCausesThatMatter(t *testing.T) {
	const one, first, second = "terraform_data.one.id", "terraform_data.many[0].id", "terraform_data.many[1].id"
	e := createGeneratorEvaluator(t)
	for _, test := range []struct{ expr, causes, lossStep string }{
		{"true ? local.id : local.other", one, ""},
		{"local.flag ? local.id : local.other", first, ""},
		{"{ a = local.id, b = local.other }.b", second, ""},
		{"keys({ (local.id) = local.other })", one, "{ }"},
		{"length({ for k, v in { a = local.other } : \"${k}${local.id}\" => v })", one, "a for expression"},
		{"[for id in local.ids : id if local.flag]", first, "a for expression"},
		{"[for id in local.ids : upper(id)][2]", second, ""},
		{"(terraform_data.many[*].id)[1]", second, ""},
		{"merge(local.record, { id = local.other }).id", second, ""},
		{"merge(local.record, local.labels)", second, "merge()"},
		{"element(local.ids, 5)", second, ""},
		{"local.ids[local.size]", one, ""},
		{"lookup(local.record, \"absent\", local.other)", second, ""},
		{"concat([local.id], [local.other])[1]", second, ""},
		{"flatten([[local.id], [[local.other]]])[0]", one, ""},
		{"flatten([local.id, local.parts])", second, "flatten()"},
		{"zipmap([\"a\", \"b\"], [local.id, local.other]).b", second, ""},
		{"length(compact(local.ids))", one + " " + second, "compact()"},
		{"keys(try(local.record, {}))", one, "try()"},
		{"try(local.record.absent, local.other, local.id)", second, ""},
		{"coalesce(\"\", local.id, local.other)", one, ""},
		{"toset([local.id, \"a\"])", one, "toset()"},
	} {
		result := e.Evaluate(Query{Expr: parseExpression(t, test.expr), Mode: evalmode.Plan})
		var addresses []string
		lossStep := ""
		for _, cause := range result.Causes(nil) {
			addresses = append(addresses, cause.Address)
			if n := slices.IndexFunc(cause.Steps, func(step provenance.Step) bool { return step.Loss != "" }); n >= 0 {
				lossStep = cause.Steps[n].Label
			}
		}
		if actual := strings.Join(addresses, " "); actual != test.causes || lossStep != test.lossStep {
			t.Errorf("%s: caused by %q with the loss step %q, expected %q and %q", test.expr, actual, lossStep, test.causes, test.lossStep)
		}
	}
}
