package state

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value"
)

// MarkedOutputs is Outputs with the sensitive outputs marked.
func (s *State) MarkedOutputs() (cty.Value, error) {
	outputs, err := s.Outputs()
	if err != nil || outputs.LengthInt() == 0 {
		return outputs, err
	}
	marked := outputs.AsValueMap()
	for name, output := range s.outputs.All() {
		if output.Get("sensitive").Bool() {
			marked[name.Str] = outputs.GetAttr(name.Str).Mark(value.Sensitive)
		}
	}
	return cty.ObjectVal(marked), nil
}
