package installed

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"golang.org/x/mod/sumdb/dirhash"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/fixture"
)

const lockText = "provider \"registry.opentofu.org/Acme/tiny\" {\n  version = \"1.2.3\"\n  hashes = [\"h1:a\", \"zh:b\"]\n}\n"

// installInCache puts a package into a plugin cache, and finds it there.
func installInCache(t *testing.T) Package {
	t.Helper()
	home, lock := t.TempDir(), Lock{Source: "example.com/acme/tiny", Version: "1.2.3"}
	dir := filepath.Join(home, "cache", lock.Source, lock.Version, listPlatforms()[0])
	fixture.WriteFile(t, filepath.Join(dir, "terraform-provider-tiny-docs"), "")
	fixture.WriteFile(t, filepath.Join(dir, "terraform-provider-tiny_v1.2.3"), "program")
	fixture.WriteFile(t, filepath.Join(home, "rc"), "credentials \"example.com\" {}\nplugin_cache_dir = \"$HOME/cache\"\n")
	hash, err := dirhash.HashDir(dir, "", dirhash.Hash1)
	if err != nil {
		t.Fatal(err)
	}
	lock.Hashes = []string{"zh:b", hash}
	env := map[string]string{"HOME": home, "TF_CLI_CONFIG_FILE": filepath.Join(home, "rc")}
	found, err := NewSearchPaths(t.TempDir(), func(name string) string { return env[name] }).Find(lock)
	if err != nil || filepath.Base(found.Binary) != "terraform-provider-tiny_v1.2.3" {
		t.Fatalf("found %+v, %v", found, err)
	}
	return found
}

func TestDataDirIsRelativeToTheModule(t *testing.T) {
	paths := NewSearchPaths("module", func(name string) string { return map[string]string{"TF_DATA_DIR": "data"}[name] })
	if paths != (SearchPaths{DataDir: filepath.Join("module", "data")}) {
		t.Errorf("the search paths are %+v", paths)
	}
}

func TestLockFileAsEditorsSaveIt(t *testing.T) {
	dir := t.TempDir()
	fixture.WriteFile(t, filepath.Join(dir, ".terraform.lock.hcl"), "\ufeff"+strings.ReplaceAll(lockText, "\n", "\r\n"))
	if lock := ReadLocks(dir)[addr.Provider{Namespace: "acme", Type: "tiny"}]; lock.Version != "1.2.3" || len(lock.Hashes) != 2 {
		t.Errorf("the lock is %+v", lock)
	}
}

func TestLockCannotEscapeSearchPaths(t *testing.T) {
	for _, lock := range []Lock{{Source: "../../tiny", Version: "1"}, {Source: "a/b/tiny", Version: "../1"}, {Source: "tiny", Version: "1"}} {
		if _, err := (SearchPaths{DataDir: t.TempDir()}).Find(lock); err == nil || !strings.Contains(err.Error(), "malformed") {
			t.Errorf("%+v: %v", lock, err)
		}
	}
}

func TestCachedHashRequiresSameFilesAndLock(t *testing.T) {
	found, cache := installInCache(t), NewCache(t.TempDir())
	hash, err := found.Verify(t.Context(), cache)
	if err != nil || hash != found.Hashes[1] {
		t.Fatalf("the hash is %q, %v", hash, err)
	}
	before, _ := computeFingerprint(found.Dir)
	if cache.Load(before.key) != nil {
		t.Error("the hash of a file that was written a moment ago is kept")
	}
	cache.Store(before.key, []byte(hash))

	for _, hashes := range [][]string{{"h1:other"}, {"zh:b"}} {
		other := found
		other.Hashes = hashes
		if _, err := other.Verify(t.Context(), cache); err == nil {
			t.Errorf("the package passes against %q", hashes)
		}
	}

	// The same size and time of modification. The loop waits for the clock of the file system to tick.
	info, _ := os.Stat(found.Binary)
	for range 100_000 {
		fixture.WriteFile(t, found.Binary, "PROGRAM")
		if err := os.Chtimes(found.Binary, info.ModTime(), info.ModTime()); err != nil {
			t.Fatal(err)
		}
		if after, _ := computeFingerprint(found.Dir); after.changed.After(before.changed) || runtime.GOOS == "windows" {
			break
		}
	}
	if _, err := found.Verify(t.Context(), cache); err == nil {
		t.Error("an altered program passes")
	}
}

func TestDamagedCacheEntryIsNotUsed(t *testing.T) {
	cache := NewCache(t.TempDir())
	if cache.Store("key", []byte("whole")); string(cache.Load("key")) != "whole" {
		t.Fatalf("the entry is %q", cache.Load("key"))
	}
	if err := os.Truncate(cache.path("key"), 34); err != nil || cache.Load("key") != nil {
		t.Errorf("the entry is %q, %v", cache.Load("key"), err)
	}
}

func FuzzLocks(f *testing.F) {
	f.Add([]byte(lockText))
	f.Add([]byte("provider \"\" {\n version = 1\n hashes = [null, \"${a}\"]\n}"))
	paths := SearchPaths{DataDir: f.TempDir()}
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, lock := range parseLocks(text) {
			if found, err := paths.Find(lock); err == nil {
				t.Errorf("an empty directory holds %+v", found)
			}
		}
	})
}
