// Package chain selects the implementations of each provider of a configuration, and their order of precedence.
package chain

import (
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/bundled"
	"github.com/hclconsole/hclconsole/internal/provider/local"
	"github.com/hclconsole/hclconsole/internal/provider/remotestate"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/loader"
)

// Providers holds the providers of one configuration. It is safe for concurrent use.
type Providers struct {
	project *loader.Project
	schemas *schema.Catalog
	plugins provider.Backend

	mu     sync.Mutex
	chosen map[addr.Provider]provider.Provider
}

// New returns providers that try plugins, if it is non-nil, then local computation, then the bundled metadata.
func New(project *loader.Project, schemas *schema.Catalog, plugins provider.Backend) *Providers {
	return &Providers{project: project, schemas: schemas, plugins: plugins, chosen: map[addr.Provider]provider.Provider{}}
}

// For returns the provider called name.
func (p *Providers) For(name addr.Provider) provider.Provider {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.chosen[name] == nil {
		chosen := bundled.New(name, p.schemas, Constraints(p.project, name), p.project.Locked[name])
		for _, backend := range []provider.Backend{remotestate.Backend{}, local.Backend{Stat: p.stat}, p.plugins} {
			if backend != nil {
				chosen = backend.Over(name, chosen)
			}
		}
		p.chosen[name] = chosen
	}
	return p.chosen[name]
}

// Constraints collects the configuration's version constraints for a provider. Terraform installs one release for all modules, so a child's
// constraint also applies to its callers. A locked release already meets them, so only the root module is read in that case. Among conflicting
// constraints, the one nearest the root module is kept.
func Constraints(project *loader.Project, name addr.Provider) []string {
	trees := project.Root.All()
	if project.Locked[name] != "" || name.Namespace == "builtin" {
		trees = slices.Values([]*loader.Tree{project.Root})
	}
	var constraints []string
	for tree := range trees {
		for _, localName := range slices.Sorted(maps.Keys(tree.RequiredProviders)) {
			required := tree.RequiredProviders[localName]
			if required.Provider != name || required.Versions == "" || slices.Contains(constraints, required.Versions) {
				continue
			}
			if len(constraints) == 0 || schema.CanMeetConstraints(append(slices.Clip(constraints), required.Versions)) {
				constraints = append(constraints, required.Versions)
			}
		}
	}
	slices.Sort(constraints)
	return constraints
}

func (p *Providers) stat(path string) (fs.FileInfo, error) {
	if !filepath.IsAbs(path) {
		path = filepath.Join(p.project.WorkDir(), path)
	}
	return p.project.Files().Stat(path)
}
