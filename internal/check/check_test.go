package check

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"weak"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/session"
	"github.com/hclconsole/hclconsole/internal/vfs"
	"github.com/hclconsole/hclconsole/internal/workspace"
)

func checkDir(t testing.TB, loadOptions session.Options, options Options) Report {
	t.Helper()
	loadOptions.LoadsAllModules, loadOptions.Environ = true, append([]string{"A=b"}, loadOptions.Environ...)
	snapshot, err := new(session.Session).Load(t.Context(), loadOptions)
	if err != nil {
		t.Fatal(err)
	}
	return CheckRoot(snapshot, eval.New(t.Context(), snapshot.Config()), options)
}

// formatLocations returns the code and location of each diagnostic.
func formatLocations(diagnostics []diag.Diagnostic) string {
	var parts []string
	for _, diagnostic := range diagnostics {
		parts = append(parts, fmt.Sprintf("%s %s:%d", diagnostic.Code, diagnostic.Location.Filename, diagnostic.Location.Start.Line))
	}
	return strings.Join(parts, "; ")
}

func TestEachModeRunsOnce(t *testing.T) {
	dir := fixture.Files{"main.tf": `resource "terraform_data" "a" { count = 50 }`}.Extract(t)
	report := checkDir(t, session.Options{Dir: dir}, Options{Modes: append(evalmode.List(), evalmode.Plan)})
	expected := []evalmode.Mode{evalmode.Validate, evalmode.Known, evalmode.Plan, evalmode.Next}
	if !slices.Equal(report.Modes, expected) || len(report.Instances) != 50 {
		t.Errorf("ran %v, and planned %d instances", report.Modes, len(report.Instances))
	}
}

func TestEveryDiagnosticHasALocationInALocalFile(t *testing.T) {
	dir := fixture.Files{
		"main.tf":      "\nmodule \"own\" { source = \"./own\" }\n",
		"variables.tf": "\n\nvariable \"v\" { type = list(string) }\n",
		"own/main.tf":  "module \"first\" { source = \"a/b/c\" }\nmodule \"second\" {\n source = \"a/b/c\"\n n = -1\n}\n",
		".terraform/modules/modules.json": `{"Modules": [
			{"Key": "own.first", "Source": "registry.terraform.io/a/b/c", "Dir": ".terraform/modules/c"},
			{"Key": "own.second", "Source": "registry.terraform.io/a/b/c", "Dir": ".terraform/modules/c"}]}`,
		".terraform/modules/c/main.tf":       "variable \"n\" { default = 1 }\nmodule \"inner\" {\n source = \"./inner\"\n n = var.n\n}\n",
		".terraform/modules/c/inner/main.tf": "variable \"n\" {}\nresource \"terraform_data\" \"a\" { count = var.n }\n",
	}.Extract(t)
	report := checkDir(t, session.Options{Dir: dir, Environ: []string{"TF_VAR_v=[oops]", "TF_CLI_ARGS_console=-var a=b"}}, Options{})
	var actual []string
	for _, diagnostic := range report.Diagnostics {
		actual = append(actual, fmt.Sprintf("%s:%d", diagnostic.Location.Filename, diagnostic.Location.Start.Line))
	}
	if expected := []string{"own/main.tf:2", "variables.tf:3", "main.tf:1"}; !slices.Equal(actual, expected) {
		t.Errorf("actual %s, expected them at %v", formatLocations(report.Diagnostics), expected)
	}
}

func TestIgnoreComments(t *testing.T) {
	const failing, child = `resource "terraform_data" "a" { count = -1 }`, "module \"m\" {\n source = \"./m\"\n}\n"
	for _, c := range []struct{ text, expected string }{
		{"# hclconsole:ignore invalid-count-argument it is known\n# More words.\n" + failing, ""},
		{failing + " // hclconsole:ignore cycle, invalid-count-argument\r\n", ""},
		{"resource \"terraform_data\" \"a\" { # hclconsole:ignore invalid-count-argument\n input = 1\n count = -1\n}", ""},
		{"resource \"terraform_data\" \"a\" {\n /* hclconsole:ignore invalid-count-argument */\n count = (\n-1)\n}", ""},
		{"# hclconsole:ignore invalid-count-argument modes=validate\n" + failing, ""},
		{"# hclconsole:ignore invalid-count-argument\n" + child, ""},
		{child, "invalid-count-argument m/main.tf:2"},
		{"# hclconsole:ignore invalid-count-argument modes=next\n" + failing, "invalid-count-argument main.tf:2"},
		{"# hclconsole:ignore cycle\n" + failing, "invalid-count-argument main.tf:2"},
		{"# hclconsole:ignore invalid-count-argument\nlocals {}\n" + failing, "invalid-count-argument main.tf:3"},
		{"locals { a = \"# hclconsole:ignore invalid-count-argument\" }\n" + failing, "invalid-count-argument main.tf:2"},
		{"\n# hclconsole:ignore invalid-cuont-argument\n" + failing, "invalid-count-argument main.tf:3; invalid-ignore-comment main.tf:2"},
		{"# hclconsole:ignore", "invalid-ignore-comment main.tf:1"},
	} {
		dir := fixture.Files{"main.tf": c.text, "m/main.tf": "\n" + failing}.Extract(t)
		report := checkDir(t, session.Options{Dir: dir}, Options{})
		if actual := formatLocations(report.Diagnostics); actual != c.expected || (len(report.Accepted) == 1) != (c.expected == "") {
			t.Errorf("%q: actual %q with %d accepted, expected %q", c.text, actual, len(report.Accepted), c.expected)
		}
	}
}

func TestBaselineKeepsOtherRootsAndCountsOutdatedEntries(t *testing.T) {
	const failing = `resource "terraform_data" "a" { count = -1 }`
	dir := fixture.Files{"a/main.tf": failing, "b/main.tf": failing, "c/main.tf": failing}.Extract(t)
	path := filepath.Join(dir, "baseline.json")
	for _, name := range []string{"a", "b", "a"} {
		report := checkDir(t, session.Options{Dir: filepath.Join(dir, name)}, Options{ForBaseline: true})
		if _, err := WriteBaseline(path, []RootReport{{Report: report}}); err != nil {
			t.Fatal(err)
		}
	}
	if err := os.WriteFile(filepath.Join(dir, "a/main.tf"), nil, 0o600); err != nil {
		t.Fatal(err)
	}
	for name, expected := range map[string][3]int{"a": {0, 0, 1}, "b": {0, 1, 0}, "c": {1, 0, 0}} {
		r := checkDir(t, session.Options{Dir: filepath.Join(dir, name)}, Options{Baseline: path})
		if actual := [3]int{len(r.Diagnostics), len(r.Accepted), r.OutdatedCount}; actual != expected {
			t.Errorf("%s: actual %v open, accepted and outdated; expected %v", name, actual, expected)
		}
	}
}

// panickingDisk is a file system that fails for one root.
type panickingDisk struct{ vfs.Disk }

func (p panickingDisk) Open(name string) (fs.File, error) {
	if filepath.Base(name) == "panic.tf" {
		panic("injected failure")
	}
	return p.Disk.Open(name)
}

func TestAPanicInOneRootDoesNotStopTheOthers(t *testing.T) {
	dir := fixture.Files{"a/panic.tf": "", "b/main.tf": `resource "terraform_data" "a" {}`}.Extract(t)
	roots, err := workspace.FindRoots(session.Options{Files: panickingDisk{}}, []string{filepath.Join(dir, "a"), filepath.Join(dir, "b")}, false)
	if err != nil {
		t.Fatal(err)
	}
	var done atomic.Int32
	summary := CheckRoots(t.Context(), &session.Session{}, roots, Options{}, func() { done.Add(1) })
	if !summary.Roots[0].IsUnchecked || summary.Diagnostics[0].Code != code.InternalError || len(summary.Roots[1].Instances) != 1 || done.Load() != 2 {
		t.Errorf("actual %s", formatLocations(summary.Diagnostics))
	}
}

func FuzzAcceptance(f *testing.F) {
	f.Add("# hclconsole:ignore cycle modes=plan\nlocals { a = local.a }", `{"hclconsole_baseline": 1, "findings": [{"root": ".", "modes": ["x"]}]}`)
	f.Add("locals { /* hclconsole:ignore cycle", `{"hclconsole_baseline": 1,`)
	f.Fuzz(func(t *testing.T, module, accepted string) {
		dir := fixture.Files{"main.tf": module, "baseline.json": accepted}.Extract(t)
		report := checkDir(t, session.Options{Dir: dir}, Options{Baseline: filepath.Join(dir, "baseline.json")})
		for _, diagnostic := range report.Diagnostics {
			if diagnostic.Location.Filename == "" {
				t.Errorf("%s has no location", diagnostic.Code)
			}
		}
	})
}

func TestAReportDoesNotKeepItsSnapshotAlive(t *testing.T) {
	dir := fixture.Files{"main.tf": `
variable "v" {
  default = 1
  validation {
    condition     = var.v > 1
    error_message = "Too small."
  }
}
resource "terraform_data" "a" {}
resource "terraform_data" "b" { for_each = toset([terraform_data.a.id]) }
data "terraform_remote_state" "late" { backend = terraform_data.a.id }
locals { l = [for x in [terraform_data.a.id] : [][0]] }`}.Extract(t)
	snapshot, err := new(session.Session).Load(t.Context(), session.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	project := weak.Make(snapshot.Project)
	report := RootReport{paths: map[string]string{}, sources: map[string][]byte{}}
	report.Report = CheckRoot(snapshot, eval.New(t.Context(), snapshot.Config()), Options{})
	report.detachFromSnapshot(snapshot, true)
	runtime.GC()
	runtime.GC() // The first only moves what a sync.Pool holds to its victim cache.
	if project.Value() != nil || len(report.Diagnostics) < 4 {
		t.Errorf("the project is alive: %t, with %s", project.Value() != nil, formatLocations(report.Diagnostics))
	}
}
