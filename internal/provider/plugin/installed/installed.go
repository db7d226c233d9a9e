// Package installed finds the providers that terraform init has installed for a module, and verifies them against its lock file.
// It runs nothing.
package installed

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/addr"
)

// Lock is a provider's entry in the lock file.
type Lock struct {
	// Source is HOST/NAMESPACE/TYPE.
	Source, Version string
	Hashes          []string
}

// Package is a provider's directory for this platform. It has not been verified.
type Package struct {
	Lock
	Dir, Binary string
}

// SearchPaths lists the directories that are searched for providers, in order.
type SearchPaths struct {
	// DataDir is the module's .terraform.
	DataDir string
	// PluginCache may be "".
	PluginCache string
}

// Find returns the package of the locked release.
func (p SearchPaths) Find(lock Lock) (Package, error) {
	if lock.Version == "" {
		return Package{}, errors.New("it is not in the lock file")
	}
	parts := append(strings.Split(lock.Source, "/"), lock.Version)
	if len(parts) != 4 || slices.ContainsFunc(parts, func(part string) bool { return !filepath.IsLocal(part) || filepath.Base(part) != part }) {
		return Package{}, errors.New("its entry in the lock file is malformed")
	}
	roots := []string{filepath.Join(p.DataDir, "providers")}
	if p.PluginCache != "" {
		roots = append(roots, p.PluginCache)
	}
	for _, root := range roots {
		for _, platform := range listPlatforms() {
			dir, err := filepath.EvalSymlinks(filepath.Join(root, filepath.Join(parts...), platform))
			if errors.Is(err, fs.ErrNotExist) {
				continue
			}
			if err != nil {
				return Package{}, err
			}
			binary, err := findBinary(dir, addr.ParseProvider(lock.Source).Type)
			return Package{Lock: lock, Dir: dir, Binary: binary}, err
		}
	}
	return Package{}, fmt.Errorf("release %s is not installed", lock.Version)
}

// listPlatforms lists the builds that run on this system. Apple's and Microsoft's ARM systems emulate amd64.
func listPlatforms() []string {
	native := runtime.GOOS + "_" + runtime.GOARCH
	if native == "darwin_arm64" || native == "windows_arm64" {
		return []string{native, runtime.GOOS + "_amd64"}
	}
	return []string{native}
}

func findBinary(dir, providerType string) (string, error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		rest, found := strings.CutPrefix(entry.Name(), "terraform-provider-"+providerType)
		if found && !entry.IsDir() && (rest == "" || rest[0] == '_' || rest[0] == '.') {
			return filepath.Join(dir, entry.Name()), nil
		}
	}
	return "", cmp.Or(err, fmt.Errorf("%s holds no program of its name", dir))
}
