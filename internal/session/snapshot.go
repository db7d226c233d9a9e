package session

import (
	"path/filepath"
	"slices"
	"sync"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/lang/release"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/planner"
	"github.com/hclconsole/hclconsole/internal/provider/plugin"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/state"
	"github.com/hclconsole/hclconsole/internal/terragrunt"
	"github.com/hclconsole/hclconsole/internal/tfcli"
	"github.com/hclconsole/hclconsole/internal/tftest"
	"github.com/hclconsole/hclconsole/internal/vfs"
	"github.com/hclconsole/hclconsole/loader"
)

// Snapshot holds the inputs of one root module. It is immutable, and safe for concurrent use.
type Snapshot struct {
	// Options is as the caller passed it.
	Options Options
	Project *loader.Project
	Choice  release.Choice
	Schemas *schema.Catalog
	// State and Plan may be nil.
	State *state.State
	Plan  *state.Plan
	// StateName describes the origin of State for messages. It is empty if there is no state.
	StateName string
	// StateError, if non-nil, is why the state could not be read. State is then that of the previous snapshot.
	StateError error
	// SettingsFile is the .hclconsole.hcl in effect, and Environment the selected one of its environments. Both may be empty.
	SettingsFile, Environment string
	// Modes and Baseline are that file's settings for check.
	Modes    []evalmode.Mode
	Baseline string
	// Undetermined lists what keeps a plan of the whole snapshot from being complete, such as a backend that differs from the base revision's.
	Undetermined []plan.Undetermined

	session *Session
	// files records every access to Options.Files with edits on top.
	files *vfs.Snapshot
	edits editSet
	// effectiveOptions is Options after the sources have been applied.
	effectiveOptions Options
	// stateInput, planInput and schemaFile let the next snapshot reuse what has been parsed.
	stateInput stateInput
	planInput  planInput
	schemaFile string
	// unit is nil outside Terragrunt.
	unit *terragrunt.Unit
	// suite is nil without Options.Test, and step unless the snapshot is that of one run.
	suite *tftest.Suite
	step  *tftest.Step
	// base is the evaluated Git revision that State was built from, or nil. revisionName and baseCommit are empty without a revision.
	base                     *planner.AppliedState
	revisionName, baseCommit string
	// pool and plugins are nil without Options.Providers.
	pool      *plugin.Pool
	plugins   *plugin.Backend
	planFlags planFlags
	// overrides and notices are added by the sources.
	overrides []eval.Override
	notices   []string
	// redacted caches a *redact.Text by file name.
	redacted *sync.Map
}

// Config returns what an Evaluator needs. The caller may append overrides of its own.
func (s *Snapshot) Config() eval.Config {
	if s.step != nil {
		return s.step.Config
	}
	config := eval.Config{
		Project: s.Project, PriorState: eval.StateFile{Content: s.State}, Plan: s.Plan, Schemas: s.Schemas, Release: s.Choice.Release,
		Overrides: slices.Clip(s.overrides), Reveal: s.Options.ShowSensitive, OverlapsSecret: s.overlapsSecret,
		Replace: slices.Clip(s.planFlags.replace), Destroy: s.planFlags.destroy,
	}
	if s.base != nil {
		config.PriorState = s.base
	}
	if s.Plan == nil {
		config.ForeignPlan = s.planInput.plan
	}
	if s.plugins != nil {
		config.Plugins = s.plugins
	}
	return config
}

// CheckRequirements returns the diagnostics of version constraints and of the Terragrunt unit, which the Project lacks. It reads every child module.
func (s *Snapshot) CheckRequirements() hcl.Diagnostics {
	return slices.Concat(s.checkRequiredVersions(), s.checkRejectedPin(), s.Project.CheckProviderVersions(), s.checkUnit())
}

// FindProgram finds the terraform or tofu executable for the release, configured with the snapshot's directory, workspace and variables.
func (s *Snapshot) FindProgram() (*tfcli.Program, error) {
	cli, err := tfcli.Find(s.Choice.Program(), s.Project.Dir)
	if err != nil {
		return nil, err
	}
	if s.effectiveOptions.Workspace != "" {
		cli.Env = append(cli.Env, "TF_WORKSPACE="+s.effectiveOptions.Workspace)
	}
	for _, arg := range s.effectiveOptions.Vars {
		v := tfcli.Variable{Assignment: arg.Assignment}
		if arg.File != "" && !vfs.ReadStamp(vfs.Disk{}, arg.File).CanReread() {
			v.Content = s.Project.RawSource(filepath.ToSlash(arg.File))
		} else if arg.File != "" {
			v.File, err = vfs.Disk{}.RealPath(arg.File)
		}
		if err != nil {
			return nil, err
		}
		cli.Variables = append(cli.Variables, v)
	}
	return cli, nil
}
