package bundled

import (
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
)

// request is an instance written as expressions. In them, unknown is an unknown string and secret a sensitive one.
type request struct {
	resourceType, config, prior, settings string
	locked                                string
	missing                               bool
}

func evaluateExpression(t testing.TB, source string) cty.Value {
	t.Helper()
	expr, diags := hclsyntax.ParseExpression([]byte(source), "test", hcl.InitialPos)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	v, diags := expr.Value(&hcl.EvalContext{
		Variables: map[string]cty.Value{"unknown": cty.UnknownVal(cty.String).RefineNotNull(), "secret": cty.StringVal("hunter2").Mark(value.Sensitive)},
		Functions: map[string]function.Function{"jsonencode": stdlib.JSONEncodeFunc},
	})
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return v
}

// conformToType converts v to ty, with null for each missing attribute.
func conformToType(t testing.TB, v cty.Value, ty cty.Type, block *schema.Block) cty.Value {
	t.Helper()
	switch {
	case ty.IsObjectType() && !v.IsNull():
		attributes := map[string]cty.Value{}
		for name, attributeType := range ty.AttributeTypes() {
			given := lookupAttribute(v, name)
			var inner *schema.Block
			if block != nil && block.Blocks[name] != nil {
				inner = block.Blocks[name].Block
				if given.IsNull() {
					given = emptyOf(attributeType)
				}
			}
			attributes[name] = conformToType(t, given, attributeType, inner)
		}
		for name := range value.Children(v) {
			if !ty.HasAttribute(name.Name()) {
				t.Fatalf("there is no attribute %s", name.Name())
			}
		}
		return cty.ObjectVal(attributes)
	case v.Type().IsTupleType() && ty.IsCollectionType():
		v = value.MapChildren(v, func(_ value.Key, element cty.Value) cty.Value {
			return conformToType(t, element, ty.ElementType(), block)
		})
	}
	converted, err := convert.Convert(v, ty)
	if err != nil {
		t.Fatal(err)
	}
	return converted
}

func (r request) instance(t testing.TB) (provider.Provider, provider.Instance) {
	t.Helper()
	vendor, _, _ := strings.Cut(r.resourceType, "_")
	name := addr.ParseProvider(vendor)
	if vendor == "terraform" {
		name.Namespace = "builtin"
	}
	catalog, err := schema.Open(schema.Options{CacheDir: t.TempDir(), Locked: map[addr.Provider]string{name: r.locked}})
	if err != nil {
		t.Fatal(err)
	}
	p := New(name, catalog, nil, r.locked)
	block := p.Schema(addr.Managed, r.resourceType).Block
	instance := provider.Instance{
		Addr:      addr.Instance{Resource: addr.Resource{Mode: addr.Managed, Type: r.resourceType, Name: "x"}},
		Schema:    block,
		Config:    conformToType(t, evaluateExpression(t, r.config), block.Type(), block),
		Settings:  cty.EmptyObjectVal,
		IsMissing: func(value.Path) bool { return r.missing },
		Host: provider.Host{
			Now:      time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC),
			ReadFile: func(string) ([]byte, error) { return nil, fs.ErrNotExist },
		},
	}
	if r.prior != "" {
		instance.Prior = conformToType(t, evaluateExpression(t, r.prior), block.Type(), block)
	}
	if r.settings != "" {
		instance.Settings = evaluateExpression(t, r.settings)
	}
	return p, instance
}

func (r request) plan(t testing.TB) provider.Planned {
	t.Helper()
	p, instance := r.instance(t)
	return p.Plan(t.Context(), instance)
}

// parsePath reads a path such as ingress.0.protocol.
func parsePath(dotted string) value.Path {
	var path value.Path
	for name := range strings.SplitSeq(dotted, ".") {
		key := value.Name(name)
		if index, ok := key.Index(); ok {
			key = value.Index(index)
		}
		path = append(path, key)
	}
	return path
}
