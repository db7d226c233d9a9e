package schema

import (
	"embed"
	"os"
	"path/filepath"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/schema/archive"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// The bundle and the cache are both directories of archives named NAMESPACE_TYPE_VERSION.zip.
//
//go:embed bundle
var bundle embed.FS

const (
	bundleDir = "bundle"
	// cacheSubdir names the format, so that releases with different formats can share a cache.
	cacheSubdir = "schemas-v1"
)

func listBundledVersions(provider addr.Provider) []string {
	entries, _ := bundle.ReadDir(bundleDir)
	return archive.Versions(entries, provider)
}

func openBundled(provider addr.Provider, version string) (typeSet, error) {
	opened, err := format.OpenEmbedded(bundle, bundleDir+"/"+archive.FileName(provider, version))
	return packedTypes{opened}, err
}

// cache is the directory of cached archives.
type cache string

// newCache returns the cache under dir, or under the user's cache directory if dir is "".
func newCache(dir string) (cache, error) {
	if dir == "" {
		user, err := os.UserCacheDir()
		if err != nil {
			return "", err
		}
		dir = filepath.Join(user, "hclconsole")
	}
	return cache(filepath.Join(dir, cacheSubdir)), nil
}

func (c cache) path(provider addr.Provider, version string) string {
	return filepath.Join(string(c), archive.FileName(provider, version))
}

func (c cache) versions(provider addr.Provider) []string {
	entries, _ := os.ReadDir(string(c))
	return archive.Versions(entries, provider)
}

func (c cache) open(provider addr.Provider, version string) (typeSet, error) {
	data, err := os.ReadFile(c.path(provider, version))
	if err != nil {
		return nil, err
	}
	opened, err := format.OpenChecked(data)
	return packedTypes{opened}, err
}

func (c cache) store(provider addr.Provider, version string, data []byte) error {
	if err := os.MkdirAll(string(c), 0o755); err != nil {
		return err
	}
	return vfs.WriteFile(c.path(provider, version), data, 0o600)
}
