package extract

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/schema"
)

func TestSuppressedRemoval(t *testing.T) {
	provider := fake{sdkV2: true, enumerations: map[string][]string{"class": {"cold", "standard"}}}
	provider.customize = func(prior, planned values) ([]string, error) {
		if prior == nil {
			if isText(planned["class"], "standard") {
				planned["class"] = cty.NullVal(cty.String)
			}
			return nil, nil
		}
		if planned["class"].IsNull() && isText(prior["class"], "standard") {
			planned["class"] = prior["class"]
		}
		if planned["credit"].LengthInt() == 0 {
			planned["credit"] = prior["credit"]
		}
		if planned["logs"].LengthInt() == 0 && isText(memberPart(prior["logs"], "bucket"), "") {
			planned["logs"] = prior["logs"]
		}
		planned["ineffective"] = prior["ineffective"]
		return nil, nil
	}
	block := parseBlock("class? ineffective? note?", map[string]*schema.NestedBlock{
		"credit": {Nesting: schema.List, Max: 1, Block: parseBlock("mode?", nil)},
		"logs":   {Nesting: schema.List, Max: 1, Block: parseBlock("bucket?", nil)},
	})
	found := (&Extractor{Provider: provider}).Extract(t.Context(), "acme_thing", block).Metadata.Attributes
	for name, a := range found {
		isClass := len(a.SuppressedValues) == 1 && isText(a.SuppressedValues[0], "standard") && a.SuppressedOnCreate
		if isClass != (name == "class") || a.AlwaysSuppressed != (name == "credit") || a.EmptySuppressed != (name == "logs") {
			t.Errorf("%s: %+v", name, a)
		}
	}
	if found["class"] == nil || found["credit"] == nil || found["logs"] == nil {
		t.Errorf("found only %v", found)
	}
}
