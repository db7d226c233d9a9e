package check

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/inputs"
	"github.com/hclconsole/hclconsole/internal/listformat"
)

// CheckVariablesDeclared returns an error for a --var that no root module declares. Each root module alone ignores
// such a variable, since it may be for another.
func (s Summary) CheckVariablesDeclared(arguments []inputs.Argument) error {
	for _, argument := range arguments {
		name, _, _ := strings.Cut(argument.Assignment, "=")
		mayDeclare := func(root RootReport) bool { return root.IsUnchecked || slices.Contains(root.variableNames, name) }
		if argument.File == "" && !slices.ContainsFunc(s.Roots, mayDeclare) {
			return fmt.Errorf("--var sets %q, but none of the root modules declares such a variable", name)
		}
	}
	return nil
}

// ListWarnings returns each distinct load warning once, prefixed with the first root module that has it.
func (s Summary) ListWarnings() []string {
	var warnings []string
	rootLabels := map[string][]string{}
	for _, root := range s.Roots {
		for _, warning := range root.Warnings {
			if rootLabels[warning] == nil {
				warnings = append(warnings, warning)
			}
			rootLabels[warning] = append(rootLabels[warning], root.Label())
		}
	}
	for index, warning := range warnings {
		warnings[index] = listformat.Abbreviate(rootLabels[warning], 1) + ": " + warning
	}
	return warnings
}
