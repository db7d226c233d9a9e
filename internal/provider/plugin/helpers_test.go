package plugin

import (
	"context"
	"os"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/client"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/plugintest"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
)

func TestMain(m *testing.M) {
	plugintest.Main()
	os.Exit(m.Run())
}

// fallbackProvider is a fallback without a schema, whose results are identified by their Source.
type fallbackProvider struct{}

func (fallbackProvider) Origin() (schema.Origin, bool)                                 { return schema.Origin{}, false }
func (fallbackProvider) Schema(addr.ResourceMode, string) *schema.Resource             { return nil }
func (fallbackProvider) Types(addr.ResourceMode) []string                              { return nil }
func (fallbackProvider) SettingsSchema() *schema.Resource                              { return nil }
func (fallbackProvider) Validate(context.Context, provider.Instance) []diag.Diagnostic { return nil }
func (fallbackProvider) Functions(context.Context) provider.Functions                  { return provider.Functions{} }
func (fallbackProvider) Read(context.Context, provider.Instance) (provider.Planned, bool) {
	return provider.Planned{}, false
}

func (fallbackProvider) Plan(_ context.Context, instance provider.Instance) provider.Planned {
	return provider.Planned{
		Value: instance.Config, Source: provider.Guessed, AttributeSource: func(value.Path) provider.AttributeSource { return provider.AttributeSource{} },
	}
}

// module is a directory in which the tiny provider is installed.
type module struct {
	provider.Provider
	*Backend
	name    addr.Provider
	options Options
	program string
}

func install(t *testing.T, typeName string, protocol int) *module {
	t.Helper()
	m := &module{name: addr.ParseProvider(typeName), options: Options{Dir: t.TempDir(), CacheDir: t.TempDir(), Getenv: func(string) string { return "" }}}
	program, err := plugintest.Install(m.options.Dir, typeName, protocol)
	if err != nil {
		t.Fatal(err)
	}
	m.program = program
	return m.open(t)
}

// open creates a new pool for the module.
func (m *module) open(t *testing.T) *module {
	t.Helper()
	pool := NewPool(m.options)
	t.Cleanup(func() { _ = pool.Close() })
	catalog, err := schema.Open(schema.Options{CacheDir: m.options.CacheDir})
	if err != nil {
		t.Fatal(err)
	}
	m.Backend = pool.Backend(catalog)
	m.Provider = m.Over(m.name, fallbackProvider{})
	return m
}

func (m *module) running() int {
	status, _ := m.Status(m.name)
	return status.Running
}

// thing is an instance written as expressions. In them, unknown is an unknown string, secret a sensitive one and ephemeral an
// ephemeral one.
type thing struct {
	config, prior, settings string
	missing                 bool
}

func expression(t testing.TB, source string) cty.Value {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "test", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	v, diags := expr.Value(&hcl.EvalContext{Variables: map[string]cty.Value{
		"unknown":   cty.UnknownVal(cty.String),
		"secret":    cty.StringVal("hunter2").Mark(value.Sensitive),
		"ephemeral": cty.StringVal("once").Mark(value.Ephemeral),
	}})
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return v
}

func (m *module) instance(t *testing.T, given thing) provider.Instance {
	t.Helper()
	typeName := m.name.Type + "_thing"
	block := m.Schema(addr.Managed, typeName).Block
	fit := func(source string) cty.Value {
		marked := expression(t, source)
		plain, _ := marked.UnmarkDeep()
		object, err := client.Conform(block, plain)
		if err != nil {
			t.Fatal(err)
		}
		return value.CopyMarks(object, marked)
	}
	instance := provider.Instance{
		Addr:      addr.Instance{Resource: addr.Resource{Mode: addr.Managed, Type: typeName, Name: "x"}},
		Schema:    block,
		Config:    fit(given.config),
		Settings:  cty.EmptyObjectVal,
		IsMissing: func(value.Path) bool { return given.missing },
	}
	if given.prior != "" {
		instance.Prior = fit(given.prior)
	}
	if given.settings != "" {
		instance.Settings = expression(t, given.settings)
	}
	return instance
}

func (m *module) plan(t *testing.T, given thing) provider.Planned {
	t.Helper()
	return m.Plan(t.Context(), m.instance(t, given))
}

// assertAttribute checks the value and the source kind at a path such as tags.team.
func assertAttribute(t *testing.T, planned provider.Planned, dotted, expected string, kind provider.Kind) {
	t.Helper()
	var path value.Path
	for name := range strings.SplitSeq(dotted, ".") {
		path = append(path, value.Name(name))
	}
	if planned.Source != provider.Plugin {
		t.Fatalf("the result comes from %q", planned.Source)
	}
	_, got := path.Follow(planned.Value)
	expectedValue := expression(t, expected)
	if !(got.RawEquals(expectedValue) || !expectedValue.IsKnown() && !got.IsWhollyKnown() || expectedValue.IsNull() && got.IsNull() && !got.IsMarked()) {
		t.Errorf("%s is %#v, expected %s", dotted, got, expected)
	}
	if source := planned.AttributeSource(path); source.Kind != kind {
		t.Errorf("%s has the source %+v, expected the kind %d", dotted, source, kind)
	}
}
