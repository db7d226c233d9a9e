package state

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/tfcli"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// listInstances returns the address and the provider of every instance.
func listInstances(s *State) []string {
	var lines []string
	for _, r := range s.Resources() {
		for _, key := range r.Keys() {
			line := fmt.Sprint(addr.Instance{Module: r.Module, Resource: r.Addr, Key: key}, " ", r.Provider)
			if r.Instance(key).Tainted {
				line += " tainted"
			}
			lines = append(lines, line)
		}
	}
	return lines
}

func TestFilesOfEveryRelease(t *testing.T) {
	old := []string{
		"null_resource.counted[0] hashicorp/null",
		"null_resource.counted[1] hashicorp/null tainted",
		`module.child.null_resource.keyed["k"] hashicorp/null`,
	}
	recent := []string{
		"data.local_file.later hashicorp/local",
		"data.local_file.now hashicorp/local",
		"random_password.growing[0] hashicorp/random",
		"terraform_data.replaced builtin/terraform",
		"terraform_data.shrinking[0] builtin/terraform",
		"terraform_data.shrinking[1] builtin/terraform",
		"terraform_data.typed builtin/terraform",
		"terraform_data.updated builtin/terraform",
		`module.child["a.b"].null_resource.inner hashicorp/null`,
		`module.child["q\"$${x}"].null_resource.inner hashicorp/null`,
	}
	for name, expected := range map[string][]string{
		"0.12.31.tfstate": old, "0.12.31-show.json": old, "0.13.7.tfstate": old, "0.13.7-show.json": old,
		"1.15.5.tfstate": recent, "1.15.5-show.json": recent,
		"tofu-1.11.5.tfstate": {`null_resource.spread["a"] hashicorp/null`},
	} {
		s, err := Read(vfs.Disk{}, filepath.Join("testdata", name))
		if err != nil {
			t.Fatal(err)
		}
		if got := listInstances(s); !slices.Equal(got, expected) || s.InstanceCount() != len(expected) || s.WrittenBy == "" || !strings.Contains(name, s.WrittenBy) {
			t.Errorf("%s, written by %q: got %q", name, s.WrittenBy, got)
		}
		for _, line := range expected {
			mustFindInstance(t, s, strings.Fields(line)[0])
		}
	}
}

func TestValuesOfRealFiles(t *testing.T) {
	for name, input := range map[string]string{
		"1.15.5.tfstate": `{none = tostring(null), pair = ["x", sensitive("hunter2")], ports = tolist([80, 443]),
			tags = tomap({env = "dev"}), token = sensitive("hunter2"), zones = toset(["a", "b"])}`,
		"1.15.5-show.json": `{none = null, pair = ["x", sensitive("hunter2")], ports = [80, 443],
			tags = {env = "dev"}, token = sensitive("hunter2"), zones = ["a", "b"]}`,
	} {
		s := parse(t, readTestdata(t, name))
		typed := mustParseAddress(t, "terraform_data.typed").Resource
		v, err := mustFindInstance(t, s, typed.String()).Value(findBundledBlock(t, addr.ParseProvider("terraform"), typed))
		if err != nil {
			t.Fatal(err)
		}
		assertValue(t, v.GetAttr("input"), input)
		if lacksTypes := len(s.Warnings) == 1; lacksTypes != strings.Contains(name, "show") {
			t.Errorf("%s: warnings %q", name, s.Warnings)
		}
		outputs, err := s.Outputs()
		if err != nil {
			t.Fatal(err)
		}
		assertValue(t, outputs, `{token = "hunter2", zones = toset(["a", "b"])}`)
		if s.Sample(addr.Data, "local_file") == nil || s.Sample(addr.Managed, "local_file") != nil {
			t.Errorf("%s: the samples do not follow the mode", name)
		}
	}
}

func TestEmptyStates(t *testing.T) {
	for _, s := range []*State{nil, parse(t, ""), parse(t, "\xef\xbb\xbf\r\n"),
		parse(t, `{"format_version":"1.0"}`), parse(t, `{"version":4,"outputs":null,"resources":null}`)} {
		outputs, err := s.Outputs()
		if err != nil || s.InstanceCount() != 0 || s.Resources() != nil || s.Resource(nil, addr.Resource{}) != nil || s.Sample(addr.Managed, "x") != nil {
			t.Errorf("%+v is not empty (%v)", s, err)
		}
		assertValue(t, outputs, "{}")
	}
	if _, err := Read(vfs.Disk{}, filepath.Join(t.TempDir(), "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
}

func TestEncodings(t *testing.T) {
	clean := readTestdata(t, "1.15.5.tfstate")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	if err != nil {
		t.Fatal(err)
	}
	for src, warnings := range map[string]int{strings.ReplaceAll(clean, "\n", "\r\n"): 0, "\xef\xbb\xbf" + clean: 1, utf16: 1} {
		if s := parse(t, src); !slices.Equal(listInstances(s), listInstances(parse(t, clean))) || len(s.Warnings) != warnings {
			t.Errorf("%.12q: got %q, warnings %q", src, listInstances(s), s.Warnings)
		}
	}
}

func TestKeysAreSortedAndDeposedObjectsIgnored(t *testing.T) {
	s := parse(t, formatState(formatResource(
		`{"attributes": {}, "index_key": 10}`,
		`{"index_key": 2, "attributes": {"id": "old"}, "deposed": "00000001"}`,
		`{"index_key": 2, "attributes": {"id": "new"}}`,
		`{"index_key": 3, "attributes": {}, "deposed": "00000002"}`,
	)))
	if got := listInstances(s); !slices.Equal(got, []string{"x_thing.a[2] hashicorp/x", "x_thing.a[10] hashicorp/x"}) {
		t.Errorf("got %q", got)
	}
	v, _ := mustFindInstance(t, s, "x_thing.a[2]").Value(nil)
	assertValue(t, v, `{id = "new"}`)
}

func TestInvalidStates(t *testing.T) {
	const shown = `{"format_version": "1.0", "values": {"root_module": %s}}`
	for _, c := range []struct{ src, expected string }{
		{`{"version": 3, "serial": 1, "backend": {}, "modules": [{"resources": {"a.b": {}}}]}`, "version 3 state"},
		{`{"version": 5, "serial": 1}`, "newer format"},
		{`{"format_version": "2.0", "values": {}}`, "newer format"},
		{readTestdata(t, "backend-stub.json"), "backend's settings"},
		{readTestdata(t, "encrypted.tfstate"), "encrypted by OpenTofu"},
		{readTestdata(t, "1.15.5-plan.json"), "--plan-json"},
		{"PK\x03\x04\x14\x00", "binary plan"},
		{"\x1f\x8b\x08", "gzip"},
		{`{"format_version": "1.0", "provider_schemas": {}}`, "--schema"},
		{`{"url": {"value": "SECRET"}}`, "is JSON but not a state"},
		{`[]`, "is JSON but not a state"},
		{readTestdata(t, "1.15.5.tfstate")[:3000], "ends too early"},
		{`{"version": 4, "resources": "SECRET"}`, `column 29: "resources" is not an array`},
		{`{"version": 4, "outputs": ["SECRET"]}`, `"outputs" is not an object`},
		{formatState(`"SECRET"`), "is not an object"},
		{formatState(`{"mode": "SECRET", "type": "a", "name": "b"}`), `needs a "type"`},
		{formatState(`{"mode": "data", "type": "a", "name": "\u001b[2J"}`), `needs a "type"`},
		{formatState(`{"module": "SECRET", "mode": "data", "type": "a", "name": "b"}`), "not the address of a module"},
		{formatState(formatResource(`{"attributes": "SECRET"}`)), `x_thing.a has no "attributes"`},
		{formatState(formatResource(`{"index_key": 1.5, "attributes": {}}`)), "instance key"},
		{formatState(formatResource(`{"attributes": {}}`), formatResource(`{"attributes": {}}`)), "x_thing.a appears twice"},
		{fmt.Sprintf(shown, "1"), `no "root_module"`},
		{fmt.Sprintf(shown, strings.Repeat(`{"child_modules": [`, limit.ModuleDepth+2)+strings.Repeat("]}", limit.ModuleDepth+2)), "module depth limit"},
	} {
		_, err := Parse([]byte(c.src), "FILE")
		if err == nil || !strings.HasPrefix(err.Error(), "FILE") || !strings.Contains(err.Error(), c.expected) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%.60q: got %v, expected %q", c.src, err, c.expected)
		}
	}
}

func TestUnreadableInstancesFailAlone(t *testing.T) {
	s := parse(t, formatState(formatResource(
		`{"index_key": 0, "attributes_flat": {"tags.%": "0"}}`,
		`{"index_key": 1, "attributes": {"a": "SECRET"}, "sensitive_attributes": ["a"]}`,
		`{"index_key": 2, "attributes": {}}`,
	)))
	for text, expected := range map[string]string{"x_thing.a[0]": "attributes_flat", "x_thing.a[1]": "malformed"} {
		if _, err := mustFindInstance(t, s, text).Value(nil); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v", text, err)
		}
	}
	if _, err := mustFindInstance(t, s, "x_thing.a[2]").Value(nil); err != nil || len(s.Warnings) != 1 {
		t.Errorf("got %v, warnings %q", err, s.Warnings)
	}
}

// TestMain makes the test binary a fake terraform for TestPull.
func TestMain(m *testing.M) {
	if os.Getenv("FAKE_TERRAFORM") == "" {
		// A fixed seed keeps runs alike; -rapid.seed overrides it.
		if err := flag.Set("rapid.seed", "1"); err != nil {
			panic(err)
		}
		m.Run()
		return
	}
	if os.Getenv("TF_WORKSPACE") == "" {
		// A cloud block without a workspaces block fails like this in every command.
		fmt.Fprintln(os.Stderr, "Error: Invalid workspaces configuration")
		os.Exit(1)
	}
	if os.Args[1] == "workspace" {
		fmt.Print("* default\n  1.15.5\n  unreadable\n\n")
		return
	}
	src, err := os.ReadFile(os.Getenv("TF_WORKSPACE") + ".tfstate")
	if err != nil || !slices.Equal(os.Args[1:3], []string{"state", "pull"}) {
		fmt.Fprintln(os.Stderr, "Error: Backend initialization required")
		os.Exit(1)
	}
	fmt.Print(string(src))
}

func TestPull(t *testing.T) {
	t.Setenv("FAKE_TERRAFORM", "1")
	for workspace, expected := range map[string]string{
		"1.15.5": "1.15.5", "unreadable": "Backend initialization required",
		// The fake terraform would return a state for it, as a backend would create one.
		"0.12.31": `the workspace "0.12.31" does not exist`,
	} {
		t.Setenv("TF_WORKSPACE", workspace)
		cli, err := tfcli.Find(os.Args[0], "testdata")
		if err != nil {
			t.Fatal(err)
		}
		s, err := Pull(t.Context(), cli, workspace)
		if err == nil && s.WrittenBy != expected || err != nil && !strings.Contains(err.Error(), expected) {
			t.Errorf("workspace %s: got %v, expected %s", workspace, err, expected)
		}
	}
}
