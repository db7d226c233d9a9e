package session

import (
	"github.com/hclconsole/hclconsole/internal/download"
	"github.com/hclconsole/hclconsole/internal/inputs"
	"github.com/hclconsole/hclconsole/internal/terragrunt"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// Options selects what to load.
type Options struct {
	// Dir is the root module's directory. If it is empty, the working directory is used, and need not have a configuration.
	Dir       string
	Vars      []inputs.Argument
	Workspace string
	// Version is the release to emulate. Oldest selects instead the lowest that required_version allows.
	Version string
	Oldest  bool
	// LoadsAllModules reads every child module during the load, so that their required_version counts too.
	LoadsAllModules bool

	StateFile, SchemaFile, PlanFile string
	// Pull runs terraform or tofu to read the state from its backend.
	Pull bool
	// SkipState reads neither a state nor a plan.
	SkipState bool
	// Providers runs the providers that are installed in Dir, offline. The program must call RunProviderSupervisor.
	Providers bool

	// Environment names an environment of .hclconsole.hcl; the default is the first. NoSettings ignores that file.
	Environment string
	NoSettings  bool

	// Mocks enables the mock_outputs of a Terragrunt unit. NoTerragrunt loads a unit as a plain root module.
	Mocks, NoTerragrunt bool

	// Test names a test file, whose Run supplies the inputs, the mocks and the state. With EvaluatesRuns the snapshot
	// stays that of the module, and Run, which may then be empty, only limits the runs that are evaluated.
	Test, Run     string
	EvaluatesRuns bool

	// ShowSensitive disables redaction in messages and source text.
	ShowSensitive bool
	// Environ has the form of os.Environ, which is the default if it is nil.
	Environ []string
	// Files, if non-nil, replaces the disk.
	Files vfs.FS

	// IsOneOfMany is true if Vars is for other root modules too, so this one need not declare every variable.
	IsOneOfMany bool
	// AcceptsDownload, if non-nil, filters the entries of the module cache.
	AcceptsDownload func(download.Request, download.Entry) bool

	// currentUnit is the working tree's Terragrunt unit, while its base revision is loaded.
	currentUnit *terragrunt.Unit
	// downloadRoot, if non-empty, replaces Dir as the root module whose downloads are used. It is a real path.
	downloadRoot string
	// renamedVarFiles maps the real path of a variable file to its path in the base revision that is being loaded, or to "" to omit it.
	renamedVarFiles map[string]string
}
