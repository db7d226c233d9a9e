package schema

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/jsondoc"
	"github.com/hclconsole/hclconsole/internal/supervise"
	"github.com/hclconsole/hclconsole/internal/tfcli"
)

// FetchOptions configures Fetch.
type FetchOptions struct {
	// Dir is a module in which terraform init has installed providers.
	Dir string
	// CacheDir and Locked are as in Options.
	CacheDir string
	Locked   map[addr.Provider]string
	// Program is the terraform or tofu binary to run. If empty, one is found on PATH.
	Program string
}

// Cached describes one provider's schemas after Fetch has stored them.
type Cached struct {
	Provider addr.Provider
	Version  string
	// Types counts resources, data sources and ephemeral resources.
	Types int
	Path  string
}

// installed is a provider found in the data directory.
type installed struct {
	provider addr.Provider
	// source includes the registry's host.
	source, version string
}

// Fetch caches the exact schemas of the providers installed in a module,
// replacing what the cache held for those versions. The program is run on a
// scratch module that requires only those providers, so it never sees the
// backend, and nothing is written into the module.
func Fetch(ctx context.Context, options FetchOptions) ([]Cached, error) {
	cache, err := newCache(options.CacheDir)
	if err != nil {
		return nil, fmt.Errorf("there is no cache directory: %w", err)
	}
	pluginDir, err := findPluginDir(options.Dir)
	if err != nil {
		return nil, err
	}
	providers, err := findInstalled(pluginDir, options.Locked)
	if err != nil {
		return nil, err
	}
	program, err := tfcli.Find(options.Program, options.Dir)
	if err != nil {
		return nil, err
	}
	file, err := requestSchemas(ctx, program, pluginDir, providers)
	if err != nil {
		return nil, err
	}
	var cached []Cached
	for _, p := range providers {
		types, found := file.providers[p.provider]
		if !found {
			return cached, fmt.Errorf("%s gave no schema for %s", program.Name(), p.provider)
		}
		data, err := pack(types)
		if err == nil {
			err = cache.store(p.provider, p.version, data)
		}
		if err != nil {
			return cached, fmt.Errorf("cannot cache %s %s: %w", p.provider, p.version, err)
		}
		keys, _ := types.keys()
		cached = append(cached, Cached{p.provider, p.version, len(keys), cache.path(p.provider, p.version)})
	}
	return cached, nil
}

func findPluginDir(dir string) (string, error) {
	dataDir := cmp.Or(os.Getenv("TF_DATA_DIR"), ".terraform")
	if !filepath.IsAbs(dataDir) {
		dataDir = filepath.Join(dir, dataDir)
	}
	return filepath.Abs(filepath.Join(dataDir, "providers"))
}

// findInstalled selects the locked version of each provider. Upgrades leave older versions behind, so without a lock it selects
// the newest.
func findInstalled(pluginDir string, locked map[addr.Provider]string) ([]installed, error) {
	const suggestion = "run `terraform init -backend=false` or `tofu init -backend=false` first"
	// HOST/NAMESPACE/TYPE/VERSION/PLATFORM
	platforms, err := fs.Glob(os.DirFS(pluginDir), "*/*/*/*/*_*")
	if err != nil {
		return nil, err
	}
	chosen := make(map[addr.Provider]installed)
	for _, platform := range platforms {
		release := path.Dir(platform)
		p := installed{addr.ParseProvider(path.Dir(release)), path.Dir(release), path.Base(release)}
		requested := len(locked) == 0 || locked[p.provider] == p.version
		if other, found := chosen[p.provider]; requested && (!found || compareVersions(p.version, other.version) > 0) {
			chosen[p.provider] = p
		}
	}
	if len(platforms) == 0 {
		return nil, fmt.Errorf("no provider is installed in %s: %s (version 0.14 or later)", pluginDir, suggestion)
	}
	if len(chosen) == 0 {
		return nil, fmt.Errorf("no provider in %s has the version that the lock file names: %s", pluginDir, suggestion)
	}
	return slices.SortedFunc(maps.Values(chosen), func(a, b installed) int {
		return cmp.Compare(a.provider.String(), b.provider.String())
	}), nil
}

func requestSchemas(ctx context.Context, program *tfcli.Program, pluginDir string, providers []installed) (*schemaFile, error) {
	ctx, release := supervise.DelayTermination(ctx)
	defer release()
	scratch, err := os.MkdirTemp("", "hclconsole-schema-")
	if err != nil {
		return nil, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	// An empty CLI configuration keeps out development overrides and the plugin cache.
	config := filepath.Join(scratch, "empty.tfrc")
	if err := errors.Join(writeRequirements(scratch, providers), os.WriteFile(config, nil, 0o600)); err != nil {
		return nil, err
	}
	// A killed provider does not remove its socket, so that goes into scratch too. The relative path fits the length limit of socket paths.
	program.Env = append(slices.DeleteFunc(program.Env, func(entry string) bool { return strings.HasPrefix(entry, "TF_") }),
		"TF_CLI_CONFIG_FILE="+config, "PLUGIN_UNIX_SOCKET_DIR=.")
	// The program starts in the module, where a version manager finds its version file, and then changes directory.
	chdir := "-chdir=" + scratch
	if _, err := program.Output(ctx, chdir, "init", "-no-color", "-input=false", "-backend=false", "-plugin-dir="+pluginDir); err != nil {
		return nil, fmt.Errorf("cannot load the installed providers: %w", err)
	}
	output, err := program.Output(ctx, chdir, "providers", "schema", "-no-color", "-json")
	if err != nil {
		return nil, fmt.Errorf("cannot get the schemas: %w", err)
	}
	doc, err := jsondoc.Parse(output, "the output of `"+program.Name()+" providers schema -json`")
	if err != nil {
		return nil, err
	}
	return indexFile(doc)
}

func writeRequirements(dir string, providers []installed) error {
	required := make(map[string]map[string]string)
	for i, p := range providers {
		// Two namespaces may have providers of the same name.
		required[fmt.Sprintf("p%d", i)] = map[string]string{"source": p.source, "version": p.version}
	}
	text, err := json.Marshal(map[string]any{"terraform": map[string]any{"required_providers": required}}, json.Deterministic(true))
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, "main.tf.json"), text, 0o600)
}
