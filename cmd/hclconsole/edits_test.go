package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"
	tfjson "github.com/hashicorp/terraform-json"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

var record = flag.Bool("record", false, "apply and plan each edit in testdata/edits with the program that TERRAFORM names, and store what it did")

// edit is a file in testdata/edits. Its .tf and .txt files are differences: a line starts with - if it is
// only in the configuration that was applied, with + if it is only in the edited one, or with a space.
type edit struct{ fixture.Archive }

// The other parts of an edit. Terraform wrote the first two; the causes are model-labelled.
const (
	stateFile   = "terraform.tfstate"
	changesFile = "changes"
	causesFile  = "causes"
	// savedFile, if present, means that moved blocks can keep every object.
	savedFile = "saved by moves"
)

// write writes one side of the diff to a directory: '-' or '+'.
func (e edit) write(t *testing.T, dir string, side byte) {
	t.Helper()
	for name, diff := range e.Files {
		if ext := filepath.Ext(name); ext != ".tf" && ext != ".txt" {
			continue
		}
		var text strings.Builder
		for line := range strings.Lines(diff) {
			if line[0] == side || line[0] == ' ' {
				text.WriteString(line[1:])
			}
		}
		fixture.WriteFile(t, filepath.Join(dir, name), text.String())
	}
}

func captureOutput(t *testing.T, cmd *exec.Cmd) []byte {
	t.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return out
}

// summarizeChanges summarizes a plan, of Terraform or of hclconsole, as terraform-json reads it.
func summarizeChanges(t *testing.T, text []byte) string {
	t.Helper()
	var plan tfjson.Plan
	if err := json.Unmarshal(text, &plan); err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, r := range plan.ResourceChanges {
		line := fmt.Sprint(r.Address, " ", r.Change.Actions, " by ", r.ProviderName[strings.Index(r.ProviderName, "/")+1:])
		if r.PreviousAddress != "" {
			line += " from " + r.PreviousAddress
		}
		if r.Change.Importing != nil {
			line += " importing " + r.Change.Importing.ID
		}
		if r.ActionReason != "" {
			line += " " + string(r.ActionReason)
		}
		if len(r.Change.ReplacePaths) > 0 {
			line += fmt.Sprint(" ", r.Change.ReplacePaths)
		}
		lines = append(lines, line+"\n")
	}
	for name, output := range plan.OutputChanges {
		lines = append(lines, fmt.Sprint("output.", name, " ", output.Actions, "\n"))
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}

func summarizeCauses(t *testing.T, text []byte) string {
	t.Helper()
	var plan struct {
		Own struct {
			RootCauses []struct{ Label string } `json:"root_causes"`
		} `json:"hclconsole"`
	}
	if err := json.Unmarshal(text, &plan); err != nil {
		t.Fatal(err)
	}
	var labels strings.Builder
	for _, cause := range plan.Own.RootCauses {
		labels.WriteString(cause.Label + "\n")
	}
	return labels.String()
}

func (e edit) record(t *testing.T) {
	dir := t.TempDir()
	terraform := func(args ...string) []byte {
		cmd := exec.Command(os.Getenv("TERRAFORM"), args...)
		cmd.Dir, cmd.Env = dir, append(os.Environ(), "CHECKPOINT_DISABLE=1")
		return captureOutput(t, cmd)
	}
	e.write(t, dir, '-')
	terraform("init")
	terraform("apply", "-auto-approve")
	state, err := os.ReadFile(filepath.Join(dir, stateFile))
	if err != nil {
		t.Fatal(err)
	}
	compact, err := json.Marshal(json.RawMessage(state))
	if err != nil {
		t.Fatal(err)
	}
	e.write(t, dir, '+')
	terraform("init")
	terraform("plan", "-out=plan")
	e.Files[changesFile], e.Files[stateFile] = summarizeChanges(t, terraform("show", "-json", "plan")), string(compact)
	e.Save(t)
}

// check compares hclconsole's plan of the edited configuration in dir with Terraform's.
func (e edit) check(t *testing.T, dir string, flags ...string) {
	t.Helper()
	plan := func(more ...string) []byte {
		return captureOutput(t, newCommand(t, dir, slices.Concat([]string{"plan", "."}, flags, more)...))
	}
	planned := plan("--format", "json")
	for name, actual := range map[string]string{changesFile: summarizeChanges(t, planned), causesFile: summarizeCauses(t, planned)} {
		expected := e.Files[name]
		if diff := gocmp.Diff(strings.Split(expected, "\n"), strings.Split(actual, "\n")); diff != "" {
			t.Errorf("%s (-expected +actual):\n%s", name, diff)
		}
	}
	if _, isSaved := e.Files[savedFile]; isSaved {
		fixture.WriteFile(t, filepath.Join(dir, "moved.tf"), string(plan("--moved")))
		if left := summarizeChanges(t, plan("--format", "json")); strings.Count(left, "[no-op]") != strings.Count(left, "\n") {
			t.Errorf("with the proposed moved blocks:\n%s", left)
		}
	}
}

func TestEditsArePlannedAsTerraformDid(t *testing.T) {
	for _, archive := range fixture.LoadAll(t, "testdata/edits/*.txtar") {
		t.Run(archive.Name, func(t *testing.T) {
			t.Parallel()
			e := edit{archive}
			if *record {
				e.record(t)
			}
			t.Run("state", func(t *testing.T) {
				dir := t.TempDir()
				fixture.WriteFile(t, filepath.Join(dir, stateFile), e.Files[stateFile])
				e.write(t, dir, '+')
				e.check(t, dir)
			})
			t.Run("base", func(t *testing.T) {
				dir := t.TempDir()
				e.write(t, dir, '-')
				fixture.CommitAll(t, dir)
				e.write(t, dir, '+')
				e.check(t, dir, "--base", "HEAD")
			})
		})
	}
}
