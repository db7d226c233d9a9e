package schema

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
)

func TestProviderBlockFunctionsAndVersionsSurviveTheCache(t *testing.T) {
	fromFile := open(t, Options{File: acmeFile})
	data, err := pack(fromFile.file.providers[acme()])
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, cacheSubdir, "acme_acme_1.2.3.zip"), data)
	fromCache := open(t, Options{CacheDir: dir, Locked: lockAcme("1.2.3")})
	checkAcme(t, fromCache, "cache 1.2.3, exact")

	for _, c := range []*Catalog{fromFile, fromCache} {
		if settings := c.Settings(acme(), nil); settings == nil || !settings.Attributes["token"].Sensitive {
			t.Errorf("got the provider block %+v", settings)
		}
		functions, listed := c.Functions(acme(), nil)
		if !listed || len(functions.ByName) != 1 || !functions.Origin.Exact {
			t.Fatalf("got the functions %+v", functions)
		}
		join := functions.ByName["join"]
		if !slices.Equal(join.Parameters, []Parameter{{"separator", cty.String, true}}) || join.Return != cty.String ||
			join.Variadic.AllowNull || !join.Variadic.Type.Equals(cty.List(cty.String)) {
			t.Errorf("got %+v", join)
		}
		server, zones := c.Resource(acme(), nil, addr.Managed, "acme_server"), c.Resource(acme(), nil, addr.Data, "acme_zones")
		if !server.HasSchemaVersion || server.SchemaVersion != 2 || zones.HasSchemaVersion {
			t.Errorf("got the versions of %+v and %+v", server, zones)
		}
	}
}

func TestBundledProviderBlocksAndFunctions(t *testing.T) {
	aws := addr.ParseProvider("aws")
	for _, expected := range []struct {
		locked                   string
		parsesARNs, needsNoQuery bool
	}{{"6.46.0", true, true}, {"6.1.0", true, false}, {"4.67.0", false, false}} {
		c := open(t, Options{Locked: map[addr.Provider]string{aws: expected.locked}})
		functions, listed := c.Functions(aws, nil)
		if !listed || (functions.ByName["arn_parse"] != nil) != expected.parsesARNs || c.SchemaOptional(aws) != expected.needsNoQuery {
			t.Errorf("%+v: got %+v, and optional: %t", expected, functions, c.SchemaOptional(aws))
		}
		if c.Settings(aws, nil).Blocks["default_tags"] == nil || c.Resource(aws, nil, addr.Managed, "aws_vpc").SchemaVersion != 1 {
			t.Errorf("%s lacks default_tags or a schema version", expected.locked)
		}
	}
}

func TestMalformedFunctionsAreSkipped(t *testing.T) {
	const src = `{"format_version": "1.0", "provider_schemas": {"time": {"functions": {"f": {"return_type": "string", "parameters": [{}]}}}}}`
	c := open(t, Options{File: writeFile(t, filepath.Join(t.TempDir(), "s.json"), []byte(src))})
	functions, _ := c.Functions(addr.ParseProvider("time"), nil)
	if warnings := strings.Join(c.Warnings(), "\n"); functions.ByName["rfc3339_parse"] == nil || !strings.Contains(warnings, `in "f", the type of a parameter`) {
		t.Errorf("got %+v and %q", functions, warnings)
	}
}
