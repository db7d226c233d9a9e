package main

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/hclconsole/hclconsole/internal/diag/suggest"
)

// normalizeArguments rewrites Terraform-style arguments for cobra: each flag gets two dashes and its long name, and
// the subcommand moves before the flags. Flag values, and operands after "--", are unchanged.
func normalizeArguments(root *cobra.Command, args []string) []string {
	if last := len(args) - 1; last > 0 && (args[0] == cobra.ShellCompRequestCmd || args[0] == cobra.ShellCompNoDescRequestCmd) {
		// The last argument is the word that the shell is completing.
		return slices.Concat(args[:1], normalizeArguments(root, args[1:last]), args[last:])
	}
	// The slice is never nil, since cobra would then read os.Args.
	normalized := make([]string, 0, len(args))
	var isValue, isAfterFlags, hasOperand bool
	for _, arg := range args {
		switch {
		case isValue:
			isValue = false
		case !isAfterFlags && arg == "--":
			isAfterFlags = true
		case !isAfterFlags && len(arg) > 1 && arg[0] == '-':
			arg, isValue = normalizeFlag(root, arg)
		case !hasOperand:
			hasOperand = true
			if slices.Contains(listSubcommandNames(root), arg) {
				normalized = slices.Insert(normalized, 0, arg)
				continue
			}
		}
		normalized = append(normalized, arg)
	}
	return normalized
}

// normalizeFlag returns arg as --NAME or --NAME=VALUE, and whether the next argument is its value.
func normalizeFlag(root *cobra.Command, arg string) (normalized string, needsValue bool) {
	text := strings.TrimPrefix(arg[1:], "-")
	name, _, hasValue := strings.Cut(text, "=")
	for _, cmd := range listCommands(root) {
		if flag := lookupFlag(cmd, name); flag != nil {
			return "--" + flag.Name + text[len(name):], !hasValue && flag.NoOptDefVal == ""
		}
	}
	return "--" + text, false
}

// lookupFlag returns the flag that cmd declares with a long or one-letter name, or nil.
func lookupFlag(cmd *cobra.Command, name string) *pflag.Flag {
	if len(name) == 1 {
		return cmd.LocalFlags().ShorthandLookup(name)
	}
	return cmd.LocalFlags().Lookup(name)
}

func listCommands(root *cobra.Command) []*cobra.Command {
	return append([]*cobra.Command{root}, root.Commands()...)
}

func listSubcommandNames(root *cobra.Command) []string {
	var names []string
	for _, cmd := range root.Commands() {
		names = append(names, cmd.Name())
	}
	return names
}

// explainFlagError rewords a parse error of cmd's flags. For an undefined flag it names the commands that have that
// flag, or else the most similar flag.
func explainFlagError(cmd *cobra.Command, err error) error {
	if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		return fmt.Errorf("--%s: %w", invalid.GetFlag().Name, invalid.Unwrap())
	}
	undefined, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	name := undefined.GetSpecifiedName()
	var owners []string
	for _, other := range listCommands(cmd.Root()) {
		if lookupFlag(other, name) != nil {
			owners = append(owners, describeCommand(other))
		}
	}
	if len(owners) > 0 {
		return fmt.Errorf("--%s belongs to %s, not to %s", name, strings.Join(owners, " and "), describeCommand(cmd))
	}
	var candidates []string
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { candidates = append(candidates, "--"+flag.Name) })
	return fmt.Errorf("there is no flag --%s.%s", name, cmp.Or(suggest.FormatSuggestion("--"+name, slices.Values(candidates)), " --help lists them."))
}

func describeCommand(cmd *cobra.Command) string {
	if !cmd.HasParent() {
		return "the console"
	}
	return cmd.CommandPath()
}
