package schema

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/schema/archive"
)

// TestMain lets the test binary act as terraform. FAKE_TERRAFORM names the schemas to print.
func TestMain(m *testing.M) {
	if os.Getenv("FAKE_TERRAFORM") == "" {
		m.Run()
	} else if err := runFakeTerraform(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "Error:", err)
		os.Exit(1)
	}
}

func runFakeTerraform(args []string) error {
	if err := os.Chdir(strings.TrimPrefix(args[0], "-chdir=")); err != nil {
		return err
	}
	if os.Getenv("TF_DATA_DIR") != "" {
		return fmt.Errorf("would write into %s", os.Getenv("TF_DATA_DIR"))
	}
	config, _ := os.ReadFile("main.tf.json")
	if !strings.Contains(string(config), `{"source":"example.com/acme/acme","version":"1.2.3"}`) {
		return fmt.Errorf("unexpected configuration %s", config)
	}
	if args[1] == "init" {
		return os.Mkdir(".terraform", 0o755)
	}
	if _, err := os.Stat(".terraform"); err != nil {
		return err
	}
	schemas, err := os.ReadFile(os.Getenv("FAKE_TERRAFORM"))
	fmt.Print(string(schemas))
	return err
}

// fetchOptions sets up a module in which an upgrade and a downgrade have left other versions behind.
func fetchOptions(t *testing.T) FetchOptions {
	schemas, err := filepath.Abs(acmeFile)
	if err != nil {
		t.Fatal(err)
	}
	t.Setenv("FAKE_TERRAFORM", schemas)
	t.Setenv("TF_DATA_DIR", "data dir")
	dir := t.TempDir()
	for _, release := range []string{"acme/acme/1.0.0", "acme/acme/1.2.3", "acme/acme/2.0.0", "acme/unused/1.0.0"} {
		writeFile(t, filepath.Join(dir, "data dir/providers/example.com", release, "linux_amd64/terraform-provider"), nil)
	}
	return FetchOptions{Dir: dir, CacheDir: t.TempDir(), Program: os.Args[0], Locked: lockAcme("1.2.3")}
}

func tree(t *testing.T, dir string) (paths []string) {
	err := fs.WalkDir(os.DirFS(dir), ".", func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return paths
}

func TestFetchFillsAndRepairsTheCache(t *testing.T) {
	options := fetchOptions(t)
	module := tree(t, options.Dir)
	for range 2 {
		cached, err := Fetch(t.Context(), options)
		if err != nil || len(cached) != 1 || cached[0].Version != "1.2.3" || cached[0].Types != 3 {
			t.Fatalf("got %v, %v", cached, err)
		}
		checkAcme(t, open(t, Options{CacheDir: options.CacheDir, Locked: options.Locked}), "cache 1.2.3, exact")

		writeFile(t, cached[0].Path, []byte("damaged"))
		c := open(t, Options{CacheDir: options.CacheDir, Locked: options.Locked})
		_, found := c.Provider(acme(), nil)
		r := c.Resource(acme(), nil, addr.Managed, "acme_server")
		if r != nil || found || len(c.Warnings()) != 1 || !strings.Contains(c.Warnings()[0], cached[0].Path) {
			t.Errorf("a damaged file gave %s and %q", describeOrigin(r), c.Warnings())
		}
	}
	if got := tree(t, options.CacheDir); len(got) != 3 || !slices.Equal(tree(t, options.Dir), module) {
		t.Errorf("stray files: the cache holds %q, the module %q", got, tree(t, options.Dir))
	}
}

func TestCacheBeatsTheBundleOnlyAtTheLockedVersion(t *testing.T) {
	dir, random := t.TempDir(), addr.ParseProvider("random")
	writeFile(t, filepath.Join(dir, cacheSubdir, archive.FileName(random, "3.1.0")), readFile(t, firstFormatFile))
	writeFile(t, filepath.Join(dir, cacheSubdir, archive.FileName(random, "3.2.0")), nil)
	for locked, expected := range map[string]string{"3.1.0": "cache 3.1.0", "3.2.0": "bundled 3.9.0", "3.3.0": "bundled 3.9.0", "": "bundled 3.9.0"} {
		if got, _ := open(t, Options{CacheDir: dir, Locked: map[addr.Provider]string{random: locked}}).Provider(random, nil); got.Description != expected {
			t.Errorf("locked at %q: got %s, expected %s", locked, got.Description, expected)
		}
	}
}

func TestFetchFailures(t *testing.T) {
	for expected, spoil := range map[string]func(*FetchOptions){
		"no provider is installed":     func(o *FetchOptions) { o.Dir = t.TempDir() },
		"version that the lock file":   func(o *FetchOptions) { o.Locked = lockAcme("3.0.0") },
		"no-such-tofu was not found":   func(o *FetchOptions) { o.Program = "no-such-tofu" },
		"Error: unexpected config":     func(o *FetchOptions) { o.Locked = nil },
		"no schema for acme/unused":    func(o *FetchOptions) { o.Locked[addr.ParseProvider("acme/unused")] = "1.0.0" },
		"cannot cache acme/acme 1.2.3": func(o *FetchOptions) { o.CacheDir = writeFile(t, filepath.Join(o.CacheDir, "file"), nil) },
	} {
		options := fetchOptions(t)
		spoil(&options)
		if _, err := Fetch(t.Context(), options); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
}
