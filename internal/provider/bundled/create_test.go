package bundled

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/value"
)

func TestCreationHasASourceForEachPath(t *testing.T) {
	unknown := cty.UnknownVal(cty.String)
	tagged := request{resourceType: "aws_vpc", config: `{tags = {a = "b"}}`, settings: `{region = "eu-west-1", default_tags = [{tags = {c = "d"}}]}`}
	for _, test := range []struct {
		request
		path        string
		expected    cty.Value
		kind        provider.Kind
		assumptions assumption.Set
	}{
		{request{resourceType: "random_pet", config: `{}`}, "length", cty.NumberIntVal(2), provider.Default, assumption.None},
		{request{resourceType: "random_pet", config: `{}`}, "id", unknown, provider.Computed, assumption.None},
		{request{resourceType: "random_pet", config: `{}`}, "prefix", cty.NullVal(cty.String), provider.Unset, assumption.None},
		{request{resourceType: "random_pet", config: `{prefix = unknown}`}, "prefix", unknown, provider.Configured, assumption.None},
		{request{resourceType: "random_string", config: `{length = 1, number = false}`}, "numeric", cty.False, provider.Derived, assumption.None},
		{request{resourceType: "terraform_data", config: `{input = unknown}`}, "input", unknown.RefineNotNull(), provider.Configured, assumption.None},
		{request{resourceType: "terraform_data", config: `{input = "a"}`}, "output", unknown, provider.Computed, assumption.None},
		{tagged, "region", cty.StringVal("eu-west-1"), provider.Derived, assumption.OtherRelease},
		{tagged, "tags_all.c", cty.StringVal("d"), provider.Derived, assumption.OtherRelease},
		{tagged, "arn", unknown, provider.Computed, assumption.None},
		{request{resourceType: "aws_vpc", config: `{}`}, "region", unknown, provider.Missing, assumption.None},
		{request{resourceType: "aws_vpc", config: `{tags = {a = unknown}}`}, "tags", cty.UnknownVal(cty.Map(cty.String)), provider.Configured, assumption.None},
		{request{resourceType: "aws_vpc", config: `{tags = {a = unknown, b = "c"}}`, missing: true}, "tags.b", cty.StringVal("c"), provider.Configured, 0},
	} {
		planned := test.plan(t)
		_, got := parsePath(test.path).Follow(planned.Value)
		source := planned.AttributeSource(parsePath(test.path))
		if !got.RawEquals(test.expected) || source.Kind != test.kind || source.Assumptions != test.assumptions ||
			planned.Assumptions&source.Assumptions != source.Assumptions {
			t.Errorf("%s %s: %s is %#v, with %+v", test.resourceType, test.config, test.path, got, source)
		}
	}
}

func TestWithoutSchemaAllButPrimitivesIsGuessed(t *testing.T) {
	block := &schema.Block{Attributes: map[string]*schema.Attribute{}}
	for _, name := range []string{"id", "mentioned", "name", "zones"} {
		block.Attributes[name] = &schema.Attribute{Type: cty.DynamicPseudoType, Optional: true, Computed: true}
	}
	planned := New(addr.ParseProvider("acme/acme"), nil, nil, "").Plan(t.Context(), provider.Instance{
		Addr:   addr.Instance{Resource: addr.Resource{Type: "acme_thing"}},
		Schema: block,
		Config: evaluateExpression(t, `{id = null, mentioned = null, name = "a", zones = ["b"]}`),
	})
	for path, expected := range map[string]assumption.Set{
		"id": 0, "name": 0, "mentioned": assumption.NoSchema, "zones": assumption.NoSchema, "zones.0": assumption.NoSchema,
	} {
		if got := planned.AttributeSource(parsePath(path)).Assumptions; got != expected {
			t.Errorf("%s has assumptions %b, expected %b", path, got, expected)
		}
	}
}

func TestUnreadKeepsArgumentsAndLeavesResultsUnknown(t *testing.T) {
	_, instance := request{resourceType: "random_pet", config: `{keepers = {a = unknown}}`}.instance(t)
	for mode, prefixKnown := range map[addr.ResourceMode]bool{addr.Data: true, addr.Managed: false} {
		instance.Addr.Resource.Mode = mode
		got := Unread(instance).Value
		isVerbatim := got.GetAttr("keepers").RawEquals(instance.Config.GetAttr("keepers"))
		if got.GetAttr("id").IsKnown() || got.GetAttr("prefix").IsKnown() != prefixKnown || !isVerbatim {
			t.Errorf("%v: %#v", mode, got)
		}
	}
}

func TestSecretsStayMarked(t *testing.T) {
	for _, prior := range []string{"", `{id = "a", tags = {a = "hunter2"}}`, `{id = "a", tags = {a = "old"}}`} {
		tags := request{resourceType: "aws_vpc", config: `{tags = {a = secret}}`, prior: prior}.plan(t).Value.GetAttr("tags")
		if !lookupAttribute(tags, "a").HasMark(value.Sensitive) {
			t.Errorf("from %q: %#v", prior, tags)
		}
	}
}
