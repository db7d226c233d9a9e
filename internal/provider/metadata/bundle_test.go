package metadata

import (
	"os"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/schema/archive"
)

// lookUpAttribute returns the metadata at a dotted path, which is empty if none was extracted.
func lookUpAttribute(resource *Resource, path string) *Attribute {
	found := &Attribute{Nested: resource.Attributes}
	for name := range strings.SplitSeq(path, ".") {
		if found.NestedUnprobed {
			return &Attribute{OnChange: Untested}
		}
		found = found.Nested[name]
		if found == nil {
			return &Attribute{}
		}
	}
	return found
}

func findReleases(typeName string) []*Release {
	vendor, _, _ := strings.Cut(typeName, "_")
	entries, _ := bundle.ReadDir(bundleDir)
	var releases []*Release
	for _, version := range archive.Versions(entries, addr.ParseProvider(vendor)) {
		releases = append(releases, Open(addr.ParseProvider(vendor), version))
	}
	return releases
}

// A change to the extraction that drops one of these replacements is a regression.
func TestWellKnownReplacements(t *testing.T) {
	list, err := os.ReadFile("testdata/replacements.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(list)) {
		words := strings.Fields(line)
		if words[0] == "#" {
			continue
		}
		for _, release := range findReleases(words[0]) {
			resource, expected := release.Resource(words[0]), Replaces
			if resource == nil || !resource.Probed {
				t.Errorf("%s is unprobed in %s", words[0], release.Version)
				continue
			}
			for _, path := range words[1:] {
				if path == "/" {
					expected = Updates
				} else if got := lookUpAttribute(resource, path).OnChange; got != expected {
					t.Errorf("%s.%s in %s: got %d, expected %d", words[0], path, release.Version, got, expected)
				}
			}
		}
	}
}

func TestValueDependentMetadata(t *testing.T) {
	aws, text := Open(addr.ParseProvider("aws"), "6.46.0"), cty.StringVal
	tenancy := lookUpAttribute(aws.Resource("aws_vpc"), "instance_tenancy")
	if tenancy.ResolveChange(text("default"), text("dedicated")) != Replaces || tenancy.ResolveChange(text("dedicated"), text("default")) != Updates {
		t.Errorf("got %+v", tenancy)
	}
	type arguments = map[string]cty.Value
	for _, c := range []struct {
		typeName, path string
		config         arguments
		expected       WhenUnset
	}{
		{"aws_lb", "idle_timeout", arguments{"load_balancer_type": text("application")}, Default},
		{"aws_lb", "idle_timeout", arguments{"load_balancer_type": text("network")}, AsSchemaSuggests},
		{"aws_instance", "root_block_device", nil, Unknown},
		{"aws_instance", "root_block_device.delete_on_termination", nil, Default},
		{"aws_vpc", "region", nil, Derived},
		{"aws_acm_certificate", "domain_validation_options", arguments{"domain_name": text("a"), "validation_method": text("DNS")}, Derived},
	} {
		if got, _ := lookUpAttribute(aws.Resource(c.typeName), c.path).ResolveUnset(cty.ObjectVal(c.config), cty.EmptyObjectVal); got != c.expected {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}
