package session

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/hclconsole/hclconsole/internal/jsondoc"
	"github.com/hclconsole/hclconsole/internal/state"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// stateInput is the state as it was read, before a plan, a test run or a base revision replaces it.
type stateInput struct {
	// path is the file that the options select, or "". workspace is the Terraform workspace.
	path, workspace string
	// state may be nil. name is for Snapshot.StateName.
	state    *state.State
	name     string
	isPulled bool
	// err, if non-nil, is why state, name and isPulled are those of the previous snapshot.
	err error
	// encryptionNotice, if non-empty, explains that the local state is encrypted and was not loaded.
	encryptionNotice string
	// token is a random text that stands in Snapshot.ID for a state which is not the content of path.
	token string
}

// planInput is the plan as it was read. Snapshot.Plan is nil if it is another module's.
type planInput struct {
	path string
	plan *state.Plan
}

func (b *builder) loadPlanAndState(ctx context.Context) error {
	if b.SkipState {
		return nil
	}
	if err := b.loadPlan(); err != nil {
		return err
	}
	b.usePlanIfMatching()
	input, err := b.loadState(ctx)
	if err != nil && b.previous == nil {
		return err
	} else if err != nil {
		previous := b.previous.stateInput
		input.state, input.name, input.isPulled, input.err, input.token = previous.state, previous.name, previous.isPulled, err, rand.Text()
	}
	s := b.snapshot
	s.stateInput, s.State, s.StateName, s.StateError = input, input.state, input.name, input.err
	if s.State == nil && s.Plan != nil && s.Plan.Prior != nil {
		s.State, s.StateName = s.Plan.Prior, "the plan's prior state"
	}
	b.checkPriorState()
	return nil
}

func (b *builder) loadPlan() (err error) {
	input := planInput{path: b.PlanFile}
	switch {
	case input.path == "":
	case b.previous != nil && b.previous.planInput.path == input.path && b.isUnchanged(input.path):
		input = b.previous.planInput
	default:
		input.plan, err = state.ReadPlan(b.Files, input.path)
	}
	b.snapshot.planInput = input
	return err
}

// loadState sets path and workspace in its result also after an error.
func (b *builder) loadState(ctx context.Context) (input stateInput, err error) {
	project := b.snapshot.Project
	input = stateInput{path: b.StateFile, workspace: project.Workspace}
	if input.path == "" && !b.Pull {
		input.path = project.StatePath
	}
	switch {
	case b.canReuseState(input):
		return b.previous.stateInput, nil
	case b.Pull:
		input.name, input.isPulled, input.token = "pulled", true, rand.Text()
		input.state, err = b.pullState(ctx)
	case b.StateFile != "":
		input.name = input.path
		input.state, err = state.Read(b.Files, input.path)
	case input.path != "":
		err = b.readLocalState(&input)
	}
	return input, err
}

func (b *builder) canReuseState(input stateInput) bool {
	if b.previous == nil {
		return false
	}
	previous := b.previous.stateInput
	if b.Pull {
		return !b.isForced && previous.isPulled && previous.workspace == input.workspace
	}
	return input.path != "" && previous.path == input.path && b.isUnchanged(input.path)
}

// readLocalState reads the local backend's file, which need not exist, into input.
func (b *builder) readLocalState(input *stateInput) (err error) {
	parsed, err := state.Read(b.Files, input.path)
	_, isLocked := errors.AsType[*vfs.LockedError](err)
	// An encrypted state is no error, since the user did not request it and most work needs none.
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case errors.Is(err, jsondoc.ErrEncrypted):
		input.encryptionNotice = "the local state is encrypted by OpenTofu and is not loaded; use --pull"
		return nil
	case isLocked:
		input.encryptionNotice = "the local state is locked by git-crypt and is not loaded; run git-crypt unlock"
		return nil
	}
	input.state, input.name = parsed, input.path
	if relative, err := filepath.Rel(b.snapshot.Project.Dir, input.path); err == nil {
		input.name = filepath.ToSlash(relative)
	}
	if unit := b.snapshot.unit; unit != nil {
		// The file may be in Terragrunt's cache, and overlaid on the module.
		input.name = unit.FileName(input.path)
	}
	return err
}

func (b *builder) pullState(ctx context.Context) (*state.State, error) {
	cli, err := b.snapshot.FindProgram()
	if err != nil {
		return nil, fmt.Errorf("cannot pull the state: %w", err)
	}
	return state.Pull(ctx, cli, b.snapshot.Project.Workspace)
}

// HasUnloadedState reports whether there may be a state that is not loaded, because it is in a remote backend or encrypted.
func (s *Snapshot) HasUnloadedState() bool {
	return s.State == nil && s.Plan == nil && s.suite == nil && (s.Project.Backend != "" || s.stateInput.encryptionNotice != "")
}
