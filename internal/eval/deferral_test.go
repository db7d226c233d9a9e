package eval

import (
	"testing"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
)

func TestDataSourceDeferral(t *testing.T) {
	const header = `data "acme_lookup" "d"`
	postcondition := formatBlock("lifecycle", formatBlock("postcondition", `condition = self.id != ""`, `error_message = "Empty."`))
	for _, test := range []struct {
		name, text string
		expected   code.Code
	}{
		{"literal argument", formatBlock(header, `name = "a"`), ""},
		{"unknown argument", formatBlock(header, "name = terraform_data.r.id"), code.DeferredByArgument},
		{"unknown nested argument", formatBlock(header, formatBlock("filter", "name = terraform_data.r.id")), code.DeferredByArgument},
		{"direct reference", formatBlock(header, "name = terraform_data.r.input"), code.DeferredByReference},
		{"reference through a local", formatBlock(header, "name = local.input"), ""},
		{"depends_on", formatBlock(header, "depends_on = [terraform_data.r]"), code.DeferredByDependsOn},
		{"condition", formatBlock(header, "name = local.input", postcondition), code.DeferredByCondition},
		{"module depends_on", formatCall("m", "depends_on = [terraform_data.r]") + "-- child/main.tf --\n" + formatBlock(header), code.DeferredByModule},
	} {
		t.Run(test.name, func(t *testing.T) {
			text := formatData("r", `input = "a"`) + "locals { input = terraform_data.r.input }\n" + test.text + formatState(formatStoredData("r", "a"))
			e := createEvaluator(t, text, Config{})
			if actual := findDeferralCode(t, e, evalmode.Plan); actual != test.expected {
				t.Errorf("deferral while the resource is created = %q, expected %q", actual, test.expected)
			}
			if actual := findDeferralCode(t, e, evalmode.Next); actual != "" {
				t.Errorf("deferral while the resource is unchanged = %q, expected none", actual)
			}
		})
	}
}

// findDeferralCode returns the code of the deferral of the only data source, or "" if it is read at plan.
func findDeferralCode(t *testing.T, e *Evaluator, mode evalmode.Mode) code.Code {
	t.Helper()
	report := evaluateAll(e, mode)
	for _, instance := range report.Instances {
		switch instance.Action {
		case ReadAtApply:
			return instance.Deferral.Code
		case ReadAtPlan:
			return ""
		default:
		}
	}
	t.Fatalf("no data source was planned: %q", listDetails(report.Diagnostics))
	return ""
}

func TestStoredDataSourceResult(t *testing.T) {
	stored := formatState(`{"mode": "data", "type": "acme_lookup", "name": "d", "provider": "provider[\"registry.terraform.io/hashicorp/acme\"]",
		"instances": [{"attributes": {"id": "found", "name": "old"}}]}`)
	for name, expected := range map[string]string{"old": `"found"`, "new": formatUnknown(code.NotRead, "data.acme_lookup.d.id")} {
		e := createEvaluator(t, formatBlock(`data "acme_lookup" "d"`, `name = "`+name+`"`)+stored, Config{})
		checkQueries(t, e, evalmode.Next, []queryCase{{"data.acme_lookup.d.id", expected}})
		checkQueries(t, e, evalmode.Known, []queryCase{{"data.acme_lookup.d.id", `"found"`}})
	}
}
