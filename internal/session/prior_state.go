package session

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/hclconsole/hclconsole/internal/diag/suggest"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// checkPriorState adds an undetermined item if the absence of objects from the prior state could be a mistake,
// which would hide every destroy: the state file has no content, or the local workspace does not exist.
func (b *builder) checkPriorState() {
	s := b.snapshot
	switch workspace := s.Project.Workspace; {
	case s.State.IsBlank() && !b.Pull:
		s.Undetermined = append(s.Undetermined, plan.Undetermined{
			Subject: "the prior state", Reason: s.StateName + " is empty, as it would be after a failed pull",
			Resolution: "pass the real state, or no state file if nothing has been applied",
		})
	case s.State == nil && s.Plan == nil && workspace != "default" && s.Project.StatePath != "" && !vfs.Exists(b.Files, filepath.Dir(s.Project.StatePath)):
		resolution := "create it with terraform workspace new, or name another"
		if nearest := suggest.Closest(workspace, slices.Values(b.listLocalWorkspaces())); nearest != "" {
			resolution = "pass --workspace " + nearest + ", or create it with terraform workspace new"
		}
		s.Undetermined = append(s.Undetermined, plan.Undetermined{
			Subject: "the prior state", Reason: fmt.Sprintf("the workspace %q does not exist", workspace), Resolution: resolution,
		})
	}
}

// listLocalWorkspaces returns the names of the local backend's workspaces. The current workspace must not be the default one.
func (b *builder) listLocalWorkspaces() []string {
	names := []string{"default"}
	// A directory that cannot be listed only leaves the suggestion without candidates.
	entries, _ := b.Files.List(filepath.Dir(filepath.Dir(b.snapshot.Project.StatePath)), func(string) bool { return true })
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// ProviderNotices returns a notice for each provider that evaluation has needed so far and that Options.Providers could not run.
func (s *Snapshot) ProviderNotices() []string {
	if s.plugins == nil {
		return nil
	}
	return s.plugins.Notices()
}
