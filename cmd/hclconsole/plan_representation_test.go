package main

import (
	"encoding/json/v2"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

func TestPlanRepresentationMatchesTerraform(t *testing.T) {
	files := fixture.Load(t, "testdata/plan-representation.txtar").Files
	directory := files.Extract(t)
	decode := func(text []byte) (fields map[string]any) {
		if err := json.Unmarshal(text, &fields); err != nil {
			t.Fatal(err)
		}
		return fields
	}
	expected := decode([]byte(files["expected.json"]))
	actual := decode(captureOutput(t, newCommand(t, directory, "plan", "--format", "json", "--show-sensitive", "--terraform-version", "1.15.5")))
	for _, field := range []string{"terraform_version", "planned_values", "configuration"} {
		if difference := gocmp.Diff(expected[field], actual[field]); difference != "" {
			t.Errorf("%s differs from Terraform's (-expected +actual):\n%s", field, difference)
		}
	}
}
