package local

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/value"
)

// functions.json holds what terraform console gave for each call, or "error".
func TestRecordedFunctions(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "d"), 0o755); err != nil {
		t.Fatal(err)
	}
	fixture.WriteFile(t, filepath.Join(dir, "f"), "")
	backend := Backend{Stat: func(path string) (fs.FileInfo, error) { return os.Stat(filepath.Join(dir, path)) }}
	scope := &hcl.EvalContext{Functions: map[string]function.Function{}}
	for _, name := range []string{"aws", "time", "local"} {
		for bare, f := range backend.Over(addr.ParseProvider(name), schemasOnly{}).Functions(t.Context()).ByName {
			scope.Functions["provider::"+name+"::"+bare] = f
		}
	}
	source, err := os.ReadFile("testdata/functions.json")
	var calls map[string]json.RawMessage
	if err != nil || json.Unmarshal(source, &calls) != nil || len(calls) == 0 {
		t.Fatal("no recordings", err)
	}
	for call, expected := range calls {
		expr, _ := hclsyntax.ParseExpression([]byte(call), "call", hcl.InitialPos)
		result, diags := expr.Value(scope)
		if diags.HasErrors() {
			result = cty.StringVal("error")
		}
		if got, _ := ctyjson.Marshal(result, result.Type()); string(got) != string(expected) {
			t.Errorf("%s = %s, expected %s", call, got, expected)
		}
	}
}

func TestFunctionLists(t *testing.T) {
	names := func(name string, behind provider.Functions) []string {
		return slices.Sorted(maps.Keys(Backend{}.Over(addr.ParseProvider(name), schemasOnly{functions: behind}).Functions(t.Context()).ByName))
	}
	older := provider.Functions{Complete: true, ByName: map[string]function.Function{"arn_parse": {}, "other": {}}}
	if got := names("aws", older); !slices.Equal(got, []string{"arn_parse", "other"}) {
		t.Errorf("a complete list became %v", got)
	}
	if got := names("terraform", provider.Functions{}); !slices.Equal(got, []string{"decode_tfvars", "encode_expr", "encode_tfvars"}) {
		t.Errorf("the built-in provider has %v", got)
	}
	if got := names("acme/aws", provider.Functions{}); len(got) > 0 {
		t.Errorf("another vendor's provider has %v", got)
	}
}

func TestUnknownResults(t *testing.T) {
	aws, files := open(t, "aws", newestAWS), open(t, "local", "2.9.0")
	policy := instanceOf(t, aws, "aws_iam_policy_document", `{"statement":[{"actions":["a"]}]}`, "")
	policy.Config = value.WithEntry(policy.Config, "policy_id", cty.UnknownVal(cty.String))
	unknownRegion := instanceOf(t, aws, "aws_partition", `{}`, "")
	unknownRegion.Settings = cty.ObjectVal(map[string]cty.Value{"region": cty.DynamicVal})
	noBlock := instanceOf(t, aws, "aws_default_tags", `{}`, "")
	noBlock.Settings = cty.DynamicVal
	for name, c := range map[string]struct {
		provider  provider.Provider
		instance  provider.Instance
		attribute string
		kind      provider.Kind
		from      string
	}{
		"unknown argument":  {aws, policy, "json", provider.Derived, ".policy_id"},
		"unknown region":    {aws, unknownRegion, "partition", provider.Derived, ".region"},
		"no region":         {aws, instanceOf(t, aws, "aws_region", `{}`, ""), "region", provider.Missing, ""},
		"no provider block": {aws, noBlock, "tags", provider.Missing, ""},
		"absent file":       {files, instanceOf(t, files, "local_file", `{"filename":"absent"}`, ""), "content", provider.Missing, ""},
	} {
		planned, _ := c.provider.Read(t.Context(), c.instance)
		source := planned.AttributeSource(value.Path{value.Name(c.attribute)})
		isFrom := slices.ContainsFunc(slices.Concat(source.Arguments, source.Settings), func(p value.Path) bool { return p.String() == c.from })
		if planned.Value.GetAttr(c.attribute).IsKnown() || source.Kind != c.kind || isFrom != (c.from != "") || len(planned.Diagnostics) > 0 {
			t.Errorf("%s: %#v, %+v, %v", name, planned.Value.GetAttr(c.attribute), source, planned.Diagnostics)
		}
	}
}

func TestMarksStayOnArguments(t *testing.T) {
	aws, files := open(t, "aws", newestAWS), open(t, "local", "2.9.0")
	policy := instanceOf(t, aws, "aws_iam_policy_document", `{}`, "")
	policy.Config = value.WithEntry(policy.Config, "policy_id", cty.StringVal("x").Mark(value.Sensitive))
	planned, _ := aws.Read(t.Context(), policy)
	if !planned.Value.GetAttr("policy_id").IsMarked() || planned.Value.GetAttr("json").IsMarked() {
		t.Errorf("got %#v", planned.Value)
	}
	planned, _ = files.Read(t.Context(), instanceOf(t, files, "local_sensitive_file", `{"filename":"a.txt"}`, ""))
	if !planned.Value.GetAttr("content").IsMarked() || planned.Value.GetAttr("content_md5").IsMarked() {
		t.Errorf("got %#v", planned.Value)
	}
}

func TestPolicyAtAnotherReleaseIsOnlyLikely(t *testing.T) {
	for release, expected := range map[string]assumption.Set{"5.100.0": assumption.None, "5.31.0": assumption.OtherRelease} {
		aws := open(t, "aws", release)
		if planned, _ := aws.Read(t.Context(), instanceOf(t, aws, "aws_iam_policy_document", `{}`, "")); planned.Assumptions != expected {
			t.Errorf("%s: the assumptions are %v", release, planned.Assumptions)
		}
	}
}

// What is written can be read again.
func FuzzPolicy(f *testing.F) {
	f.Add(`{"Version":"1","Statement":[{"Sid":"a","Principal":{"AWS":["b","a"]},"Condition":{"t":{"v":true}}}]}`)
	f.Add(`{"Statement":[null,{"Principal":"*","Action":[{}]}]}`)
	f.Fuzz(func(t *testing.T, source string) {
		parsed, err := parsePolicy(source)
		if err != nil {
			return
		}
		written, err := json.Marshal(parsed.toJSON(false))
		if err != nil {
			t.Fatal(err)
		}
		if again, err := parsePolicy(string(written)); err != nil || len(again.statements) != len(parsed.statements) {
			t.Fatalf("%s cannot be read again: %v", written, err)
		}
	})
}
