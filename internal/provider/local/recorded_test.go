package local

import (
	"bytes"
	"compress/gzip"
	"context"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
)

// recorded is one line of testdata/PROVIDER-RELEASE.jsonl.gz: a data block, and that release's result in a plan by Terraform
// 1.15.5, with placeholder credentials and no network. Most policies come from a seeded generator.
type recorded struct {
	Type                    string
	Config, Settings, Value json.RawMessage
	Error                   string
}

// schemasOnly is a fallback that provides only the bundled schemas.
type schemasOnly struct {
	provider.Provider
	name      addr.Provider
	catalog   *schema.Catalog
	functions provider.Functions
}

func (s schemasOnly) Schema(mode addr.ResourceMode, typeName string) *schema.Resource {
	return s.catalog.Resource(s.name, nil, mode, typeName)
}

func (schemasOnly) Read(context.Context, provider.Instance) (provider.Planned, bool) {
	return provider.Planned{}, false
}

func (s schemasOnly) Functions(context.Context) provider.Functions { return s.functions }

func open(t testing.TB, name, release string) provider.Provider {
	t.Helper()
	address := addr.ParseProvider(name)
	catalog, err := schema.Open(schema.Options{CacheDir: t.TempDir(), Locked: map[addr.Provider]string{address: release}})
	if err != nil {
		t.Fatal(err)
	}
	return Backend{}.Over(address, schemasOnly{name: address, catalog: catalog})
}

func instanceOf(t testing.TB, p provider.Provider, typeName, config, settings string) provider.Instance {
	t.Helper()
	block := p.Schema(addr.Data, typeName).Block
	given, err := ctyjson.Unmarshal([]byte(config), block.Type())
	if err != nil {
		t.Fatalf("%s: %v", config, err)
	}
	providerBlock := ctyjson.SimpleJSONValue{Value: cty.EmptyObjectVal}
	if settings != "" {
		if err := json.Unmarshal([]byte(settings), &providerBlock); err != nil {
			t.Fatal(err)
		}
	}
	files := fstest.MapFS{
		"a.txt": {Data: []byte("héllo\r\n")}, "empty": {}, "bin": {Data: []byte("\xff\x00a\xc3")},
		"nfd": {Data: []byte("e\u0301")}, "bom": {Data: []byte("\ufeffa")},
	}
	return provider.Instance{
		Addr:     addr.Instance{Resource: addr.Resource{Mode: addr.Data, Type: typeName, Name: "test"}},
		Schema:   block,
		Config:   withEmptyBlocks(given, block),
		Settings: providerBlock.Value,
		Host:     provider.Host{ReadFile: files.ReadFile},
	}
}

func withEmptyBlocks(object cty.Value, block *schema.Block) cty.Value {
	return value.MapChildren(object, func(name value.Key, v cty.Value) cty.Value {
		nested := block.Blocks[name.Name()]
		switch {
		case nested == nil:
			return v
		case v.IsNull():
			return makeZeroValue(v.Type())
		}
		return value.MapChildren(v, func(_ value.Key, item cty.Value) cty.Value { return withEmptyBlocks(item, nested.Block) })
	})
}

func readRecorded(t *testing.T, path string) []recorded {
	t.Helper()
	compressed, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	lines, err := gzip.NewReader(bytes.NewReader(compressed))
	if err != nil {
		t.Fatal(err)
	}
	var cases []recorded
	for decoder := json.NewDecoder(lines); ; {
		var c recorded
		if err := decoder.Decode(&c); err == io.EOF {
			return cases
		} else if err != nil {
			t.Fatal(err)
		}
		cases = append(cases, c)
	}
}

func TestRecordedDataSources(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*.jsonl.gz")
	if len(paths) == 0 {
		t.Fatal("no recordings")
	}
	for _, path := range paths {
		name, release, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".jsonl.gz"), "-")
		t.Run(name+"-"+release, func(t *testing.T) {
			p := open(t, name, release)
			for _, c := range readRecorded(t, path) {
				compareWithRecorded(t, p, c)
			}
		})
	}
}

func compareWithRecorded(t *testing.T, p provider.Provider, c recorded) {
	t.Helper()
	instance := instanceOf(t, p, c.Type, string(c.Config), string(c.Settings))
	planned, ok := p.Read(t.Context(), instance)
	got, _ := planned.Value.UnmarkDeep()
	switch {
	case !ok:
		t.Errorf("%s is not read", c.Type)
	case c.Type == "aws_region" && planned.Assumptions != assumption.None:
		// A region that this release may lack, or describe in other words.
	case c.Error != "" && len(planned.Diagnostics) == 0 && got.IsWhollyKnown():
		t.Errorf("%s %s gives a value; the provider reports: %s", c.Type, c.Config, c.Error)
	case c.Error != "" && len(planned.Diagnostics) == 0 && !strings.Contains(strings.ToLower(c.Error), "region"):
		t.Errorf("%s %s gives no error; the provider reports: %s", c.Type, c.Config, c.Error)
	case c.Error != "":
	case len(planned.Diagnostics) > 0:
		t.Errorf("%s %s is rejected: %v", c.Type, c.Config, planned.Diagnostics)
	default:
		expected, err := ctyjson.Unmarshal(c.Value, instance.Schema.Type())
		if err != nil {
			t.Fatal(err)
		}
		if planned.Assumptions&assumption.CompressedBytes != 0 {
			// Only the content is reproducible. The id is a checksum of the bytes.
			got, _ = value.AdoptGzipBytes(value.WithEntry(got, "id", expected.GetAttr("id")), expected)
		}
		for name, attr := range value.Children(expected) {
			if result := got.GetAttr(name.Name()); !result.RawEquals(attr) {
				t.Errorf("%s %s: %s\n got %#v\nexpected %#v", c.Type, c.Config, name.Name(), result, attr)
			}
		}
	}
}
