package service

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/loader"
)

// Status describes what a View has loaded. An empty string means that there is no such input.
type Status struct {
	Directory string
	// HasConfiguration is false if Directory holds no configuration file.
	HasConfiguration bool
	// Release is the emulated release, and ReleaseSource the file or flag that chose it.
	Release, ReleaseSource string
	Workspace              string
	// State names where the state came from.
	State, PlanFile string
	// HasPlan is false if PlanFile is the plan of another module.
	HasState, HasPlan         bool
	SettingsFile, Environment string
	TestRun                   string
	// ListUnsetVariables holds the addresses of the root variables that have neither a value nor an override.
	UnsetVariables []string
	Replacements   []addr.Instance
	// Placeholders holds the addresses whose values come from the settings, a test file or Terragrunt.
	Placeholders []string
}

// Status returns what v has loaded. It reads no child module and decodes no state.
func (v *View) Status() Status {
	snapshot, config := v.snapshot, v.evaluator.Config()
	status := Status{
		Directory: v.Directory(), HasConfiguration: !snapshot.Project.Empty,
		Release: snapshot.Choice.Release.Emulated().String(), ReleaseSource: snapshot.Choice.Source,
		Workspace: snapshot.Project.Workspace, State: snapshot.StateName, PlanFile: snapshot.Options.PlanFile,
		HasState: snapshot.State != nil, HasPlan: snapshot.Plan != nil,
		SettingsFile: snapshot.SettingsFile, Environment: snapshot.Environment, TestRun: snapshot.RunName(),
		UnsetVariables: snapshot.ListUnsetVariables(config.Overrides), Replacements: config.Replace,
	}
	for _, placeholder := range snapshot.Config().Overrides {
		status.Placeholders = append(status.Placeholders, placeholder.Address())
	}
	return status
}

// CountStateInstances returns the number of resource instances in the state, which is 0 without one.
func (v *View) CountStateInstances() int { return v.snapshot.State.InstanceCount() }

// ProviderStatus describes how a provider is modelled.
type ProviderStatus struct {
	// SchemaSource names where its types come from, and Assumptions what its planned values depend on.
	SchemaSource, Assumptions string
}

// DescribeProviders returns the status of each provider that a resource uses. It reads every child module.
func (v *View) DescribeProviders() map[addr.Provider]ProviderStatus {
	constraints := map[addr.Provider][]string{}
	statuses := map[addr.Provider]ProviderStatus{}
	for tree := range v.snapshot.Project.Root.All() {
		for _, required := range tree.RequiredProviders {
			if required.Versions != "" {
				constraints[required.Provider] = append(constraints[required.Provider], required.Versions)
			}
		}
		for _, resource := range tree.Resources {
			statuses[resource.Provider] = ProviderStatus{SchemaSource: "none: inferred from the state and the configuration"}
		}
	}
	for provider, status := range statuses {
		status.Assumptions = v.snapshot.DescribeProvider(provider, constraints[provider])
		if origin, found := v.snapshot.Schemas.Provider(provider, constraints[provider]); found {
			status.SchemaSource = origin.Description
		}
		statuses[provider] = status
	}
	return statuses
}

// ListNotices returns ListLoadWarnings, after a notice for each kind of missing input.
func (v *View) ListNotices() []string { return v.snapshot.ListNotices(v.evaluator.Config().Overrides) }

// ListLoadWarnings returns the warnings about the release, the state and the plan that are known after loading.
func (v *View) ListLoadWarnings() []string { return v.snapshot.ListLoadWarnings() }

// ListWarnings returns the warnings that the queries so far have caused, such as that of a provider that did not start.
func (v *View) ListWarnings() []string { return v.snapshot.ListEvaluationWarnings() }

// ListFileDiagnostics returns the diagnostics of the root module's files, and of the child modules that the queries so
// far have read. With includeCalls it also reports each module call of the root module whose source cannot be found.
func (v *View) ListFileDiagnostics(includeCalls bool) []diag.Diagnostic {
	root := v.snapshot.Project.Root
	found := slices.Concat(v.snapshot.Project.Diagnostics, root.Diagnostics)
	if includeCalls {
		for _, name := range slices.Sorted(maps.Keys(root.Calls)) {
			if diagnostic := root.Locate(name); diagnostic != nil {
				found = append(found, diagnostic)
			}
		}
	}
	for _, module := range v.evaluator.Loaded() {
		found = append(found, module.Diagnostics...)
	}
	diagnostics := make([]diag.Diagnostic, len(found))
	for index, diagnostic := range found {
		diagnostics[index] = diag.FromHCL(diagnostic)
	}
	return diagnostics
}

// CheckChildVersions returns an error if the release was not chosen exactly, and the required_version of a child module
// that the queries so far have read needs an older one.
func (v *View) CheckChildVersions() error {
	var childConstraints []string
	for _, module := range v.evaluator.Loaded() {
		childConstraints = append(childConstraints, module.RequiredVersions...)
	}
	choice, constraints := v.snapshot.Choice, slices.Concat(v.snapshot.Project.Root.RequiredVersions, childConstraints)
	if choice.Exact || len(childConstraints) == 0 || choice.Release.Satisfies(constraints...) {
		return nil
	}
	if older, found := choice.Release.NewestSatisfying(constraints); found {
		return fmt.Errorf("the required_version of a child module allows nothing newer than %s", older)
	}
	return nil
}

// CheckVariableArguments returns the error of each --var whose value does not suit its variable.
func (v *View) CheckVariableArguments(newQuery QueryFactory) []diag.Diagnostic {
	var failures []diag.Diagnostic
	inputs := v.snapshot.Project.Inputs
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if inputs[name].Kind != loader.FlagInput || inputs[name].Failure != nil {
			continue
		}
		if query, err := v.parseQuery(newQuery("var." + name)); err == nil {
			if failure := v.evaluator.EvaluateSinglePass(eval.Query{Expr: query.Expr}).Err(); failure != nil {
				failures = append(failures, *failure)
			}
		}
	}
	return failures
}
