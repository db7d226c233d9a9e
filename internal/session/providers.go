package session

import (
	"fmt"
	"strings"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider/plugin"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/sandbox"
	"github.com/hclconsole/hclconsole/internal/schema"
)

// RunProviderSupervisor must be the first call in the main function of a program that sets Options.Providers. Each provider has a
// supervisor process that runs the same executable. In that process it never returns, and in any other it returns immediately.
func RunProviderSupervisor() { sandbox.Main() }

// openProviders starts no process. The pool outlives the snapshot, so that a reload keeps the processes.
func (b *builder) openProviders() {
	if !b.Providers {
		return
	}
	s := b.snapshot
	s.pool = getOrOpen(s.session, "providers of "+b.resolveDir(), func() *plugin.Pool {
		return plugin.NewPool(plugin.Options{Dir: s.InstallDir(), Getenv: environment(b.Environ).getValue})
	})
	s.plugins = s.pool.Backend(s.Schemas)
}

// StartProviders starts the providers of all resources concurrently, for an evaluation that will need all of them.
func (s *Snapshot) StartProviders() {
	if s.plugins == nil {
		return
	}
	isStarted := map[addr.Provider]bool{}
	for tree := range s.Project.Root.All() {
		for _, resource := range tree.Resources {
			if !isStarted[resource.Provider] {
				isStarted[resource.Provider] = true
				s.plugins.Prepare(resource.Provider)
			}
		}
	}
}

// StopProviders ends the processes of this root module's providers. A later query starts them again.
func (s *Snapshot) StopProviders() {
	if s.pool != nil {
		s.pool.Stop()
	}
}

// ListEvaluationWarnings returns what has been unavailable to evaluation so far, such as a damaged schema or a provider that is not installed.
func (s *Snapshot) ListEvaluationWarnings() []string {
	warnings := append(s.Schemas.Warnings(), s.listStaleDownloads()...)
	if s.plugins == nil {
		return warnings
	}
	return append(warnings, s.plugins.Notices()...)
}

// DescribeProvider describes the source of a provider's schemas and behaviour. constraints holds the configuration's version constraints for it.
func (s *Snapshot) DescribeProvider(name addr.Provider, constraints []string) string {
	origin, found := s.Schemas.Provider(name, constraints)
	offline := describeSchemaOrigin(origin, found, s.Project.Locked[name])
	if s.plugins == nil || name.Namespace == "builtin" {
		return offline
	}
	status, err := s.plugins.Status(name)
	if err != nil {
		return fmt.Sprintf("%s; not queried: %v", offline, err)
	}
	text := "installed " + status.Version
	switch {
	case status.Running == 0:
		text += ", not running"
	case status.Isolated:
		text += ", running without a network"
	default:
		text += ", running behind a proxy that rejects requests"
	}
	if len(status.FailedSubjects) > 0 {
		text += "; no result offline for " + strings.Join(status.FailedSubjects, ", ")
	}
	return text
}

func describeSchemaOrigin(origin schema.Origin, found bool, locked string) string {
	switch {
	case !found:
		return "none: inferred from the state and the configuration"
	case origin.Version == "":
		return origin.Description
	case origin.Exact:
		return origin.Description + ", the locked release"
	case locked != "":
		return origin.Description + ", but " + locked + " is locked"
	default:
		return origin.Description + ", and no release is locked"
	}
}
