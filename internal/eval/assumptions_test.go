package eval

import (
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
)

func TestAssumptionsAreNarrowedToUsedParts(t *testing.T) {
	e := createEvaluator(t, formatBlock(`resource "acme_thing" "t"`, `name = "a"`)+formatData("r")+
		`locals { record = { literal = 1, inferred = acme_thing.t.arn, gzip = base64gzip("a") } }`, Config{})
	for expr, expected := range map[string]assumption.Set{
		"local.record.literal":  assumption.None,
		"local.record.inferred": assumption.NoSchema,
		"local.record.gzip":     assumption.CompressedBytes,
		"terraform_data.r.id":   assumption.None,
	} {
		if actual := evaluateText(t, e, evalmode.Plan, expr).Caveats; !slices.Equal(actual, expected.Descriptions()) {
			t.Errorf("the caveats of %s = %q, expected %q", expr, actual, expected.Descriptions())
		}
	}
}

func TestErrorIsUncertainOnlyWithAssumptions(t *testing.T) {
	for count, isUncertain := range map[string]bool{
		"length(terraform_data.source.id)":                            false,
		"length(acme_thing.t.arn)":                                    true,
		"length(acme_thing.t.arn) + length(terraform_data.source.id)": false,
	} {
		e := createEvaluator(t, formatBlock(`resource "acme_thing" "t"`)+formatData("source")+formatData("r", "count = "+count), Config{})
		if failure := evaluateText(t, e, evalmode.Plan, "terraform_data.r").Err(); failure == nil || (failure.Uncertainty != "") != isUncertain {
			t.Errorf("count = %s: error = %+v, expected uncertainty: %t", count, failure, isUncertain)
		}
	}
}
