// Package session turns options into an immutable Snapshot of everything that the values of one
// root module depend on: files, inputs, state, plan, release and schemas. It prints nothing.
//
// A Snapshot records the content of each file that is read through it, by the loader or by a function such as
// templatefile. Snapshot.Apply returns the next one for a list of changes, and parses only the files whose content differs.
package session

import (
	"context"
	"errors"
	"io"
	"sync"

	"github.com/hclconsole/hclconsole/internal/download"
	"github.com/hclconsole/hclconsole/internal/inputs"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/supervise"
	"github.com/hclconsole/hclconsole/internal/vfs"
	"github.com/hclconsole/hclconsole/loader"
)

// Session holds what outlives a Snapshot: parsed files, the content of pipes, and processes.
// One Session may load many root modules, also concurrently. The zero value is ready to use.
type Session struct {
	parsed  loader.Cache
	streams inputs.StreamCache

	mu sync.Mutex
	// resources holds what Close closes.
	resources map[string]io.Closer
	// catalogs lets root modules that lock the same providers share their decoded schemas.
	catalogs map[string]*schema.Catalog
	// downloads holds the entries of the module cache that are in use, by the real path of the root module.
	downloads map[string]map[download.Request]download.Entry
}

// Load reads a root module with its inputs. An error means that nothing can be
// evaluated; errors in the module's files are diagnostics of the Project.
// It runs under supervise.Run, so it stops at the memory limit.
func (s *Session) Load(ctx context.Context, options Options) (*Snapshot, error) {
	return supervise.Run(ctx, func(ctx context.Context) (*Snapshot, error) {
		return s.load(ctx, loadRequest{options: options, files: vfs.NewSnapshot(vfs.OrDisk(options.Files))})
	})
}

// getOrOpen returns the resource that has key, and calls open if there is none yet. Close closes it.
func getOrOpen[T io.Closer](s *Session, key string, open func() T) T {
	s.mu.Lock()
	defer s.mu.Unlock()
	resource, found := s.resources[key].(T)
	if !found {
		resource = open()
		if s.resources == nil {
			s.resources = map[string]io.Closer{}
		}
		s.resources[key] = resource
	}
	return resource
}

// Close stops the processes that the session has started. Its snapshots must not be evaluated afterwards.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	var errs []error
	for _, resource := range s.resources {
		errs = append(errs, resource.Close())
	}
	s.resources = nil
	return errors.Join(errs...)
}
