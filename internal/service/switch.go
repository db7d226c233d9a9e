package service

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/vfs"
)

// SwitchWorkspace is a Reload in the workspace name, with the state of that workspace.
func (v *View) SwitchWorkspace(name string) (*View, error) {
	options := v.snapshot.Options
	options.Workspace = name
	return v.switchInputs(options)
}

// SwitchSensitive is a Reload after which ShowsSensitive returns isShown.
func (v *View) SwitchSensitive(isShown bool) (*View, error) {
	options := v.snapshot.Options
	options.ShowSensitive = isShown
	return v.withSnapshot(v.snapshot.With(v.lifetime.ctx, options))
}

// ListVariableFiles returns the files of --var-file and AddVariableFile, lowest precedence first.
func (v *View) ListVariableFiles() []string {
	var paths []string
	for _, argument := range v.snapshot.Options.Vars {
		if argument.File != "" {
			paths = append(paths, argument.File)
		}
	}
	return paths
}

// AddVariableFile is a Reload with path as the last --var-file.
func (v *View) AddVariableFile(path string) (*View, error) {
	options := v.omitVariableFile(path)
	options.Vars = append(options.Vars, VariableArgument{File: path})
	return v.switchInputs(options)
}

// RemoveVariableFile is a Reload without one of ListVariableFiles.
func (v *View) RemoveVariableFile(path string) (*View, error) {
	options := v.omitVariableFile(path)
	if len(options.Vars) == len(v.snapshot.Options.Vars) {
		return nil, fmt.Errorf("%s is not one of the variable files that :var-file lists", path)
	}
	return v.switchInputs(options)
}

// ListVariablesFrom returns the addresses of the root variables whose input comes from path, one of ListVariableFiles.
func (v *View) ListVariablesFrom(path string) []string {
	var addresses []string
	inputs := v.snapshot.Project.Inputs
	for _, name := range slices.Sorted(maps.Keys(inputs)) {
		if inputs[name].Origin == path {
			addresses = append(addresses, "var."+name)
		}
	}
	return addresses
}

func (v *View) omitVariableFile(path string) LoadOptions {
	options := v.snapshot.Options
	options.Vars = slices.DeleteFunc(slices.Clone(options.Vars), func(argument VariableArgument) bool {
		return argument.File == path || argument.File != "" && vfs.IsSameFile(vfs.OrDisk(options.Files), argument.File, path)
	})
	return options
}

// switchInputs is a Reload with other options. It fails if they add an error to the files, or select a state that cannot be read.
func (v *View) switchInputs(options LoadOptions) (*View, error) {
	next, err := v.withSnapshot(v.snapshot.With(v.lifetime.ctx, options))
	if err != nil {
		return nil, err
	}
	if err := next.StateError(); err != nil {
		return nil, err
	}
	isExisting := map[string]bool{}
	for _, diagnostic := range v.snapshot.Project.Diagnostics {
		isExisting[diagnostic.Error()] = true
	}
	added := slices.DeleteFunc(slices.Clone(next.snapshot.Project.Diagnostics), func(d *hcl.Diagnostic) bool { return isExisting[d.Error()] })
	if err := findError(added); err != nil {
		return nil, err
	}
	return next, nil
}

// ListWorkspaces returns default, the current workspace, and those in the local backend's default directory.
func (v *View) ListWorkspaces() []string {
	project := v.snapshot.Project
	names := []string{"default", project.Workspace}
	// The directory need not exist.
	entries, _ := vfs.OrDisk(v.snapshot.Options.Files).List(project.ResolveWorkPath("terraform.tfstate.d"), func(string) bool { return true })
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	slices.Sort(names)
	return slices.Compact(names)
}
