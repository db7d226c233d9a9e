package jsondoc

import (
	"errors"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"
)

// Kind is the detected format of a file.
type Kind uint8

// The kinds of file. The unexported ones are detected only to be rejected with a specific error.
const (
	other Kind = iota
	// Blank is a file with nothing but white space.
	Blank
	// State is a version 4 state file.
	State
	// ShownState is the output of terraform show -json for a state.
	ShownState
	// Plan is the output of terraform show -json for a plan.
	Plan
	// Schemas is the output of terraform providers schema -json.
	Schemas

	oldState
	newerFormat
	encrypted
	backendStub
	binaryPlan
	planLog
	gzipped
)

// classifyText detects the kinds of file that are not a single JSON value.
func classifyText(text string) Kind {
	switch {
	case skipSpace(text, 0) == len(text):
		return Blank
	case strings.HasPrefix(text, "PK\x03\x04"):
		return binaryPlan
	case strings.HasPrefix(text, "\x1f\x8b"):
		return gzipped
	case strings.HasPrefix(text, `{"@level"`):
		return planLog
	}
	return other
}

func classifyFields(fields map[string]gjson.Result) Kind {
	has := func(name string) bool { return fields[name].Exists() }
	version := fields["version"]
	switch {
	case has("encrypted_data"):
		return encrypted
	case has("format_version"):
		return classifyShownFields(fields)
	case version.Type != gjson.Number:
		return other
	case version.Num == 4:
		return State
	case (has("backend") || has("state_store")) && !hasOldResources(fields["modules"]):
		return backendStub
	case version.Num < 4 && (has("modules") || has("serial")):
		return oldState
	case version.Num > 4 && has("serial"):
		return newerFormat
	}
	return other
}

func classifyShownFields(fields map[string]gjson.Result) Kind {
	has := func(name string) bool { return fields[name].Exists() }
	major, _, _ := strings.Cut(fields["format_version"].Str, ".")
	switch {
	case major == "":
		return other
	case major != "0" && major != "1":
		return newerFormat
	case has("provider_schemas"):
		return Schemas
	case has("planned_values") || has("resource_changes"):
		return Plan
	case has("values") || len(fields) == 1 || len(fields) == 2 && has("terraform_version"):
		return ShownState
	}
	return other
}

// hasOldResources distinguishes a version 3 state, which may also name its backend, from the backend record of terraform init.
func hasOldResources(modules gjson.Result) bool {
	for module := range modules.Values() {
		for range module.Get("resources").All() {
			return true
		}
	}
	return false
}

// ErrEncrypted is wrapped by the error that NewKindError returns for a file that OpenTofu has encrypted.
var ErrEncrypted = errors.New("encrypted by OpenTofu")

// NewKindError returns the error for a document whose Kind is not expected. The error names the actual kind and suggests a fix.
func (d *Document) NewKindError(expected Kind) error {
	noun, suggestion := "a state", "give a state file, or the output of `terraform state pull` or `terraform show -json`"
	switch expected {
	case Plan:
		noun, suggestion = "a plan", "give the output of `terraform show -json PLAN`"
	case Schemas:
		noun, suggestion = "a schema file", "give the output of `terraform providers schema -json`"
	}
	switch d.Kind {
	case Blank:
		return fmt.Errorf("%s is empty: %s", d.Name, suggestion)
	case State, ShownState:
		return fmt.Errorf("%s is a state, not %s: give it to --state", d.Name, noun)
	case Plan:
		return fmt.Errorf("%s is a plan in JSON, not %s: give it to --plan-json", d.Name, noun)
	case Schemas:
		return fmt.Errorf("%s holds provider schemas and is not %s: give it to --schema", d.Name, noun)
	case oldState:
		return fmt.Errorf("%s is a version %d state, from Terraform 0.11 or older: upgrade it to version 4 with Terraform 0.12 or 0.13 (`terraform refresh`)",
			d.Name, d.Fields["version"].Int())
	case newerFormat:
		return fmt.Errorf("%s is in a newer format than this hclconsole reads: look for a newer release", d.Name)
	case encrypted:
		return fmt.Errorf("%s is %w: for a state use --pull, or give the output of `tofu state pull` to --state; "+
			"for a plan give the output of `tofu show -json PLAN` to --plan-json", d.Name, ErrEncrypted)
	case backendStub:
		return fmt.Errorf("%s holds the backend's settings and is not %s: --pull reads the state from that backend", d.Name, noun)
	case binaryPlan:
		return fmt.Errorf("%s is a binary plan file or another zip archive: give the output of `terraform show -json PLAN` to --plan-json", d.Name)
	case planLog:
		return fmt.Errorf("%s is the log of a command run with -json, not %s: %s", d.Name, noun, suggestion)
	case gzipped:
		return fmt.Errorf("%s is compressed with gzip: unpack it first", d.Name)
	default:
		return fmt.Errorf("%s is JSON but not %s: %s", d.Name, noun, suggestion)
	}
}
