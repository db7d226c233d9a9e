package terragrunt_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/session"
	"github.com/hclconsole/hclconsole/internal/terragrunt"
)

func loadSnapshot(t *testing.T, options session.Options) (*session.Snapshot, error) {
	t.Helper()
	options.Environ = append(terragrunt.Environ(), options.Environ...)
	return new(session.Session).Load(t.Context(), options)
}

func evaluateText(t *testing.T, snapshot *session.Snapshot, text string) eval.Result {
	t.Helper()
	expr, diags := syntax.ParseExpression([]byte(text), "probe")
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return eval.New(t.Context(), snapshot.Config()).Evaluate(eval.Query{Expr: expr})
}

func TestRecordedRuns(t *testing.T) {
	terragrunt.EachRecorded(t, true, func(t *testing.T, c terragrunt.Case) {
		snapshot, err := loadSnapshot(t, session.Options{Dir: c.Unit})
		if err == nil {
			// What only some releases reject is a warning.
			diags := append(snapshot.CheckRequirements(), snapshot.Project.Diagnostics...)
			if slices.ContainsFunc(diags, func(d *hcl.Diagnostic) bool { return code.Of(d).Code != code.UnusedInput }) {
				err = diags
			}
		}
		if _, fails := c.Files["fails"]; fails != (err != nil) {
			t.Fatalf("Terragrunt fails: %t; the error here: %v", fails, err)
		} else if fails {
			t.Log(err)
			return
		}
		result := evaluateText(t, snapshot, "["+strings.ReplaceAll(c.Files["probes"], "\n", ",\n")+"]")
		if result.Failed() {
			t.Fatal(result.Err().Detail)
		}
		terragrunt.CompareJSON(t, "the probes", result.Value, []byte(c.Files["expected.json"]))
	})
}
