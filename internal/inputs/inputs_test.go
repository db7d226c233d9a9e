package inputs

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/loader"
)

func loadProject(t *testing.T, directory string, sources Sources) *loader.Project {
	t.Helper()
	project, err := loader.Load(loader.Options{Dir: directory, ResolveInputs: sources.Resolve})
	if err != nil {
		t.Fatal(err)
	}
	return project
}

// assertDiagnostics compares the diagnostics of project, each as "FILE:LINE SUMMARY", with expected.
func assertDiagnostics(t *testing.T, project *loader.Project, expected ...string) {
	t.Helper()
	var actual []string
	for _, d := range project.Diagnostics {
		actual = append(actual, fmt.Sprintf("%s:%d %s", d.Subject.Filename, d.Subject.Start.Line, d.Summary))
	}
	if !slices.Equal(actual, expected) {
		t.Fatalf("diagnostics: got %q, expected %q", actual, expected)
	}
}

func assertValue(t *testing.T, project *loader.Project, name, expectedJSON string) {
	t.Helper()
	actual, err := ctyjson.SimpleJSONValue{Value: project.Inputs[name].Value}.MarshalJSON()
	if err != nil || string(actual) != expectedJSON {
		t.Errorf("var.%s: got %s (error: %v), expected %s", name, actual, err, expectedJSON)
	}
}

func TestPrecedence(t *testing.T) {
	t.Chdir(fixture.Extract(t, `
-- main.tf --
variable "a" {}
-- terraform.tfvars --
a = "default"
-- terraform.tfvars.json --
{"a": "default JSON"}
-- a.auto.tfvars.json --
{"a": "auto JSON"}
-- b.auto.tfvars --
a = "auto"
-- x.tfvars --
a = "file"
-- unused.tfvars --
a = "unused"
`))
	project := loadProject(t, "", Sources{
		Environ:   []string{"TF_VAR_a=environment"},
		Arguments: []Argument{{Assignment: "a=first", From: "TF_CLI_ARGS"}, {File: "x.tfvars"}, {Assignment: "a=last"}},
		Supply: func(_ *loader.Variable, rank Rank) *loader.Input {
			return &loader.Input{Value: cty.True, Origin: fmt.Sprint("rank ", rank)}
		},
	})
	assertDiagnostics(t, project)
	assertValue(t, project, "a", `"last"`)
	var origins []string
	for input := project.Inputs["a"]; input != nil; input = input.Overridden {
		origins = append(origins, input.Origin)
	}
	expected := []string{
		"--var", "x.tfvars", "TF_CLI_ARGS", "rank 3", "b.auto.tfvars", "a.auto.tfvars.json",
		"rank 2", "terraform.tfvars.json", "terraform.tfvars", "rank 1", "TF_VAR_a", "rank 0",
	}
	if !slices.Equal(origins, expected) {
		t.Errorf("origins from the highest precedence:\n got %q\nexpected %q", origins, expected)
	}
}

func TestTextIsParsedOnlyForComplexTypes(t *testing.T) {
	project := loadProject(t, fixture.Extract(t, `
-- main.tf --
variable "untyped" {}
variable "number" { type = number }
variable "any" { type = any }
variable "list" { type = list(string) }
-- terraform.tfvars --
number = upper("overridden, so never evaluated")
`), Sources{
		Environ:   []string{"TF_VAR_any=[", "TF_VAR_undeclared=1"},
		Arguments: []Argument{{Assignment: "untyped=[1]"}, {Assignment: "number=1"}, {Assignment: "any=[1]"}, {Assignment: "list=[hunter2]"}},
	})
	assertDiagnostics(t, project, "<value for var.list>:1 Variables not allowed")
	assertValue(t, project, "untyped", `"[1]"`)
	assertValue(t, project, "number", `"1"`)
	assertValue(t, project, "any", `[1]`)
	if failure := project.Inputs["list"].Failure; failure != project.Diagnostics[0] {
		t.Errorf("var.list has the failure %v", failure)
	}
}

func TestInvalidVariableFileFailsOnlyTheAffectedVariable(t *testing.T) {
	const declarations = "variable \"a\" { default = 0 }\nvariable \"b\" { default = 0 }\n"
	for _, test := range []struct{ name, content, expected string }{
		{"terraform.tfvars", "a = \"hunter2\nb = 1\n", "1 Invalid multi-line string"},
		{"terraform.tfvars", "a = hunter2\nb = 1\n", "1 Variables not allowed"},
		{"terraform.tfvars", "a = hunter2(1)\nb = 1\n", "1 Function calls not allowed"},
		{"terraform.tfvars", "a = \"%{hunter2}\"\nb = 1\n", "1 Invalid template control keyword"},
		{"terraform.tfvars", "a = {for k in [1, 2] : \"hunter2\" => k}\nb = 1\n", "1 Duplicate object key"},
		{"terraform.tfvars", "a = 1\nb = 1\na = 2\n", "3 Attribute redefined"},
		{"terraform.tfvars", "variable \"a\" {}\nb = 1\n", "1 Variable declaration in .tfvars file"},
		{"terraform.tfvars.json", `{"a": hunter}`, "1 Invalid JSON keyword"},
	} {
		t.Run(test.expected, func(t *testing.T) {
			project := loadProject(t, fixture.Files{"main.tf": declarations, test.name: test.content}.Extract(t), Sources{})
			assertDiagnostics(t, project, test.name+":"+test.expected)
			if failure := project.Inputs["a"].Failure; failure != project.Diagnostics[0] || strings.Contains(failure.Error(), "hunter") {
				t.Errorf("var.a has the failure %v, expected the file's error without the value", failure)
			}
			if _, tree := project.DescribeFile(test.name); tree != nil || string(project.RawSource(test.name)) != test.content {
				t.Errorf("%s must be a source, and not a configuration file", test.name)
			}
			if filepath.Ext(test.name) != ".json" {
				assertValue(t, project, "b", "1")
			}
		})
	}
}

func TestJSONInNativeVariableFileGetsHint(t *testing.T) {
	project := loadProject(t, fixture.Files{"main.tf": `variable "a" {}`, "terraform.tfvars": "\n{\"a\": 1}"}.Extract(t), Sources{})
	if failure := project.Inputs["a"].Failure; failure == nil || !strings.Contains(failure.Detail, "ends in .json") {
		t.Errorf("got %v", project.Diagnostics)
	}
}

func TestLockedVariableFileMakesLowerSourcesMissing(t *testing.T) {
	directory := fixture.Files{"main.tf": "variable \"a\" {}\nvariable \"b\" {}\n", "terraform.tfvars": "\x00GITCRYPT\x00ciphertext"}.Extract(t)
	project := loadProject(t, directory, Sources{Environ: []string{"TF_VAR_a=1"}, Arguments: []Argument{{Assignment: "b=2"}}})
	assertDiagnostics(t, project, "terraform.tfvars:1 File is locked by git-crypt")
	assertValue(t, project, "b", `"2"`)
	if source, _ := project.Inputs["a"].From.(*provenance.Source); project.Inputs["a"].Value.IsKnown() || source == nil || source.Code != code.InLockedFile {
		t.Errorf("var.a is %+v, expected a missing value from the locked file", project.Inputs["a"])
	}
}

func TestInvalidArguments(t *testing.T) {
	directory := fixture.Files{"main.tf": `variable "region" {}`, "x.tfvars": ""}.Extract(t)
	for expected, argument := range map[string]Argument{
		"takes NAME=VALUE":        {Assignment: "region"},
		"no spaces":               {Assignment: "region =1"},
		`Did you mean "region"?`:  {Assignment: "regoin=1"},
		"TF_CLI_ARGS: --var sets": {Assignment: "other=1", From: "TF_CLI_ARGS"},
		"the current directory":   {File: "x.tfvars"},
		"not a regular file":      {File: directory},
	} {
		_, err := loader.Load(loader.Options{Dir: directory, ResolveInputs: Sources{Arguments: []Argument{argument}}.Resolve})
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%+v: got %v, expected %q", argument, err, expected)
		}
	}
	if project := loadProject(t, directory, Sources{Arguments: []Argument{{Assignment: "other=1", IfDeclared: true}}}); len(project.Inputs) > 0 {
		t.Errorf("an undeclared variable was set: %v", project.Inputs)
	}
}
