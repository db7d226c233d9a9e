package download

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hclconsole/hclconsole/internal/tfcli"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// TestMain lets the test binary act as a fake terraform get. It prints what Terraform 1.15.5 and OpenTofu 1.11.5 do.
func TestMain(m *testing.M) {
	behaviour := os.Getenv("FAKE_BEHAVIOUR")
	if behaviour == "" {
		m.Run()
		return
	}
	dir := filepath.Join(strings.TrimPrefix(os.Args[1], "-chdir="), installDir, "sub")
	writeFile(filepath.Join(dir, "main.tf"), behaviour)
	if strings.HasPrefix(behaviour, "refs/") {
		writeFile(filepath.Join(dir, "..", ".git", "packed-refs"), "0123abcd "+behaviour+"\n")
	}
	fmt.Println("Downloading a for m...")
	switch behaviour {
	case "hang":
		time.Sleep(time.Minute)
	case "fail":
		fmt.Fprintln(os.Stderr, "Error: Failed to download https://me:hunter2@example.invalid/a?token=hunter2&ref=v1")
	default:
		fmt.Println("- m in .terraform/modules/m/sub")
		fmt.Fprintln(os.Stderr, "Error: Missing required argument")
	}
	os.Exit(1)
}

func fetchWithFake(ctx context.Context, t *testing.T, c Cache, r Request, behaviour string) error {
	t.Helper()
	cli, err := tfcli.Find(os.Args[0], t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	cli.Env = append(cli.Env, "FAKE_BEHAVIOUR="+behaviour)
	if err := c.Fetch(ctx, *cli, r); err != nil {
		return err
	}
	return c.AddRoot(r, firstRoot)
}

const firstRoot, secondRoot = "/work/first", "/work/second"

func readModule(c Cache, r Request) string {
	entry, found := c.Find(vfs.Disk{}, r, firstRoot)
	if !found {
		return "absent"
	}
	text, _ := os.ReadFile(filepath.Join(entry.Dir, "main.tf"))
	return string(text)
}

func TestFindReturnsOnlyACompleteDownloadOfTheSameRequest(t *testing.T) {
	c, r := Cache(t.TempDir()), Request{"a/b/c//sub", "~> 1.0"}
	for _, text := range []string{"first", "second"} {
		if err := fetchWithFake(t.Context(), t, c, r, text); err != nil || readModule(c, r) != text {
			t.Fatalf("got %s, %v; expected %s", readModule(c, r), err, text)
		}
	}
	for _, other := range []Request{{r.Source, "~> 1.1"}, {"a/b/d//sub", r.Version}} {
		if got := readModule(c, other); got != "absent" {
			t.Errorf("%s finds the download %s", other, got)
		}
	}

	err := fetchWithFake(t.Context(), t, c, r, "fail")
	if err == nil || !strings.Contains(err.Error(), "https://…@example.invalid/a?token=…&ref=v1") {
		t.Errorf("got %v, expected the failure without its secrets", err)
	}
	ctx, cancel := context.WithTimeout(t.Context(), 200*time.Millisecond)
	defer cancel()
	if err := fetchWithFake(ctx, t, c, r, "hang"); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("got %v, expected the interruption", err)
	}
	if entries, _ := os.ReadDir(string(c)); len(entries) != 1 || readModule(c, r) != "second" {
		t.Errorf("the cache holds %v, and the module is %s", entries, readModule(c, r))
	}
}

func writeFile(path, content string) {
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)); err != nil {
		panic(err)
	}
}

func TestOnlyAPinnedDownloadIsSharedBetweenRoots(t *testing.T) {
	const repository = "git::https://example.invalid/a.git"
	for _, test := range []struct {
		request Request
		// gitRef is the one ref of the clone.
		gitRef   string
		isShared bool
	}{
		{Request{"a/b/c", "1.2.3"}, "", true},
		{Request{"a/b/c", "= 1.2.3"}, "", true},
		{Request{"a/b/c", "~> 1.2.3"}, "", false},
		{Request{"a/b/c", ""}, "", false},
		{Request{repository, ""}, "refs/remotes/origin/main", false},
		{Request{repository + "?ref=main", ""}, "refs/remotes/origin/main", false},
		{Request{repository + "?ref=release-1.2.3", ""}, "refs/remotes/origin/release-1.2.3", false},
		{Request{repository + "?depth=1&ref=v1", ""}, "refs/tags/v1", true},
		{Request{repository + "?ref=0123abcd", ""}, "refs/remotes/origin/main", true},
		{Request{"https://example.invalid/latest.zip", ""}, "", false},
		{Request{"https://example.invalid/a-1.2.3.zip", ""}, "", true},
	} {
		c := Cache(t.TempDir())
		if err := fetchWithFake(t.Context(), t, c, test.request, cmp.Or(test.gitRef, "content")); err != nil {
			t.Fatal(err)
		}
		if entry, found := c.Find(vfs.Disk{}, test.request, firstRoot); !found || entry.MayBeStale {
			t.Errorf("%s: the requesting root finds %v, %t", test.request, entry, found)
		}
		if _, found := c.Find(vfs.Disk{}, test.request, secondRoot); found != test.isShared {
			t.Errorf("%s: found in another root is %t, expected %t", test.request, found, test.isShared)
		}
	}
}

func TestFetchKeepsTheRootsOfTheEarlierEntry(t *testing.T) {
	c, r := Cache(t.TempDir()), Request{"a/b/c", "~> 1.0"}
	if err := errors.Join(fetchWithFake(t.Context(), t, c, r, "old"), c.AddRoot(r, secondRoot), fetchWithFake(t.Context(), t, c, r, "new")); err != nil {
		t.Fatal(err)
	}
	if _, found := c.Find(vfs.Disk{}, r, secondRoot); !found {
		t.Error("the second root lost its download")
	}
}
