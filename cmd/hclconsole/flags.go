package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/hclconsole/hclconsole/internal/diag/suggest"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/repl"
)

// addConfigurationFlags declares the flags that select a root module's files, variables and release.
// In a flag's usage text, the word in backquotes is the name of its value.
func (app *application) addConfigurationFlags(cmd *cobra.Command) {
	flags, options := cmd.Flags(), &app.options
	flags.Func("var", "set a variable, as `NAME=VALUE`; repeatable", func(assignment string) error {
		options.Vars = append(options.Vars, service.VariableArgument{Assignment: assignment})
		return nil
	})
	flags.Func("var-file", "read variables from `FILE`; repeatable", func(path string) error {
		options.Vars = append(options.Vars, service.VariableArgument{File: path})
		return nil
	})
	flags.StringVar(&options.Workspace, "workspace", "", "use the workspace `NAME`")
	flags.StringVar(&options.Version, "terraform-version", "", "evaluate as release `V` does, such as 1.5.7 or tofu-1.9")
	flags.BoolVar(&options.Oldest, "oldest", false, "evaluate as the lowest release that required_version allows")
	flags.StringVar(&options.Environment, "environment", "", "use the environment `NAME` of .hclconsole.hcl")
	flags.BoolVar(&options.NoSettings, "no-settings", false, "ignore .hclconsole.hcl")
	flags.BoolVar(&options.Mocks, "mocks", false, "in a Terragrunt unit, use mock_outputs for the dependencies that have no local state")
	flags.BoolVar(&options.NoTerragrunt, "no-terragrunt", false, "ignore terragrunt.hcl, and read DIR as a plain root module")
	flags.BoolVar(&options.ShowSensitive, "show-sensitive", false, "show sensitive and ephemeral values")
}

func (app *application) addTestFlags(cmd *cobra.Command) {
	cmd.Flags().Func("test", "take variables, mocks and state from the test `FILE`; check evaluates its assertions", func(path string) error {
		// The assertions of an ignored file would appear to pass.
		if app.options.Test != "" {
			return errors.New("give one test file at a time")
		}
		app.options.Test = path
		return nil
	})
	cmd.Flags().StringVar(&app.options.Run, "run", "", "with --test, use the run `NAME`")
}

// addEvaluationFlags declares the flags of a command that evaluates a configuration and prints one of formats.
func (app *application) addEvaluationFlags(cmd *cobra.Command, formats ...repl.Format) {
	app.addConfigurationFlags(cmd)
	app.addTestFlags(cmd)
	flags, options := cmd.Flags(), &app.options
	flags.StringVar(&options.StateFile, "state", "", "read the state from `FILE`")
	flags.BoolVar(&options.Pull, "pull", false, "read the state from terraform state pull, into memory only")
	flags.StringVar(&options.PlanFile, "plan-json", "", "take mode next from `FILE`, the output of terraform show -json PLAN")
	flags.StringVar(&options.SchemaFile, "schema", "", "read types from `FILE`, the output of terraform providers schema -json")
	flags.BoolVar(&options.Providers, "providers", false, "run the providers installed in DIR, offline and with placeholder credentials")
	flags.StringArrayVar(&app.addressFlags.Unknown, "unknown", nil, "make the value at `ADDRESS` unknown; repeatable")
	flags.StringArrayVar(&app.addressFlags.Replace, "replace", nil, "plan the instance at `ADDRESS` as replaced; repeatable")
	addChoiceFlag(cmd, "format", "print as `FORMAT`", formats, func(format repl.Format) { app.format = format })
	addChoiceFlag(cmd, "mode", "evaluate in `MODE`", evalmode.List(), func(mode evalmode.Mode) { app.mode = &mode })
	flags.BoolFunc("plan", "the same as --mode next, as in terraform console", func(text string) error {
		isSet, err := strconv.ParseBool(text)
		if isSet {
			app.mode = new(evalmode.Next)
		}
		return err
	})
}

func (app *application) addRecursiveFlag(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&app.recursive, "recursive", false, "find the root modules in and below each DIR")
}

// addChoiceFlag declares a flag that accepts the printed form of one of choices, and passes that choice to set.
// The help, the error message and shell completion list the choices.
func addChoiceFlag[T any](cmd *cobra.Command, name, usage string, choices []T, set func(T)) {
	names := make([]string, len(choices))
	for index, choice := range choices {
		names[index] = fmt.Sprint(choice)
	}
	list := strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
	cmd.Flags().Func(name, usage+": "+list, func(text string) error {
		index := slices.Index(names, text)
		if index < 0 {
			return fmt.Errorf("expected %s, not %q.%s", list, text, suggest.FormatSuggestion(text, slices.Values(names)))
		}
		set(choices[index])
		return nil
	})
	// Registration fails only for an undeclared or already registered flag.
	_ = cmd.RegisterFlagCompletionFunc(name, cobra.FixedCompletions(names, cobra.ShellCompDirectiveNoFileComp))
}

// validateFlags rejects the conflicts among the flags that several commands have.
func (app *application) validateFlags() error {
	switch {
	case app.options.Pull && app.options.StateFile != "":
		return errors.New("--pull and --state both give the state; use one")
	case app.options.Oldest && app.options.Version != "":
		return errors.New("--oldest and --terraform-version both choose the release; use one")
	}
	return nil
}
