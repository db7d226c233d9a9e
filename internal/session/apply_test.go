package session

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/inputs"
)

const editableModule = `
-- main.tf --
variable "v" { default = "default" }
module "m" { source = "./m" }
locals { all = "${local.a} ${var.v} ${module.m.o} ${templatefile("t/x.tftpl", { n = 1 })} ${join(",", fileset("t", "*"))}" }
-- a.tf --
locals { a = "local" }
-- m/main.tf --
output "o" { value = "child" }
-- terraform.tfvars --
v = "tfvars"
-- t/x.tftpl --
template${n}${""~}
-- terraform.tfstate --
{"version": 4, "serial": 1}
`

const originalValue = "local tfvars child template1 x.tftpl"

// loadEditableModule extracts editableModule to the working directory, and returns a snapshot that has read all its files.
func loadEditableModule(t *testing.T) *Snapshot {
	t.Helper()
	t.Chdir(fixture.Extract(t, editableModule))
	snapshot := loadSnapshot(t, Options{})
	checkValue(t, snapshot, originalValue)
	return snapshot
}

func checkValue(t *testing.T, snapshot *Snapshot, expected string) {
	t.Helper()
	if actual := strings.ReplaceAll(evaluateString(t, snapshot, "local.all"), "\n", ""); actual != expected {
		t.Errorf("local.all is %q, expected %q", actual, expected)
	}
}

func applyChanges(t *testing.T, snapshot *Snapshot, changes ...Change) *Snapshot {
	t.Helper()
	next, err := snapshot.Apply(t.Context(), changes)
	if err != nil {
		t.Fatal(err)
	}
	return next
}

func reloadSnapshot(t *testing.T, snapshot *Snapshot) *Snapshot {
	t.Helper()
	next, err := snapshot.Reload(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return next
}

func newEdit(path, content string) Change {
	return Change{Path: path, Kind: Edit, Content: []byte(content)}
}

func TestApplyChangesOnlyTheNextSnapshot(t *testing.T) {
	for name, testCase := range map[string]struct {
		change   Change
		expected string
	}{
		"configuration":         {newEdit("a.tf", `locals { a = "LOCAL" }`), "LOCAL tfvars child template1 x.tftpl"},
		"new configuration":     {newEdit("override.tf", `locals { a = "override" }`), "override tfvars child template1 x.tftpl"},
		"child module":          {newEdit("m/main.tf", `output "o" { value = "CHILD" }`), "local tfvars CHILD template1 x.tftpl"},
		"variable file":         {newEdit("terraform.tfvars", `v = "edited"`), "local edited child template1 x.tftpl"},
		"new variable file":     {newEdit("z.auto.tfvars", `v = "auto"`), "local auto child template1 x.tftpl"},
		"deleted variable file": {Change{Path: "terraform.tfvars", Kind: Delete}, "local default child template1 x.tftpl"},
		"template":              {newEdit("t/x.tftpl", "${n + 1}!"), "local tfvars child 2! x.tftpl"},
		"new template":          {newEdit("t/y.tftpl", ""), "local tfvars child template1 x.tftpl,y.tftpl"},
	} {
		t.Run(name, func(t *testing.T) {
			original := loadEditableModule(t)
			edited := applyChanges(t, original, testCase.change)
			if edited.ID() == original.ID() || edited.State != original.State {
				t.Error("expected another ID and the same state")
			}
			checkValue(t, edited, testCase.expected)
			checkValue(t, original, originalValue)
			checkValue(t, reloadSnapshot(t, edited), testCase.expected)
			if changed := slices.Concat(original.ListChangedFiles(), edited.ListChangedFiles()); len(changed) > 0 {
				t.Errorf("%v changed on disk", changed)
			}
			reverted := applyChanges(t, edited, Change{Path: testCase.change.Path, Kind: Reread})
			checkValue(t, reverted, originalValue)
			isNewFile := fixture.Parse(editableModule)[testCase.change.Path] == ""
			if !isNewFile && reverted.ID() != original.ID() {
				t.Error("reverting the change did not restore the ID")
			}
		})
	}
}

func TestApplyKeepsTheFilesThatItIsNotGiven(t *testing.T) {
	original := loadEditableModule(t)
	fixture.Files{"a.tf": `locals { a = "disk" }`, "t/x.tftpl": "disk", "t/y.tftpl": "", "terraform.tfstate": `{"version": 4}`}.Write(t, ".")
	checkValue(t, original, originalValue)
	edited := applyChanges(t, original, newEdit("terraform.tfvars", `v = "edited"`))
	checkValue(t, edited, "local edited child template1 x.tftpl")
	if actual, expected := edited.ListChangedFiles(), []string{"a.tf", "t/x.tftpl", "t/y.tftpl", "terraform.tfstate"}; !slices.Equal(actual, expected) {
		t.Errorf("ListChangedFiles returned %v, expected %v", actual, expected)
	}
	reread := applyChanges(t, edited, Change{Path: "t", Kind: Reread})
	checkValue(t, reread, "local edited child disk x.tftpl,y.tftpl")
	if reread.State != original.State {
		t.Error("the state was read again")
	}
	checkValue(t, reloadSnapshot(t, reread), "disk edited child disk x.tftpl,y.tftpl")
}

func TestEqualContentIsNoChange(t *testing.T) {
	original := loadEditableModule(t)
	var edits []Change
	for name, content := range fixture.Parse(editableModule) {
		if err := os.Chtimes(name, time.Time{}, time.Now().Add(time.Hour)); err != nil {
			t.Fatal(err)
		}
		edits = append(edits, newEdit(name, content))
	}
	if changed := original.ListChangedFiles(); len(changed) > 0 {
		t.Errorf("the touched files %v count as changed", changed)
	}
	renewed, err := original.ForceReload(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for name, next := range map[string]*Snapshot{"Reload": reloadSnapshot(t, original), "ForceReload": renewed, "Apply": applyChanges(t, original, edits...)} {
		checkValue(t, next, originalValue)
		if next.ID() != original.ID() {
			t.Errorf("%s changed the ID", name)
		}
		if next.State != original.State || next.Project.Root.Locals["a"].Expr != original.Project.Root.Locals["a"].Expr {
			t.Errorf("%s parsed an unchanged file again", name)
		}
	}
}

func TestIDDependsOnOptionsAndUnreadEdits(t *testing.T) {
	t.Chdir(fixture.Extract(t, editableModule))
	original := loadSnapshot(t, Options{})
	if loadSnapshot(t, Options{}).ID() != original.ID() {
		t.Error("two loads have different IDs")
	}
	for name, other := range map[string]*Snapshot{
		"a variable":      loadSnapshot(t, Options{Vars: []inputs.Argument{{Assignment: "v=1"}}}),
		"the environment": loadSnapshot(t, Options{Environ: []string{"TF_VAR_v=1"}}),
		"an unread edit":  applyChanges(t, original, newEdit("t/x.tftpl", "")),
	} {
		if other.ID() == original.ID() {
			t.Errorf("%s does not affect the ID", name)
		}
	}
}

func TestEditsOfEqualSizeAreDistinguished(t *testing.T) {
	snapshot := loadEditableModule(t)
	for _, version := range []string{"1.5.7", "1.9.8"} {
		edit := newEdit("terraform.tfstate", `{"version": 4, "terraform_version": "`+version+`"}`)
		if snapshot = applyChanges(t, snapshot, edit, Change{Kind: Reread}); snapshot.State.WrittenBy != version {
			t.Errorf("the state was written by %s, expected %s", snapshot.State.WrittenBy, version)
		}
	}
}

func TestInvalidStateKeepsThePreviousOne(t *testing.T) {
	original := loadEditableModule(t)
	invalid := applyChanges(t, original, newEdit("terraform.tfstate", "{"))
	for _, snapshot := range []*Snapshot{invalid, reloadSnapshot(t, invalid)} {
		if snapshot.StateError == nil || snapshot.State != original.State {
			t.Errorf("StateError is %v, and the state is kept: %t", snapshot.StateError, snapshot.State == original.State)
		}
	}
	if restored := applyChanges(t, invalid, Change{Path: "terraform.tfstate", Kind: Reread}); restored.StateError != nil || restored.State == nil {
		t.Errorf("after the edit is discarded, StateError is %v", restored.StateError)
	}
}

func TestApplyCreatesAndDeletesDirectories(t *testing.T) {
	edited := applyChanges(t, loadEditableModule(t),
		newEdit("m/stale.tf", `output "o" { value = "stale" }`), Change{Path: "m", Kind: Delete},
		newEdit("m/new.tf", "module \"n\" { source = \"./n\" }\noutput \"o\" { value = module.n.o }"), newEdit("m/n/main.tf", `output "o" { value = "new" }`))
	checkValue(t, edited, "local tfvars new template1 x.tftpl")
	if _, err := edited.Apply(t.Context(), []Change{{Kind: Delete}}); err == nil {
		t.Error("a deletion without a path was accepted")
	}
}

func TestEditReachesEveryLinkToTheFile(t *testing.T) {
	t.Chdir(fixture.Extract(t, "-- shared.txt --\nlocals { all = \"old\" }"))
	if err := os.Symlink("shared.txt", "main.tf"); err != nil {
		t.Skip(err)
	}
	original := loadSnapshot(t, Options{})
	for _, path := range []string{"shared.txt", "main.tf"} {
		checkValue(t, applyChanges(t, original, newEdit(path, `locals { all = "new" }`)), "new")
	}
	if deleted := applyChanges(t, original, Change{Path: "main.tf", Kind: Delete}); !deleted.Project.Empty {
		t.Error("the deleted link is still read")
	}
}

func TestApplyEditsATerragruntUnit(t *testing.T) {
	t.Chdir(fixture.Extract(t, `
-- unit/terragrunt.hcl --
terraform { source = "../module" }
inputs = { v = "old" }
-- module/main.tf --
variable "v" {}
locals { all = var.v }
`))
	edited := applyChanges(t, loadSnapshot(t, Options{Dir: "unit"}),
		newEdit("unit/terragrunt.hcl", "terraform { source = \"../module\" }\ninputs = { v = \"new\" }"),
		newEdit("module/main.tf", "variable \"v\" {}\nlocals { all = upper(var.v) }"))
	checkValue(t, edited, "NEW")
}

func TestApplyKeepsTheBaseRevision(t *testing.T) {
	t.Chdir(fixture.ExtractRepository(t, `
-- main.tf --
terraform {
  backend "s3" {}
}
resource "terraform_data" "a" {}
-- prod.tfbackend --
key = "prod"
`))
	compared, err := loadSnapshot(t, Options{SkipState: true}).WithBaseRevision(t.Context(), "HEAD")
	if err != nil {
		t.Fatal(err)
	}
	edited := applyChanges(t, compared, newEdit("prod.tfbackend", `key = "other"`), newEdit("new.tf", `resource "terraform_data" "b" {}`))
	if count := edited.State.InstanceCount(); count != 1 || len(edited.Undetermined) != 1 || len(compared.Undetermined) != 0 {
		t.Errorf("the prior state has %d instances, and undetermined are %v", count, edited.Undetermined)
	}
}
