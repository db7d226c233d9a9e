package metadata

import (
	"bytes"
	"io/fs"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/schema/archive"
)

func TestOpenSelectsRelease(t *testing.T) {
	for _, c := range []struct{ provider, version, expected string }{
		{"tls", "", "4.3.0"}, {"tls", "3.4.0", "3.1.0"}, {"tls", "1.0.0", "2.2.0"}, {"tls", "9.0.0", "4.3.0"},
	} {
		if got := Open(addr.ParseProvider(c.provider), c.version); got.Version != c.expected || got.IsFallback {
			t.Errorf("%+v: got %s", c, got.Version)
		}
	}
	if none := Open(addr.ParseProvider("acme/tls"), ""); none != nil || none.Resource("tls_private_key") != nil {
		t.Error("found metadata for a provider that is not bundled")
	}
}

func TestOnlyTheTypesInUseAreDecoded(t *testing.T) {
	release := Open(addr.ParseProvider("tls"), "")
	key := release.Resource("tls_private_key")
	if key == nil || key != release.Resource("tls_private_key") || len(release.decoded) != 1 || release.Resource("tls_nope") != nil {
		t.Errorf("got %+v, with %d types decoded", key, len(release.decoded))
	}
}

func TestBundleIsComplete(t *testing.T) {
	list, err := os.ReadFile("../../schema/bundle/releases.txt")
	if err != nil {
		t.Fatal(err)
	}
	var expected []string
	for line := range strings.Lines(string(list)) {
		if words := strings.Fields(line); slices.Contains(words, "facts") {
			expected = append(expected, bundleDir+"/"+archive.FileName(addr.ParseProvider(words[0]), words[1]))
		}
	}
	files, _ := fs.Glob(bundle, bundleDir+"/*")
	if slices.Sort(expected); !slices.Equal(files, expected) {
		t.Errorf("got %q, expected %q", files, expected)
	}
	// A synthetic value must never be recorded as a default.
	synthetic := regexp.MustCompile(`"default":[^,]*(probe[ab]|stand-in|ap-southeast-4)`)
	for _, file := range files {
		data, _ := bundle.ReadFile(file)
		opened, err := format.OpenChecked(data)
		if err != nil {
			t.Fatalf("%s: %v", file, err)
		}
		lines, _ := opened.Lines()
		for name, text := range lines {
			resource, err := decodeResource(text)
			if err != nil {
				t.Fatalf("%s in %s: %v", name, file, err)
			}
			if again, _ := encodeResource(resource); !bytes.Equal(again, text) || synthetic.Match(text) {
				t.Errorf("%s in %s: got %s from %s", name, file, again, text)
			}
		}
	}
}

func BenchmarkFirstType(b *testing.B) {
	for b.Loop() {
		Open(addr.ParseProvider("aws"), "").Resource("aws_instance")
	}
}
