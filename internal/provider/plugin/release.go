package plugin

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/client"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/installed"
	"github.com/hclconsole/hclconsole/internal/schema"
)

const (
	// maxProcesses bounds the configurations of one provider that are kept running.
	maxProcesses = 6
	// maxCrashes is the number of crashes or timeouts after which a type is no longer sent to the provider.
	maxCrashes = 3
)

var (
	errNetwork        = errors.New("the provider attempted network access")
	errTooManyCrashes = errors.New("the provider crashed too often on this type")
)

// release is one installed provider and its processes. It serves one call at a time.
type release struct {
	installed.Package
	pool     *Pool
	name     addr.Provider
	lifetime context.Context
	cancel   context.CancelFunc
	// fatalErr is the reason that the provider cannot be run at all.
	fatalErr atomic.Pointer[error]

	mu sync.Mutex
	// processes has the most recently used last.
	processes []*process
	schema    *client.Schema
	types     map[typeKey]*schema.Resource
	// crashCounts and failedSubjects are keyed by callOptions.subject.
	crashCounts    map[string]int
	failedSubjects map[string]bool
}

// process is a running provider. It starts unconfigured, and can then take any configuration.
type process struct {
	*client.Client
	// configKey is the key of its configuration, or "" if it is unconfigured.
	configKey string
	// configRejected is true if the provider rejected that configuration.
	configRejected bool
}

// callOptions describes the process that a call requires.
type callOptions struct {
	// subject is the type or function against which crashes are counted.
	subject string
	// skipSchema is true if the provider is known to work without a prior GetSchema call.
	skipSchema bool
	// providerConfig is nil if the provider need not be configured.
	providerConfig *client.ProviderConfig
	settings       *schema.Block
}

func newRelease(pool *Pool, name addr.Provider, found installed.Package) *release {
	lifetime, end := context.WithCancel(pool.lifetime)
	return &release{
		Package: found, pool: pool, name: name, lifetime: lifetime, cancel: end,
		types: map[typeKey]*schema.Resource{}, crashCounts: map[string]int{}, failedSubjects: map[string]bool{},
	}
}

func (r *release) close() {
	r.cancel()
	r.stop()
}

func (r *release) stop() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.processes {
		p.Close()
	}
	// The schema can have megabytes, and is in the cache.
	r.processes, r.schema = nil, nil
}

// clearCaches drops the responses of an earlier load, which may depend on files that the provider read.
func (r *release) clearCaches() {
	r.mu.Lock()
	defer r.mu.Unlock()
	for _, p := range r.processes {
		p.ResetCache()
	}
}

func (r *release) failure() error {
	if err := r.fatalErr.Load(); err != nil {
		return *err
	}
	return nil
}

// fail marks the provider unusable, unless ctx was cancelled. It returns err.
func (r *release) fail(ctx context.Context, err error) error {
	if ctx.Err() == nil {
		r.fatalErr.Store(&err)
	}
	return err
}

func (r *release) status() Status {
	r.mu.Lock()
	defer r.mu.Unlock()
	status := Status{Version: r.Version, FailedSubjects: slices.Sorted(maps.Keys(r.failedSubjects))}
	for _, p := range r.processes {
		if !p.HasExited() {
			status.Running++
			status.Isolated = p.Isolated()
		}
	}
	return status
}

// withProcess runs calls against a process that satisfies opts, with the pool's timeout.
func (r *release) withProcess(ctx context.Context, opts callOptions, calls func(context.Context, *process) error) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(r.lifetime, cancel)()
	r.mu.Lock()
	defer r.mu.Unlock()
	if err := errors.Join(r.lifetime.Err(), ctx.Err(), r.failure()); err != nil {
		return err
	}
	if r.crashCounts[opts.subject] >= maxCrashes {
		return errTooManyCrashes
	}
	p, err := r.acquireProcess(ctx, opts)
	if err == nil {
		limited, stop := context.WithTimeout(ctx, r.pool.options.Timeout)
		defer stop()
		err = calls(limited, p)
	}
	switch {
	case ctx.Err() != nil:
	case errors.Is(err, client.ErrExited):
		r.crashCounts[opts.subject]++
		r.failedSubjects[opts.subject] = true
	case errors.Is(err, errNetwork):
		r.failedSubjects[opts.subject] = true
	}
	return err
}

func (r *release) acquireProcess(ctx context.Context, opts callOptions) (*process, error) {
	r.processes = slices.DeleteFunc(r.processes, func(p *process) bool {
		if p.HasExited() {
			p.Close()
		}
		return p.HasExited()
	})
	p := r.takeProcess(opts.providerConfig)
	if p == nil {
		started, err := r.start(ctx, opts.skipSchema)
		if err != nil {
			return nil, r.fail(ctx, err)
		}
		p = &process{Client: started}
	}
	r.processes = append(r.processes, p)
	if opts.providerConfig == nil || p.configKey != "" {
		return p, nil
	}
	limited, stop := context.WithTimeout(ctx, r.pool.options.Timeout)
	defer stop()
	response, err := p.Configure(limited, opts.settings, *opts.providerConfig)
	if err != nil {
		p.Close()
		return nil, r.fail(ctx, errors.New("it crashed or hung on a placeholder configuration"))
	}
	p.configKey, p.configRejected = opts.providerConfig.Key(), response.Failed()
	return p, nil
}

// takeProcess removes the best match for providerConfig from the list. If none matches, it evicts a process if necessary and
// returns nil.
func (r *release) takeProcess(providerConfig *client.ProviderConfig) *process {
	i := len(r.processes) - 1
	if providerConfig != nil {
		key := providerConfig.Key()
		i = slices.IndexFunc(r.processes, func(p *process) bool { return p.configKey == key })
		if i < 0 {
			i = slices.IndexFunc(r.processes, func(p *process) bool { return p.configKey == "" })
		}
	}
	if i >= 0 {
		p := r.processes[i]
		r.processes = slices.Delete(r.processes, i, i+1)
		return p
	}
	if len(r.processes) == maxProcesses {
		r.processes[0].Close()
		r.processes = r.processes[1:]
	}
	return nil
}

// start verifies the package again for every process, because its files may have changed.
func (r *release) start(ctx context.Context, skipSchema bool) (*client.Client, error) {
	hash, err := r.Verify(ctx, r.pool.cache)
	if err != nil {
		return nil, err
	}
	return r.startVerified(ctx, hash, skipSchema)
}

func (r *release) startVerified(ctx context.Context, hash string, skipSchema bool) (*client.Client, error) {
	// It gets one call at a time, so more threads would only spin.
	started, err := client.StartIn(ctx, r.pool.options.Dir, r.Binary, "GOMAXPROCS=1")
	if err != nil {
		return nil, err
	}
	defer started.ResetCache()
	if skipSchema || r.schema != nil && r.schema.Optional {
		return started, nil
	}
	limited, stop := context.WithTimeout(ctx, schemaTimeoutFactor*r.pool.options.Timeout)
	defer stop()
	declared, err := started.GetSchema(limited)
	if err != nil {
		started.Close()
		return nil, err
	}
	if r.schema == nil {
		r.schema = declared
		if encoded, err := declared.Bytes(); err == nil {
			r.pool.cache.Store(hash, encoded)
		}
	}
	return started, nil
}
