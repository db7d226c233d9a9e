// Package plugin implements provider.Provider by calling the installed provider plugin. Calls that the plugin cannot serve
// offline go to a fallback provider.
//
// A Pool lives as long as the console and owns the processes. A Backend is one load's view of it, bound to the lock file of that
// load.
package plugin

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/installed"
	"github.com/hclconsole/hclconsole/internal/schema"
)

// Options configures a Pool.
type Options struct {
	// Dir is the root module, where providers run.
	Dir    string
	Getenv func(string) string
	// CacheDir is hclconsole's cache directory. If empty, it is in the user's cache directory.
	CacheDir string
	// Timeout bounds one call to a running provider. The default is 20 seconds.
	Timeout time.Duration
}

// Pool holds the providers that have been started. It is safe for concurrent use.
// The program must call sandbox.Main first.
type Pool struct {
	options Options
	cache   installed.Cache
	// lifetime is cancelled by Close, which aborts every call in progress.
	lifetime context.Context
	cancel   context.CancelFunc

	mu       sync.Mutex
	releases map[addr.Provider]*release
}

// NewPool returns an empty pool. Providers start on first use.
func NewPool(options Options) *Pool {
	options.Timeout = cmp.Or(options.Timeout, 20*time.Second)
	lifetime, end := context.WithCancel(context.Background())
	return &Pool{options: options, cache: installed.NewCache(options.CacheDir), lifetime: lifetime, cancel: end, releases: map[addr.Provider]*release{}}
}

// Close returns when every provider has exited and its directory is removed. Later calls go to the fallback.
func (p *Pool) Close() error {
	p.cancel()
	p.Stop()
	return nil
}

// Stop terminates every process, but leaves the pool ready to restart them.
func (p *Pool) Stop() {
	p.mu.Lock()
	releases := slices.Collect(maps.Values(p.releases))
	p.mu.Unlock()
	var stopping sync.WaitGroup
	for _, r := range releases {
		stopping.Go(r.stop)
	}
	stopping.Wait()
}

// acquireRelease reuses a provider's processes across loads, unless its package has changed or was unusable.
func (p *Pool) acquireRelease(name addr.Provider, found installed.Package) *release {
	p.mu.Lock()
	old := p.releases[name]
	if old != nil && old.Binary == found.Binary && slices.Equal(old.Hashes, found.Hashes) && old.failure() == nil {
		p.mu.Unlock()
		old.clearCaches()
		return old
	}
	r := newRelease(p, name, found)
	p.releases[name] = r
	p.mu.Unlock()
	if old != nil {
		old.close()
	}
	return r
}

// Backend reads the lock file. If catalog has exactly the locked release, the provider's schema is not requested.
func (p *Pool) Backend(catalog *schema.Catalog) *Backend {
	return &Backend{
		pool:        p,
		catalog:     catalog,
		locks:       installed.ReadLocks(p.options.Dir),
		searchPaths: installed.NewSearchPaths(p.options.Dir, p.options.Getenv),
		found:       map[addr.Provider]*release{},
		absent:      map[addr.Provider]error{},
	}
}

// Backend is a provider.Backend. It is safe for concurrent use.
type Backend struct {
	pool        *Pool
	catalog     *schema.Catalog
	locks       map[addr.Provider]installed.Lock
	searchPaths installed.SearchPaths

	mu    sync.Mutex
	found map[addr.Provider]*release
	// absent holds the lookup errors of required providers that were not found.
	absent map[addr.Provider]error
}

// Over returns fallback itself for a provider that is not installed. It neither verifies nor starts one that is.
func (b *Backend) Over(name addr.Provider, fallback provider.Provider) provider.Provider {
	if name == (addr.Provider{Namespace: "builtin", Type: "terraform"}) {
		return fallback
	}
	r, err := b.find(name)
	if err != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.absent[name] = err
		return fallback
	}
	return &pluginProvider{release: r, fallback: fallback, bundled: findBundledSchema(b.catalog, name, r.Version)}
}

// Prepare verifies and starts a provider in the background, so that work which needs several providers starts them concurrently.
func (b *Backend) Prepare(name addr.Provider) {
	r, err := b.find(name)
	if err != nil {
		return
	}
	go func() {
		opts := callOptions{skipSchema: findBundledSchema(b.catalog, name, r.Version) != nil}
		if opts.skipSchema || r.loadSchema() != nil {
			_ = r.withProcess(r.lifetime, opts, func(context.Context, *process) error { return nil })
		}
	}()
}

// Notices explains why required providers are not used. The text for one provider is stable across calls.
func (b *Backend) Notices() []string {
	b.mu.Lock()
	defer b.mu.Unlock()
	var notices []string
	for name, err := range b.absent {
		notices = append(notices, fmt.Sprintf("the provider %s is not used: %v; run `terraform init -backend=false`", name, err))
	}
	for name, r := range b.found {
		if err := r.failure(); err != nil {
			notices = append(notices, fmt.Sprintf("the provider %s is not used: %v", name, err))
		}
	}
	slices.Sort(notices)
	return notices
}

func (b *Backend) find(name addr.Provider) (*release, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.found[name] == nil {
		found, err := b.searchPaths.Find(b.locks[name])
		if err != nil {
			return nil, err
		}
		b.found[name] = b.pool.acquireRelease(name, found)
	}
	return b.found[name], nil
}

// Status is the runtime status of an installed provider.
type Status struct {
	Version string
	// Running counts its processes. Isolated is true if they have their own network namespaces.
	Running  int
	Isolated bool
	// FailedSubjects names, sorted, the types and functions for which the provider crashed, timed out or attempted network access.
	FailedSubjects []string
}

// Status returns an error with the reason if the provider is not used. It neither verifies nor starts the provider.
func (b *Backend) Status(name addr.Provider) (Status, error) {
	r, err := b.find(name)
	if err != nil {
		return Status{}, err
	}
	return r.status(), r.failure()
}
