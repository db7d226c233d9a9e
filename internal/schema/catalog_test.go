package schema

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/value"
)

const acmeFile = "testdata/acme.json"

func acme() addr.Provider { return addr.ParseProvider("acme/acme") }

func open(tb testing.TB, options Options) *Catalog {
	tb.Helper()
	if options.CacheDir == "" {
		options.CacheDir = tb.TempDir()
	}
	c, err := Open(options)
	if err != nil {
		tb.Fatal(err)
	}
	return c
}

func readFile(tb testing.TB, path string) []byte {
	tb.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		tb.Fatal(err)
	}
	return data
}

func writeFile(tb testing.TB, path string, data []byte) string {
	tb.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		tb.Fatal(err)
	}
	if err := os.WriteFile(path, data, 0o600); err != nil {
		tb.Fatal(err)
	}
	return path
}

// describeOrigin formats the origin of a schema.
func describeOrigin(r *Resource) string {
	switch {
	case r == nil:
		return "none"
	case r.Origin.Exact:
		return r.Origin.Description + ", exact"
	}
	return r.Origin.Description
}

// checkAcme checks a catalog against all of testdata/acme.json.
func checkAcme(t *testing.T, c *Catalog, origin string) {
	t.Helper()
	server := c.Resource(acme(), nil, addr.Managed, "acme_server")
	if got := describeOrigin(server); got != origin {
		t.Fatalf("got %s, expected %s; warnings %q", got, origin, c.Warnings())
	}
	secret := cty.Object(map[string]cty.Type{"secret": cty.String})
	expected := cty.Object(map[string]cty.Type{
		"id": cty.String, "name": cty.String, "key": cty.String,
		"limits": cty.Object(map[string]cty.Type{"cpu": cty.Number}),
		"users":  cty.Map(cty.Object(map[string]cty.Type{"password": cty.String, "shell": cty.String})),
		"disk":   cty.List(secret), "login": cty.Set(secret), "extra": cty.DynamicPseudoType, "options": cty.EmptyObject,
	})
	if !server.Type().Equals(expected) {
		t.Errorf("got %#v", server.Type())
	}
	attrs, disk := server.Attributes, server.Blocks["disk"]
	if *attrs["key"] != (Attribute{Type: cty.String, Optional: true, Sensitive: true, WriteOnly: true}) ||
		!attrs["id"].Computed || !attrs["name"].Required || attrs["users"].Nested.Nesting != Map ||
		disk.Min != 1 || disk.Max != 2 || server.Blocks["options"].Nesting != Group {
		t.Error("a flag or a bound is missing")
	}
	for mode, name := range map[addr.ResourceMode]string{addr.Managed: "acme_server", addr.Data: "acme_zones", addr.Ephemeral: "acme_token"} {
		if got := c.Types(acme(), nil, mode); !slices.Equal(got, []string{name}) || c.Resource(acme(), nil, mode, name) == nil {
			t.Errorf("mode %d: got %q", mode, got)
		}
	}
}

func TestSchemaFileComesFirstButMayBeTrimmed(t *testing.T) {
	c := open(t, Options{File: acmeFile})
	checkAcme(t, c, "--schema, exact")
	for name, expected := range map[string]string{"random_id": "--schema, exact", "random_pet": "bundled 3.9.0"} {
		if got := describeOrigin(c.Resource(addr.ParseProvider("random"), nil, addr.Managed, name)); got != expected {
			t.Errorf("%s: got %s, expected %s", name, got, expected)
		}
	}
}

func TestReleaseSelection(t *testing.T) {
	for _, c := range []struct{ provider, locked, constraints, key, expected string }{
		{"aws", "", "", "aws_vpc", "bundled 6.46.0"},
		{"aws", "", "", "data.aws_subnet_ids", "bundled 4.67.0"},
		{"aws", "", "", "aws_nope", "none"},
		{"aws", "5.31.0", ">= 3", "aws_vpc", "bundled 5.100.0"},
		{"aws", "5.100.0", "", "aws_vpc", "bundled 5.100.0, exact"},
		{"aws", "5.100.0", "", "data.aws_subnet_ids", "none"},
		{"aws", "2.70.0", "", "aws_vpc", "bundled 3.74.1"},
		{"aws", "9.0.0", "", "aws_vpc", "bundled 6.46.0"},
		{"aws", "3.76.1", "", "aws_s3_bucket_acl", "bundled 4.67.0"},
		{"aws", "", ">= 4.0", "aws_vpc", "bundled 6.46.0"},
		{"aws", "", "~> 5.31.0", "aws_vpc", "bundled 5.100.0"},
		{"aws", "", "~> 4", "aws_vpc", "bundled 4.67.0"},
		{"aws", "", ">= 3.0, != 4.1.0;< 5", "aws_vpc", "bundled 4.67.0"},
		{"aws", "", "> 5.1.0;< 5.2.0", "aws_vpc", "bundled 5.100.0"},
		{"aws", "", "3.76.0", "aws_vpc", "bundled 3.74.1"},
		{"aws", "", "~> 2.0", "aws_vpc", "bundled 3.74.1"},
		{"aws", "", "nonsense", "aws_vpc", "bundled 6.46.0"},
		{"acme/aws", "", "", "aws_vpc", "none"},
		{"google-beta", "6.49.2", "", "google_project", "bundled google 6.49.2"},
		{"random", "", "", "ephemeral.random_password", "bundled 3.9.0"},
		{"terraform", "", "", "terraform_data", "built in, exact"},
		{"terraform", "", "", "data.terraform_remote_state", "built in, exact"},
	} {
		provider := addr.ParseProvider(c.provider)
		ref, err := addr.ParseInstance(c.key + ".x")
		if err != nil {
			t.Fatal(err)
		}
		catalog := open(t, Options{Locked: map[addr.Provider]string{provider: c.locked}})
		if got := describeOrigin(catalog.Resource(provider, strings.Split(c.constraints, ";"), ref.Resource.Mode, ref.Resource.Type)); got != c.expected {
			t.Errorf("%+v: got %s", c, got)
		}
	}
}

func TestOnlyGoogleBetaBorrows(t *testing.T) {
	for name, expected := range map[string]bool{"google-beta": true, "google": false} {
		if origin, ok := open(t, Options{}).Provider(addr.ParseProvider(name), nil); !ok || origin.IsFallback != expected {
			t.Errorf("%s: got %+v", name, origin)
		}
	}
}

func TestConcurrentLookupsShareOneBlock(t *testing.T) {
	c, aws := open(t, Options{}), addr.ParseProvider("aws")
	got := make([]*Block, 4)
	var group sync.WaitGroup
	for i, constraint := range []string{"", "", ">= 5", ">= 6"} {
		group.Go(func() {
			got[i] = c.Resource(aws, []string{constraint}, addr.Managed, "aws_vpc").Block
			got[i].Type()
		})
	}
	group.Wait()
	if len(slices.Compact(got)) != 1 {
		t.Error("the type was decoded more than once")
	}
	if _, found := c.Provider(acme(), nil); found {
		t.Error("found a provider that is nowhere")
	}
}

func TestBadSchemaFiles(t *testing.T) {
	const head = `{"format_version": "1.0", "provider_schemas": `
	for src, expected := range map[string]string{
		``:                   "is empty",
		`{"version": 4}`:     "is a state, not a schema file",
		head + `{`:           "ends too early",
		head + `[]}`:         "column 47: provider_schemas is not an object",
		head + `{"aws": 1}}`: "a provider's schema is not an object",
		head + `{"aws": {"resource_schemas": {"aws_vpc": 1}}}}`: `"aws_vpc" is not an object`,
	} {
		if _, err := Open(Options{File: writeFile(t, filepath.Join(t.TempDir(), "s.json"), []byte(src))}); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", src, err, expected)
		}
	}
	src := head + `{"aws": {"resource_schemas": {"aws_vpc": {"block": {"attributes": {"id": {"type": "text"}}}}}}}}`
	c := open(t, Options{File: writeFile(t, filepath.Join(t.TempDir(), "s.json"), []byte(src))})
	got := describeOrigin(c.Resource(addr.ParseProvider("aws"), nil, addr.Managed, "aws_vpc"))
	if warnings := strings.Join(c.Warnings(), "\n"); got != "bundled 6.46.0" || !strings.Contains(warnings, `"aws_vpc" is malformed: in "id"`) {
		t.Errorf("a malformed type gave %s and %q", got, warnings)
	}
}

func TestMarkSensitive(t *testing.T) {
	server := open(t, Options{File: acmeFile}).Resource(acme(), nil, addr.Managed, "acme_server")
	build := func(mark func(cty.Value) cty.Value) cty.Value {
		text := cty.StringVal("x")
		secret := cty.ObjectVal(map[string]cty.Value{"secret": mark(text)})
		user := cty.ObjectVal(map[string]cty.Value{"password": mark(cty.UnknownVal(cty.String)), "shell": text})
		return cty.ObjectVal(map[string]cty.Value{
			"name": text.Mark(value.Ephemeral), "key": mark(cty.NullVal(cty.String)), "unheard_of": secret.GetAttr("secret").Mark(value.Sensitive),
			"users": cty.MapVal(map[string]cty.Value{"a": user}).Mark(value.Ephemeral),
			"disk":  cty.ListVal([]cty.Value{secret, cty.UnknownVal(secret.Type()), cty.NullVal(secret.Type())}),
			"login": cty.SetVal([]cty.Value{secret}),
		})
	}
	expected := build(func(v cty.Value) cty.Value { return v.Mark(value.Sensitive) })
	if got := server.MarkSensitive(build(func(v cty.Value) cty.Value { return v })); !got.RawEquals(expected) {
		t.Errorf("got  %#v\nexpected %#v", got, expected)
	}
	for _, v := range []cty.Value{cty.DynamicVal, cty.NullVal(server.Type()), cty.EmptyObjectVal} {
		if got := server.MarkSensitive(v); !got.RawEquals(v) {
			t.Errorf("%#v became %#v", v, got)
		}
	}
}

func BenchmarkFirstLookup(b *testing.B) {
	aws := addr.ParseProvider("aws")
	options := Options{CacheDir: b.TempDir()}
	for b.Loop() {
		c := open(b, options)
		const names = "vpc subnet route route_table route_table_association nat_gateway eip internet_gateway " +
			"security_group iam_role eks_cluster launch_template"
		for name := range strings.FieldsSeq(names) {
			c.Resource(aws, []string{">= 6.28"}, addr.Managed, "aws_"+name).Type()
		}
	}
}
