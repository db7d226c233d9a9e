package state

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/diag/suggest"
	"github.com/hclconsole/hclconsole/internal/tfcli"
)

// Pull reads the state of workspace from its backend, into memory only. cli must run with that workspace selected.
func Pull(ctx context.Context, cli *tfcli.Program, workspace string) (*State, error) {
	if err := checkWorkspaceExists(ctx, cli, workspace); err != nil {
		return nil, fmt.Errorf("cannot pull the state: %w", err)
	}
	src, err := cli.OutputWithVariables(ctx, "state", "pull", "-no-color")
	if err != nil {
		return nil, fmt.Errorf("cannot pull the state: %w", err)
	}
	return Parse(src, "the output of `"+cli.Name()+" state pull`")
}

// checkWorkspaceExists is needed because a backend creates a requested workspace: S3 takes a lock and writes an empty state.
// The default workspace always exists, and some backends cannot list any. The listing creates nothing. It keeps TF_WORKSPACE,
// without which a cloud block may fail to configure.
func checkWorkspaceExists(ctx context.Context, cli *tfcli.Program, workspace string) error {
	if workspace == "default" {
		return nil
	}
	listing, err := cli.OutputWithVariables(ctx, "workspace", "list", "-no-color")
	if err != nil {
		return err
	}
	var names []string
	for line := range strings.Lines(string(listing)) {
		if strings.HasPrefix(line, "* ") || strings.HasPrefix(line, "  ") {
			names = append(names, strings.TrimSpace(line[1:]))
		}
	}
	if slices.Contains(names, workspace) {
		return nil
	}
	hint := cmp.Or(suggest.FormatSuggestion(workspace, slices.Values(names)), " `"+cli.Name()+" workspace list` shows those that do.")
	return fmt.Errorf("the workspace %q does not exist.%s", workspace, hint)
}
