package revision_test

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/revision"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// testRepository is a Git repository in a temporary directory.
type testRepository struct {
	*testing.T
	dir string
}

func newTestRepository(t *testing.T) testRepository {
	t.Helper()
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	f := testRepository{t, fixture.Files{}.Extract(t)}
	f.runGit("init", "-q")
	return f
}

func (f testRepository) runGit(args ...string) {
	f.Helper()
	fixture.RunGit(f.T, f.dir, append([]string{"-c", "protocol.file.allow=always"}, args...)...)
}

func (f testRepository) writeFiles(contents fixture.Files) {
	f.Helper()
	contents.Write(f.T, f.dir)
}

func (f testRepository) commitFiles(contents fixture.Files) {
	f.Helper()
	f.writeFiles(contents)
	fixture.CommitAll(f.T, f.dir)
}

func isNamedShared(change revision.Change) bool { return change.Name == "shared" }

func (f testRepository) openHead(subdir string) *revision.Tree {
	f.Helper()
	tree, err := revision.Open(f.Context(), vfs.Disk{}, filepath.Join(f.dir, subdir), "HEAD", isNamedShared)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = tree.Close() })
	return tree
}

// assertFiles checks the content of files in tree. An empty string means that reading the file must fail.
func (f testRepository) assertFiles(tree *revision.Tree, expected fixture.Files) {
	f.Helper()
	for name, text := range expected {
		if actual, err := vfs.ReadFile(tree, filepath.Join(f.dir, name)); string(actual) != text || (err != nil) != (text == "") {
			f.Errorf("%s has %q (%v), expected %q", name, actual, err, text)
		}
	}
}

func TestTreeHasCommittedAndIgnoredFiles(t *testing.T) {
	f := newTestRepository(t)
	f.commitFiles(fixture.Files{".gitignore": "ignored", "edited": "old", "deleted": "old", "same": "old", "with space ü": "old", "was-dir/file": "old"})
	f.runGit("rm", "-qr", "deleted", "was-dir")
	f.writeFiles(fixture.Files{"edited": "new", "with space ü": "new", "staged": "new", "untracked": "new", "ignored": "new", "shared": "new", "was-dir": "new"})
	f.runGit("add", "staged", "was-dir")
	if err := os.Chtimes(filepath.Join(f.dir, "same"), time.Time{}, time.Unix(1, 0)); err != nil {
		t.Fatal(err)
	}
	index := vfs.ReadStamp(vfs.Disk{}, filepath.Join(f.dir, ".git", "index"))

	tree := f.openHead(".")
	f.assertFiles(tree, fixture.Files{
		"edited": "old", "deleted": "old", "same": "old", "with space ü": "old", "was-dir/file": "old",
		"staged": "", "untracked": "", "ignored": "new", "shared": "new",
	})
	statuses := map[string]revision.Status{}
	for _, change := range tree.Changes {
		statuses[change.Name] = change.Status
	}
	expected := map[string]revision.Status{
		"edited": revision.Modified, "with space ü": revision.Modified, "deleted": revision.Deleted, "was-dir/file": revision.Deleted,
		"staged": revision.Added, "was-dir": revision.Added, "untracked": revision.Untracked, "shared": revision.Untracked,
	}
	if fmt.Sprint(statuses) != fmt.Sprint(expected) {
		t.Errorf("the changes are %v, expected %v", statuses, expected)
	}
	if !index.Equal(vfs.ReadStamp(vfs.Disk{}, filepath.Join(f.dir, ".git", "index"))) {
		t.Error("the index was written")
	}
	for _, name := range []string{"nope", "--all", "HEAD:same"} {
		if _, err := revision.Open(t.Context(), vfs.Disk{}, f.dir, name, isNamedShared); err == nil || !strings.Contains(err.Error(), "no revision") {
			t.Errorf("%s gives %v", name, err)
		}
	}
}

func TestTreeAppliesCheckoutFilters(t *testing.T) {
	f := newTestRepository(t)
	f.runGit("config", "filter.prefix.clean", "sed s/^secret-//")
	f.runGit("config", "filter.prefix.smudge", "sed s/^/secret-/")
	f.runGit("config", "filter.failing.clean", "cat")
	f.runGit("config", "filter.failing.smudge", "false")
	f.runGit("config", "filter.failing.required", "true")
	committed := fixture.Files{
		".gitattributes": "*.crlf eol=crlf\n*.enc filter=prefix\n*.bad filter=failing\n*.utf16 working-tree-encoding=UTF-16LE\n",
		"a.crlf":         "a\r\nb\r\n", "deleted.crlf": "a\r\n", "a b.enc": "secret-a\nsecret-b\n", "a.utf16": "a\x00", "a.bad": "a\n",
	}
	f.commitFiles(committed)
	f.writeFiles(fixture.Files{"a.crlf": "c\r\n", "a b.enc": "secret-c\n", "a.utf16": "c\x00", "a.bad": "c\n"})
	f.runGit("rm", "-q", "deleted.crlf")
	tree := f.openHead(".")
	f.assertFiles(tree, fixture.Files{"a.bad": ""})
	delete(committed, "a.bad")
	f.assertFiles(tree, committed)
}

func TestTreeIgnoresLineEndingsOnlyWhereGitDoes(t *testing.T) {
	for _, test := range []struct{ autoCRLF, committed, working, expected string }{
		{"true", "a\n", "a\r\nb\r\n", "a\r\n"},
		{"true", "a\n", "a\nb\n", "a\n"},
		{"input", "a\n", "a\r\nb\r\n", "a\r\n"},
		{"false", "a\n", "a\r\n", "a\n"},
		{"true", "a\r\n", "a\n", "a\r\n"},
	} {
		f := newTestRepository(t)
		f.commitFiles(fixture.Files{"file": test.committed})
		f.runGit("config", "core.autocrlf", test.autoCRLF)
		f.writeFiles(fixture.Files{"file": test.working})
		f.assertFiles(f.openHead("."), fixture.Files{"file": test.expected})
	}
}

func TestTreeReadsLFSObjectsFromTheLocalStore(t *testing.T) {
	f := newTestRepository(t)
	formatPointer := func(content string) string {
		return fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%x\nsize %d\n", sha256.Sum256([]byte(content)), len(content))
	}
	f.commitFiles(fixture.Files{
		".gitattributes": "*.zip filter=lfs", "stored.zip": formatPointer("a"), "absent.zip": formatPointer("b"), "pointer.zip": formatPointer("c"),
	})
	f.runGit("config", "filter.lfs.smudge", "touch smudged")
	id := fmt.Sprintf("%x", sha256.Sum256([]byte("a")))
	f.writeFiles(fixture.Files{
		".git/lfs/objects/" + id[:2] + "/" + id[2:4] + "/" + id: "a", "stored.zip": "new", "absent.zip": "new", "pointer.zip": formatPointer("d"),
	})
	tree := f.openHead(".")
	f.assertFiles(tree, fixture.Files{"stored.zip": "a", "absent.zip": "", "pointer.zip": formatPointer("c")})
	if missing := tree.Missing(); !slices.Equal(missing, []revision.Missing{{Path: filepath.Join(f.dir, "absent.zip")}}) {
		t.Errorf("Missing returns %v", missing)
	}
	if vfs.Exists(vfs.Disk{}, filepath.Join(f.dir, "smudged")) {
		t.Error("the LFS filter was run")
	}
}

func TestOpenIgnoresTheEnvironmentOfAHook(t *testing.T) {
	f := newTestRepository(t)
	f.commitFiles(fixture.Files{"sub/file": "old"})
	f.writeFiles(fixture.Files{"sub/file": "new"})
	t.Setenv("GIT_DIR", filepath.Join(f.dir, ".git"))
	t.Setenv("GIT_INDEX_FILE", ".git/absent")
	f.assertFiles(f.openHead("sub"), fixture.Files{"sub/file": "old"})
}

func TestOpenUsesAnExplicitWorkingTree(t *testing.T) {
	f := newTestRepository(t)
	f.commitFiles(fixture.Files{"sub/file": "old"})
	f.writeFiles(fixture.Files{"sub/file": "new"})
	gitDir := filepath.Join(t.TempDir(), "git")
	if err := os.Rename(filepath.Join(f.dir, ".git"), gitDir); err != nil {
		t.Fatal(err)
	}
	t.Setenv("GIT_DIR", gitDir)
	t.Setenv("GIT_WORK_TREE", f.dir)
	f.assertFiles(f.openHead("sub"), fixture.Files{"sub/file": "old"})
}

func TestOpenRejectsADirectoryOutsideTheWorkingTree(t *testing.T) {
	f := newTestRepository(t)
	f.commitFiles(fixture.Files{"file": "old"})
	f.runGit("config", "core.worktree", t.TempDir())
	if _, err := revision.Open(t.Context(), vfs.Disk{}, f.dir, "HEAD", isNamedShared); err == nil || !strings.Contains(err.Error(), "is not below") {
		t.Errorf("the error is %v", err)
	}
}

func TestTreeHasTheCommitOfASubmodule(t *testing.T) {
	library, f := newTestRepository(t), newTestRepository(t)
	library.commitFiles(fixture.Files{"file": "old"})
	f.runGit("submodule", "add", "-q", library.dir, "lib")
	f.commitFiles(nil)
	submodule, expected := testRepository{t, filepath.Join(f.dir, "lib")}, fixture.Files{"lib/file": "old", "lib/added": ""}

	submodule.writeFiles(fixture.Files{"added": "new"})
	f.assertFiles(f.openHead("."), expected)
	submodule.writeFiles(fixture.Files{"file": "new"})
	f.assertFiles(f.openHead("."), expected)
	submodule.commitFiles(nil)
	f.assertFiles(f.openHead("."), expected)
	f.runGit("rm", "-qf", "lib")
	f.assertFiles(f.openHead("."), expected)

	if err := os.RemoveAll(filepath.Join(f.dir, ".git", "modules")); err != nil {
		t.Fatal(err)
	}
	tree := f.openHead(".")
	if missing := tree.Missing(); len(missing) > 0 {
		t.Errorf("before any access, Missing returns %v", missing)
	}
	f.assertFiles(tree, fixture.Files{"lib/file": ""})
	if missing := tree.Missing(); !slices.Equal(missing, []revision.Missing{{Path: submodule.dir, IsSubmodule: true}}) {
		t.Errorf("Missing returns %v", missing)
	}
}
