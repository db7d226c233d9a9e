package state

import (
	"iter"
	"maps"
	"strconv"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/value"
)

// pathTrie is a set of paths into a value: its sensitive parts, or its unknown parts. A nil pathTrie is empty, and every other one is non-empty.
type pathTrie struct {
	whole bool
	// parts is keyed by attribute name, map key or position.
	parts map[string]*pathTrie
}

func (m *pathTrie) isWhole() bool { return m != nil && m.whole }

func (m *pathTrie) part(key string) *pathTrie {
	if m == nil {
		return nil
	}
	return m.parts[cty.NormalizeString(key)]
}

func (m *pathTrie) element(position int) *pathTrie {
	if m == nil {
		return nil
	}
	return m.parts[strconv.Itoa(position)]
}

func (m *pathTrie) names() iter.Seq[string] {
	var parts map[string]*pathTrie
	if m != nil {
		parts = m.parts
	}
	return maps.Keys(parts)
}

func (m *pathTrie) set(key string, part *pathTrie) *pathTrie {
	if m == nil {
		m = &pathTrie{}
	}
	if m.parts == nil {
		m.parts = make(map[string]*pathTrie)
	}
	m.parts[cty.NormalizeString(key)] = part
	return m
}

// parsePathTree parses the format of terraform show -json: the value's own structure, with true at each selected part.
func parsePathTree(node gjson.Result) (*pathTrie, bool) {
	switch node.Type {
	case gjson.True:
		return &pathTrie{whole: true}, true
	case gjson.False, gjson.Null:
		return nil, true
	case gjson.String, gjson.Number:
		return nil, false
	}
	var m *pathTrie
	for key, member := range node.All() {
		part, ok := parsePathTree(member)
		if !ok {
			return nil, false
		}
		if part != nil {
			m = m.set(key.String(), part)
		}
	}
	return m, true
}

// parsePathList parses the format of a state file: a list of paths, each a list of steps.
func parsePathList(paths gjson.Result) (*pathTrie, bool) {
	var m *pathTrie
	for _, path := range paths.Array() {
		if !path.IsArray() {
			return nil, false
		}
		steps := path.Array()
		m = m.addPath(steps[:min(len(steps), limit.Nesting)])
	}
	return m, true
}

// addPath adds the path steps. It truncates the path at a step that it cannot represent, such as one into a set, and so selects a superset.
func (m *pathTrie) addPath(steps []gjson.Result) *pathTrie {
	if len(steps) == 0 || m.isWhole() {
		return &pathTrie{whole: true}
	}
	key := steps[0].Get("value")
	if key.IsObject() {
		key = key.Get("value")
	}
	if key.Type != gjson.String && key.Type != gjson.Number {
		return &pathTrie{whole: true}
	}
	return m.set(key.String(), m.part(key.String()).addPath(steps[1:]))
}

// mark marks the selected parts of the unmarked value v as sensitive. If a part cannot be addressed, it marks the enclosing value.
func (m *pathTrie) mark(v cty.Value) cty.Value {
	ty := v.Type()
	switch {
	case m == nil, !m.whole && v.IsNull():
		return v
	case m.whole || !v.IsKnown():
		return v.Mark(value.Sensitive)
	case value.IsMapping(ty):
		return m.markMembers(v)
	case value.IsIndexed(ty):
		return m.markElements(v)
	default:
		return v.Mark(value.Sensitive)
	}
}

func (m *pathTrie) markMembers(v cty.Value) cty.Value {
	members := v.AsValueMap()
	if len(members) == 0 {
		return v
	}
	for key, part := range m.parts {
		if member, found := members[key]; found {
			members[key] = part.mark(member)
		}
	}
	if v.Type().IsMapType() {
		return cty.MapVal(members)
	}
	return cty.ObjectVal(members)
}

func (m *pathTrie) markElements(v cty.Value) cty.Value {
	elements := v.AsValueSlice()
	if len(elements) == 0 {
		return v
	}
	for key := range m.parts {
		if _, err := strconv.Atoi(key); err != nil {
			return v.Mark(value.Sensitive)
		}
	}
	for i, element := range elements {
		elements[i] = m.element(i).mark(element)
	}
	if v.Type().IsListType() {
		return cty.ListVal(elements)
	}
	return cty.TupleVal(elements)
}
