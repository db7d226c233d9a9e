package main

import (
	"errors"
	"strings"

	"github.com/spf13/cobra"
)

// newCompletionCommand replaces cobra's default command, which exits 0 for a missing or unsupported shell.
func newCompletionCommand() *cobra.Command {
	return &cobra.Command{
		Use:       "completion SHELL",
		Short:     "Print the completion script for bash, zsh, fish or powershell",
		ValidArgs: []string{"bash", "zsh", "fish", "powershell"},
		RunE: func(cmd *cobra.Command, operands []string) error {
			root, output := cmd.Root(), cmd.OutOrStdout()
			switch strings.Join(operands, " ") {
			case "bash":
				return root.GenBashCompletionV2(output, true)
			case "zsh":
				return root.GenZshCompletion(output)
			case "fish":
				return root.GenFishCompletion(output, true)
			case "powershell":
				return root.GenPowerShellCompletionWithDesc(output)
			default:
				return errors.New("name the shell: hclconsole completion bash, zsh, fish or powershell")
			}
		},
	}
}
