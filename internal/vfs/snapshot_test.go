package vfs

import (
	"errors"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

func checkChanged(t *testing.T, snapshot *Snapshot, expected ...string) {
	t.Helper()
	if actual := snapshot.ListChanged(); !slices.Equal(actual, expected) {
		t.Errorf("ListChanged returned %v, expected %v", actual, expected)
	}
}

// rewriteFile writes a file and sets its modification time.
func rewriteFile(t *testing.T, name, content string, modificationTime time.Time) {
	t.Helper()
	fixture.WriteFile(t, name, content)
	if err := os.Chtimes(name, time.Time{}, modificationTime); err != nil {
		t.Fatal(err)
	}
}

func TestSnapshotKeepsFirstResultsAndListsChanges(t *testing.T) {
	t.Chdir(createTree(t, "edited.tf", "same.tf", "removed.tf", "unread.txt"))
	snapshot := NewSnapshot(Disk{})
	readAll := func() (results []string) {
		entries, _ := snapshot.List(".", func(name string) bool { return strings.HasSuffix(name, ".tf") })
		for _, name := range []string{".", "edited.tf", "same.tf", "created-later"} {
			content, _ := ReadFile(snapshot, name)
			results = append(results, string(content))
		}
		return append(results, listNames(entries)...)
	}
	expected := readAll()
	checkChanged(t, snapshot)
	for _, name := range []string{"edited.tf", "added.tf", "created-later", "unread.txt", ".same.tf.swp"} {
		fixture.WriteFile(t, name, "something else")
	}
	if err := os.Remove("removed.tf"); err != nil {
		t.Fatal(err)
	}
	checkChanged(t, snapshot, "added.tf", "created-later", "edited.tf", "removed.tf")
	if actual := readAll(); !slices.Equal(actual, expected) {
		t.Errorf("the second results are %q, expected %q", actual, expected)
	}
	snapshot.Close()
	if _, err := snapshot.Open("same.tf"); !errors.Is(err, fs.ErrClosed) {
		t.Errorf("after Close, Open returned the error %v", err)
	}
}

func TestSnapshotComparesContentOfAnySize(t *testing.T) {
	readShared := func(files FS, name string) ([]byte, error) {
		file, err := files.Open(name)
		if err != nil {
			return nil, err
		}
		defer func() { _ = file.Close() }()
		return ReadShared(file, 0, 2*maxRetainedFileBytes)
	}
	for _, size := range []int{1, maxRetainedFileBytes + 1} {
		for _, read := range []func(FS, string) ([]byte, error){ReadFile, readShared} {
			t.Chdir(t.TempDir())
			original, past := strings.Repeat("a", size), time.Now().Add(-time.Hour)
			rewriteFile(t, "file", original, past)
			snapshot := NewSnapshot(Disk{})
			if content, err := read(snapshot, "file"); err != nil || string(content) != original || !Exists(snapshot, "./file") {
				t.Fatalf("read %d of %d bytes: %v", len(content), size, err)
			}
			rewriteFile(t, "file", original, past.Add(time.Second))
			checkChanged(t, snapshot)
			if !NewSnapshot(Disk{}).ShareContent(snapshot, "file", false) {
				t.Errorf("a touched file of %d bytes is not shared", size)
			}
			rewriteFile(t, "file", strings.ToUpper(original), past.Add(time.Second))
			if NewSnapshot(Disk{}).ShareContent(snapshot, "file", true) {
				t.Errorf("an edit of %d bytes that keeps the stamp is not detected with ignoresStamps", size)
			}
			rewriteFile(t, "file", strings.ToUpper(original), past.Add(2*time.Second))
			checkChanged(t, snapshot, "./file", "file")
		}
	}
}

func TestStampOfARecentWriteIsNotTrusted(t *testing.T) {
	stamp := ReadStamp(Disk{}, createTree(t, "file")+"/file")
	for age, expected := range map[time.Duration]bool{time.Millisecond: false, time.Second: true} {
		if actual := (comparison{stamp: stamp, time: stamp.info.ModTime().Add(age)}).appliesTo(stamp); actual != expected {
			t.Errorf("a comparison %s after the write applies: %t", age, actual)
		}
	}
}

func TestSnapshotReadsBeyondTheReportedSize(t *testing.T) {
	name, overlay := createTree(t)+"/file", NewOverlay(Disk{})
	overlay.AddLazily(name, 0, func() ([]byte, error) { return []byte("content"), nil })
	if content, err := ReadFile(NewSnapshot(overlay), name); string(content) != "content" {
		t.Errorf("read %q, %v", content, err)
	}
}
