package archive

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/hclconsole/hclconsole/internal/addr"
)

const testFormat Format = "test 1"

func TestEveryLineIsFoundAcrossEntries(t *testing.T) {
	lines := make(map[string][]byte)
	for i := range 200 {
		lines[fmt.Sprint("type_", i)] = bytes.Repeat(fmt.Append(nil, i, " "), 100)
	}
	data, err := testFormat.Pack(lines)
	if err != nil {
		t.Fatal(err)
	}
	opened, err := testFormat.OpenChecked(data)
	if err != nil || len(opened.entries) < 3 {
		t.Fatalf("got %v", err)
	}
	for _, key := range append(slices.Collect(maps.Keys(lines)), "a", "type_", "type_1a", "z") {
		if got, err := opened.Line(key); err != nil || !bytes.Equal(got, lines[key]) {
			t.Errorf("%s: got %q, %v", key, got, err)
		}
	}
	if all, err := opened.Lines(); err != nil || !maps.EqualFunc(all, lines, bytes.Equal) {
		t.Errorf("the lines changed: %v", err)
	}
	if _, err := Format("test").OpenChecked(data); err == nil {
		t.Error("opened an archive in another format")
	}
}

func TestKeysAreSingleWords(t *testing.T) {
	for _, key := range []string{"a b", "a\nb", "a/"} {
		if _, err := testFormat.Pack(map[string][]byte{key: nil}); err == nil {
			t.Errorf("packed %q", key)
		}
	}
}

func TestFileNamesStayInOneDirectory(t *testing.T) {
	aws := addr.ParseProvider("aws")
	dir := fstest.MapFS{FileName(aws, "../1.0"): {}, FileName(addr.ParseProvider("awscc"), "2.0"): {}, "README": {}}
	entries, _ := fs.ReadDir(dir, ".")
	if got := Versions(entries, aws); !slices.Equal(got, []string{"../1.0"}) {
		t.Errorf("got %q", got)
	}
}
