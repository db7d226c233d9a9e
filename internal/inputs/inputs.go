// Package inputs applies Terraform's variable precedence: it selects the value of each root variable from the environment,
// the variable files and the command line. The sources are, from the lowest precedence:
//
//  1. TF_VAR_ environment variables
//  2. terraform.tfvars, then terraform.tfvars.json
//  3. *.auto.tfvars and *.auto.tfvars.json, in lexical order
//  4. --var and --var-file, in command-line order
//
// A wrapper such as Terragrunt can insert values before each of them: see [Rank]. Only the assignment with the highest
// precedence is evaluated, so an overridden one causes no error. No error quotes a value, which may be a secret.
package inputs

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/diag/suggest"
	"github.com/hclconsole/hclconsole/loader"
)

// Sources holds the sources of variable values other than the files that Terraform loads automatically.
type Sources struct {
	// Environ is the environment, in the format of os.Environ.
	Environ []string
	// Arguments holds the --var and --var-file arguments in command-line order.
	Arguments []Argument
	// Supply, if non-nil, returns the value that a wrapper gives variable at rank, or nil if it gives none.
	Supply func(variable *loader.Variable, rank Rank) *loader.Input
	// Streams retains the variable files that are pipes or devices. It is required if Arguments names one.
	Streams *StreamCache
}

// Argument is one --var-file or one --var argument. Exactly one of File and Assignment is set.
type Argument struct {
	// File is relative to the current directory.
	File string
	// Assignment has the form NAME=TEXT.
	Assignment string
	// From names the environment variable or the file position that holds the argument. It is empty for the command line.
	From string
	// IfDeclared makes an Assignment to an undeclared variable a no-op instead of an error.
	IfDeclared bool
	// Range is the argument's range in a wrapper's file, or nil.
	Range *hcl.Range
}

// Rank is a position in the order of precedence at which a wrapper can supply a value.
type Rank uint8

// The ranks, from the lowest precedence.
const (
	// BelowEnvironment is below the TF_VAR_ variables.
	BelowEnvironment Rank = iota
	// AboveEnvironment is between the TF_VAR_ variables and terraform.tfvars.
	AboveEnvironment
	// AboveDefaultFile is between terraform.tfvars and the .auto.tfvars files.
	AboveDefaultFile
	// AboveFiles is between the .auto.tfvars files and the arguments.
	AboveFiles
)

// resolver holds the state of one call of Sources.Resolve.
type resolver struct {
	Sources
	project *loader.Project
	// latest holds the assignment with the highest precedence so far, by variable name.
	latest map[string]assignment
	diags  hcl.Diagnostics
}

// assignment is an input whose value may not have been evaluated yet.
type assignment struct {
	input loader.Input
	// evaluate is nil if input has its Value and Failure already.
	evaluate func() (cty.Value, *hcl.Diagnostic)
}

// Resolve returns the input of each root variable of project that a source sets, and the diagnostics of the sources.
// The error is non-nil if an argument is invalid. Resolve is the function for loader.Options.ResolveInputs.
func (s Sources) Resolve(project *loader.Project) (map[string]*loader.Input, hcl.Diagnostics, error) {
	r := &resolver{Sources: s, project: project, latest: map[string]assignment{}}
	r.applySupplied(BelowEnvironment)
	r.applyEnvironment()
	r.applySupplied(AboveEnvironment)
	r.applyDefaultFiles()
	r.applySupplied(AboveDefaultFile)
	r.applyAutoFiles()
	r.applySupplied(AboveFiles)
	for _, argument := range s.Arguments {
		if err := r.applyArgument(argument); err != nil && argument.From != "" {
			return nil, nil, fmt.Errorf("%s: %w", argument.From, err)
		} else if err != nil {
			return nil, nil, err
		}
	}

	resolved := make(map[string]*loader.Input, len(r.latest))
	for _, name := range slices.Sorted(maps.Keys(r.latest)) {
		input := r.latest[name].input
		if evaluate := r.latest[name].evaluate; evaluate != nil {
			if input.Value, input.Failure = evaluate(); input.Failure != nil {
				r.report(input.Failure)
			}
		}
		resolved[name] = &input
	}
	return resolved, r.diags, nil
}

func (r *resolver) report(diags ...*hcl.Diagnostic) { r.diags = append(r.diags, diags...) }

// assign makes a the assignment of the variable name, and links the previous one as overridden.
func (r *resolver) assign(name string, a assignment) {
	if previous, found := r.latest[name]; found {
		previous.input.Value, previous.input.Failure = cty.NilVal, nil
		a.input.Overridden = &previous.input
	}
	r.latest[name] = a
}

func (r *resolver) assignText(variable *loader.Variable, text string, input loader.Input) {
	r.assign(variable.Name, assignment{
		input:    input,
		evaluate: func() (cty.Value, *hcl.Diagnostic) { return variable.ParseText(text, input.Origin) },
	})
}

func (r *resolver) applySupplied(rank Rank) {
	if r.Supply == nil {
		return
	}
	variables := r.project.Root.Variables
	for _, name := range slices.Sorted(maps.Keys(variables)) {
		if input := r.Supply(variables[name], rank); input != nil {
			r.assign(name, assignment{input: *input, evaluate: func() (cty.Value, *hcl.Diagnostic) { return input.Value, input.Failure }})
		}
	}
}

func (r *resolver) applyEnvironment() {
	variables := r.project.Root.Variables
	for _, entry := range r.Environ {
		key, text, _ := strings.Cut(entry, "=")
		if name, found := strings.CutPrefix(key, "TF_VAR_"); found && variables[name] != nil {
			r.assignText(variables[name], text, loader.Input{Kind: loader.EnvironmentInput, Origin: key})
		}
		if slices.Contains([]string{"TF_CLI_ARGS", "TF_CLI_ARGS_plan", "TF_CLI_ARGS_console"}, key) && strings.Contains(text, "-var") {
			r.report(code.Warning(code.ArgumentsNotApplied.With(key), nil,
				"Terraform would take variable values from it. Give hclconsole the same --var and --var-file flags."))
		}
	}
}

// newInput returns the Input of an Assignment, without its value.
func (a Argument) newInput() loader.Input {
	switch {
	case a.Range != nil:
		return loader.Input{Kind: loader.FileInput, Origin: a.From, Range: a.Range}
	case a.From != "":
		return loader.Input{Kind: loader.EnvironmentInput, Origin: a.From}
	default:
		return loader.Input{Kind: loader.FlagInput, Origin: "--var"}
	}
}

func (r *resolver) applyArgument(argument Argument) error {
	if argument.File != "" {
		return r.applyFileArgument(argument)
	}
	root := r.project.Root
	name, text, found := strings.Cut(argument.Assignment, "=")
	switch trimmedName := strings.TrimSpace(name); {
	case !found || !hclsyntax.ValidIdentifier(trimmedName):
		return errors.New("--var takes NAME=VALUE; for a file, use --var-file")
	case trimmedName != name:
		return fmt.Errorf("--var takes no spaces around the name: write %s=VALUE", trimmedName)
	case root.Variables[name] != nil:
		r.assignText(root.Variables[name], text, argument.newInput())
	case !argument.IfDeclared && !root.MayDeclareInUnparsedText(name):
		return fmt.Errorf("--var sets %q, but the root module declares no such variable.%s", name, suggest.FormatSuggestion(name, maps.Keys(root.Variables)))
	}
	return nil
}
