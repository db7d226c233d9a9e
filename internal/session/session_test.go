package session

import (
	"errors"
	"path/filepath"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// loadSnapshot loads in a new session, without the environment of the process.
func loadSnapshot(t *testing.T, options Options) *Snapshot {
	t.Helper()
	snapshot, err := tryLoad(t, options)
	if err != nil {
		t.Fatal(err)
	}
	return snapshot
}

func tryLoad(t *testing.T, options Options) (*Snapshot, error) {
	if options.Environ == nil {
		options.Environ = []string{}
	}
	s := &Session{}
	t.Cleanup(func() { _ = s.Close() })
	return s.Load(t.Context(), options)
}

// evaluateString returns the value of a string expression in mode plan.
func evaluateString(t *testing.T, s *Snapshot, source string) string {
	t.Helper()
	expr, _ := hclsyntax.ParseExpression([]byte(source), "test", hcl.InitialPos)
	result := eval.New(t.Context(), s.Config()).Evaluate(eval.Query{Expr: expr, Mode: evalmode.Plan})
	if result.Failed() || !result.Value.IsKnown() {
		t.Fatalf("%s: %#v, %v", source, result.Value, result.Diagnostics)
	}
	return result.Value.AsString()
}

func TestOptionsFilesReplacesTheDisk(t *testing.T) {
	dir, err := vfs.Disk{}.RealPath(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	files := vfs.NewOverlay(vfs.Disk{})
	for name, content := range map[string]string{
		"main.tf": `variable "v" {}
module "m" { source = "./m" }
data "terraform_remote_state" "r" { backend = "local" }`,
		"m/main.tf":           `output "o" { value = templatefile("${path.module}/${one(fileset(path.module, "*.tftpl"))}", {}) }`,
		"m/a.tftpl":           "template",
		"terraform.tfvars":    `v = "variable"`,
		"terraform.tfstate":   `{"version": 4, "outputs": {"o": {"value": "state", "type": "string"}}}`,
		".terraform-version":  "1.9.8",
		".terraform.lock.hcl": `provider "registry.terraform.io/hashicorp/null" { version = "3.2.4" }`,
	} {
		files.Add(filepath.Join(dir, "root", name), []byte(content))
	}
	s := loadSnapshot(t, Options{Dir: filepath.Join(dir, "root"), Files: files})
	if actual := evaluateString(t, s, `"${var.v} ${module.m.o} ${data.terraform_remote_state.r.outputs.o}"`); actual != "variable template state" {
		t.Errorf("the value is %q", actual)
	}
	if s.Choice.Release.String() != "Terraform 1.9.8" || len(s.Project.Locked) != 1 || s.State == nil || s.ListChangedFiles() != nil {
		t.Errorf("release %s, locked %v, state %q, changed %v", s.Choice.Release, s.Project.Locked, s.StateName, s.ListChangedFiles())
	}
}

type closeCounter struct{ closeCount int }

func (c *closeCounter) Close() error {
	c.closeCount++
	return nil
}

func TestSharedResourceIsClosedOnce(t *testing.T) {
	var s Session
	open := func() *closeCounter { return &closeCounter{} }
	first, again := getOrOpen(&s, "a", open), getOrOpen(&s, "a", open)
	if err := errors.Join(s.Close(), s.Close()); err != nil || first != again || first.closeCount != 1 {
		t.Errorf("closed %d times, %v", first.closeCount, err)
	}
}
