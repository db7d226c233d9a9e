package extract

import (
	"errors"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider/normalize"
	"github.com/hclconsole/hclconsole/internal/schema"
)

func TestNormalizationIsDetectedDespiteRejectedArgument(t *testing.T) {
	provider := fake{sdkV2: true}
	provider.customize = func(_, planned values) ([]string, error) {
		if isText(planned["cidr"], normalize.Sample) {
			return nil, errors.New("that is no network")
		}
		if isSet(planned["window"]) {
			planned["window"] = cty.StringVal(strings.ToLower(planned["window"].AsString()))
		}
		if protocol := memberPart(planned["rule"], "protocol"); isSet(protocol) {
			planned["rule"] = cty.ListVal([]cty.Value{cty.ObjectVal(values{"protocol": cty.StringVal(strings.ToUpper(protocol.AsString()))})})
		}
		return nil, nil
	}
	block := parseBlock("cidr? note? window?", map[string]*schema.NestedBlock{"rule": {Nesting: schema.List, Max: 1, Block: parseBlock("protocol?", nil)}})
	found := (&Extractor{Provider: provider}).Extract(t.Context(), "acme_thing", block).Metadata.Attributes
	if len(found) != 2 || found["window"].Normalization != normalize.Lower || found["rule"].Nested["protocol"].Normalization != normalize.Upper {
		t.Errorf("found %v", found)
	}
}
