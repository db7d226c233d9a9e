package state

import (
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/schema"
)

// listFuzzBlocks gives the attribute a every kind of type.
func listFuzzBlocks() []*schema.Block {
	object := cty.Object(map[string]cty.Type{"a": cty.Set(cty.String), "b": cty.DynamicPseudoType})
	blocks := []*schema.Block{nil}
	for _, ty := range []cty.Type{cty.String, cty.DynamicPseudoType, object,
		cty.Set(object), cty.List(object), cty.Map(object), cty.Tuple([]cty.Type{object})} {
		blocks = append(blocks, newBlock(ty))
	}
	return blocks
}

func checkDecodes(t *testing.T, decode func(*schema.Block) (cty.Value, error)) {
	for _, block := range listFuzzBlocks() {
		v, err := decode(block)
		if err != nil {
			return
		}
		// Unmarking rebuilds the value, and panics if its parts are inconsistent.
		v, _ = v.UnmarkDeep()
		if !v.IsNull() && !v.Type().IsObjectType() {
			t.Fatalf("got %#v", v)
		}
	}
}

const oddValue = `[{"a": ["x"], "b": {"value": [1], "type": ["set", "number"]}, "c": []}, {"a": null, "b": null, "c": [{"d": null}]}, null]`

func FuzzState(f *testing.F) {
	f.Add(readTestdata(f, "0.12.31.tfstate"))
	f.Add(readTestdata(f, "0.13.7-show.json"))
	f.Add(formatState(formatResource(`{"attributes": {"a": ` + oddValue + `}, "sensitive_attributes": [[{"value": "a"}, {"value": {"value": 0}}]]}`)))
	f.Fuzz(func(t *testing.T, src string) {
		s, err := Parse([]byte(src), "FILE")
		if err != nil {
			return
		}
		checkDecodes(t, func(*schema.Block) (cty.Value, error) { return s.Outputs() })
		for _, r := range s.Resources() {
			for _, key := range r.Keys() {
				checkDecodes(t, s.Resource(r.Module, r.Addr).Instance(key).Value)
			}
		}
	})
}

func FuzzPlan(f *testing.F) {
	f.Add(readTestdata(f, "1.15.5-plan.json"))
	f.Add(formatPlan(fmt.Sprintf(`"change": {"actions": ["create"], "after": {"a": %s}, "after_unknown": {"a": [{"e": true}, {"a": true}, true]},
		"after_sensitive": {"a": [{"a": [true]}]}}`, oddValue)))
	f.Fuzz(func(t *testing.T, src string) {
		p, err := parsePlan(src)
		if err != nil {
			return
		}
		for name := range p.variables {
			p.Variable(name)
		}
		for _, changes := range p.changes {
			for _, change := range changes {
				checkDecodes(t, change.Value)
			}
		}
	})
}
