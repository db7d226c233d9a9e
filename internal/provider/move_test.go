package provider

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/schema"
)

func builtIn() addr.Provider { return addr.Provider{Namespace: "builtin", Type: "terraform"} }

func withID(optional bool) *schema.Block {
	return &schema.Block{Attributes: map[string]*schema.Attribute{
		"id":    {Type: cty.String, Optional: optional, Computed: true},
		"input": {Type: cty.DynamicPseudoType, Optional: true},
	}}
}

func TestRejectsMove(t *testing.T) {
	managed := func(provider, name string) ResourceType {
		return ResourceType{addr.ParseProvider(provider), addr.Managed, name}
	}
	null, data := managed("null", "null_resource"), ResourceType{builtIn(), addr.Managed, "terraform_data"}
	for name, test := range map[string]struct {
		from, to ResourceType
		target   *schema.Block
		expected code.Code
	}{
		"null_resource to terraform_data":   {null, data, nil, ""},
		"another type of the null provider": {managed("null", "null_other"), data, nil, code.UnsupportedMoveType},
		"a fork of the null provider":       {managed("acme/null", "null_resource"), data, nil, code.UnsupportedMoveProvider},
		"back to null_resource":             {data, null, withID(false), code.UnableToMoveResourceState},
		"to a fork of a small provider":     {null, managed("acme/random", "random_id"), withID(false), code.MovabilityUndetermined},
		"to SDKv2":                          {null, managed("aws", "aws_vpc"), withID(true), code.MoveNotSupported},
		"to the plugin framework":           {null, managed("aws", "aws_vpc_security_group_ingress_rule"), withID(false), code.MovabilityUndetermined},
		"without a schema":                  {null, managed("acme/acme", "acme_thing"), nil, code.MovabilityUndetermined},
	} {
		if got := RejectsMove(test.from, test.to, test.target); got != test.expected {
			t.Errorf("%s: got %q, expected %q", name, got, test.expected)
		}
	}
}
