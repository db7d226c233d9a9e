package session

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/hclconsole/hclconsole/internal/inputs"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/supervise"
	"github.com/hclconsole/hclconsole/internal/vfs"
	"github.com/hclconsole/hclconsole/loader"
)

// loadRequest holds the arguments of Session.load.
type loadRequest struct {
	options Options
	// files is options.Files with edits on top.
	files *vfs.Snapshot
	edits editSet
	// previous is nil on a first load. The load reuses what it has parsed from unchanged files, pipes and a pulled state.
	previous *Snapshot
	// isForced makes the load compare content whatever the modification times, and read the schema cache and a pulled state again.
	isForced bool
}

// builder is a Snapshot under construction.
type builder struct {
	// Options starts as the caller's, with Files recorded and Environ filled in. Sources modify it.
	Options
	// supply and staging are set for a Terragrunt unit.
	supply  func(*loader.Variable, inputs.Rank) *loader.Input
	staging *loader.Staging
	// versionSource names the file that Version came from, if any.
	versionSource string
	finalSteps    []func(context.Context) error

	snapshot *Snapshot
	// previous and isForced are as in loadRequest.
	previous *Snapshot
	isForced bool
}

// load builds a snapshot. Cancelling ctx stops it from opening further files.
func (s *Session) load(ctx context.Context, request loadRequest) (*Snapshot, error) {
	defer context.AfterFunc(ctx, request.files.Close)()
	snapshot, err := s.buildSnapshot(ctx, request)
	if ctx.Err() != nil {
		// If the cause is the memory limit, the parsed files would make every later load exceed it too.
		s.parsed.DropParsed()
		return nil, context.Cause(ctx)
	}
	return snapshot, err
}

func (s *Session) buildSnapshot(ctx context.Context, request loadRequest) (*Snapshot, error) {
	snapshot := &Snapshot{Options: request.options, session: s, files: request.files, edits: request.edits, redacted: &sync.Map{}}
	b := &builder{Options: request.options, snapshot: snapshot, previous: request.previous, isForced: request.isForced}
	// The snapshot retains the builder through callbacks, and must not retain every earlier snapshot with it.
	defer func() { b.previous = nil }()
	b.Files = request.files
	if b.Environ == nil {
		b.Environ = os.Environ()
	}
	b.Vars = slices.Clone(b.Vars)
	for index := range b.Vars {
		b.Vars[index].IfDeclared = b.Vars[index].IfDeclared || b.IsOneOfMany
	}
	for _, applySource := range listSources() {
		if err := applySource(ctx, b); err != nil {
			return nil, err
		}
	}
	snapshot.effectiveOptions, snapshot.schemaFile = b.Options, b.SchemaFile
	if err := b.loadProject(); err != nil {
		return nil, err
	}
	// A large schema file takes as long to index as a large state.
	var schemas errgroup.Group
	if b.canReuseSchemas() {
		snapshot.Schemas = b.previous.Schemas
	} else {
		schemas.Go(func() error { return supervise.Catch(b.openSchemas) })
	}
	if err := cmp.Or(b.loadPlanAndState(ctx), schemas.Wait()); err != nil {
		return nil, err
	}
	b.openProviders()
	for _, step := range b.finalSteps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	return snapshot, nil
}

// isUnchanged reports whether the file at path has the content that the previous snapshot, which must exist, read from it.
func (b *builder) isUnchanged(path string) bool {
	return b.snapshot.files.ShareContent(b.previous.files, path, b.isForced)
}

func (b *builder) canReuseSchemas() bool {
	switch {
	case b.previous == nil || b.previous.schemaFile != b.SchemaFile:
		return false
	case b.SchemaFile != "":
		return b.isUnchanged(b.SchemaFile)
	default:
		return !b.isForced && maps.Equal(b.snapshot.Project.Locked, b.previous.Project.Locked)
	}
}

func (b *builder) openSchemas() (err error) {
	s, shared := b.snapshot, b.snapshot.session
	options := schema.Options{File: b.SchemaFile, Files: b.Files, Locked: s.Project.Locked}
	if !b.IsOneOfMany || len(s.edits) > 0 || b.previous != nil {
		s.Schemas, err = schema.Open(options)
		return err
	}
	shared.mu.Lock()
	defer shared.mu.Unlock()
	key := fmt.Sprint(options.File, options.Locked)
	if shared.catalogs[key] == nil {
		catalog, err := schema.Open(options)
		if err != nil {
			return err
		}
		if shared.catalogs == nil {
			shared.catalogs = map[string]*schema.Catalog{}
		}
		shared.catalogs[key] = catalog
	}
	s.Schemas = shared.catalogs[key]
	return nil
}

func (b *builder) resolveDir() string { return cmp.Or(b.Dir, ".") }

func (b *builder) getenv(name string) string { return environment(b.Environ).getValue(name) }

// environment holds NAME=VALUE entries. The last entry for a name wins.
type environment []string

func (e environment) getValue(name string) string {
	for _, entry := range slices.Backward(e) {
		if value, found := strings.CutPrefix(entry, name+"="); found {
			return value
		}
	}
	return ""
}
