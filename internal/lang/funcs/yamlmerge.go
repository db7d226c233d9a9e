package funcs

import (
	"fmt"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/hclconsole/hclconsole/internal/lang/release"
)

// restrictMerges returns text in a form that go-cty-yaml decodes as the release does. Without release.YAMLMergesLists,
// only a plain, untagged << merges, and it merges only one mapping.
func (t *Table) restrictMerges(text string) (string, error) {
	if t.has(release.YAMLMergesLists) || !strings.Contains(text, "<<") {
		return text, nil
	}
	var document yaml.Node
	if yaml.Unmarshal([]byte(text), &document) != nil {
		// go-cty-yaml reports the syntax error.
		return text, nil
	}
	quotedKeys, err := findQuotedMergeKeys(&document)
	if err != nil || len(quotedKeys) == 0 {
		return text, err
	}
	lines := strings.SplitAfter(text, "\n")
	for _, key := range slices.Backward(quotedKeys) {
		if key.Line <= len(lines) {
			line := []rune(lines[key.Line-1])
			lines[key.Line-1] = string(slices.Insert(line, min(key.Column-1, len(line)), []rune("!!str ")...))
		}
	}
	return strings.Join(lines, ""), nil
}

// findQuotedMergeKeys returns the keys "<<" under node in source order, or an error for the first merge of a sequence.
func findQuotedMergeKeys(node *yaml.Node) ([]*yaml.Node, error) {
	var keys []*yaml.Node
	for index, child := range node.Content {
		if node.Kind == yaml.MappingNode && index%2 == 0 && child.Value == "<<" {
			merged := node.Content[index+1]
			switch {
			case child.Style == yaml.DoubleQuotedStyle || child.Style == yaml.SingleQuotedStyle:
				keys = append(keys, child)
			case child.Tag != "!!merge":
			case child.Style&yaml.TaggedStyle != 0:
				return nil, fmt.Errorf("on line %d, column %d: unsupported tag !!merge", child.Line, child.Column)
			case merged.Kind == yaml.SequenceNode || merged.Alias != nil && merged.Alias.Kind == yaml.SequenceNode:
				return nil, fmt.Errorf("on line %d, column %d: cannot merge tuple into mapping", child.Line, child.Column)
			}
		}
		nested, err := findQuotedMergeKeys(child)
		if err != nil {
			return nil, err
		}
		keys = append(keys, nested...)
	}
	return keys, nil
}
