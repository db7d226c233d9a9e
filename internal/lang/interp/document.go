package interp

import (
	"encoding/json/jsontext"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"

	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

// document is the text that yamldecode, jsondecode or csvdecode read, with the positions of its parts. The decoders keep no positions, so the
// text is parsed again, by libraries that do, into a tree of YAML nodes.
type document struct {
	text string
	// lines and starts hold the offset of each line and of each node, in order.
	lines, starts []int
	root          *yaml.Node
	entries       map[*yaml.Node]map[string]entry
}

// entry is a node and its key, if any.
type entry struct{ key, node *yaml.Node }

func lineOffsets(text string) []int {
	offsets := []int{0}
	for line := range strings.Lines(text) {
		offsets = append(offsets, offsets[len(offsets)-1]+len(line))
	}
	return offsets
}

// parseDocument returns a document without a root if the parser disagrees with the decoder.
func parseDocument(text string) *document {
	d := &document{text: text, lines: lineOffsets(text), entries: map[*yaml.Node]map[string]entry{}}
	var top yaml.Node
	if yaml.Unmarshal([]byte(text), &top) != nil || len(top.Content) == 0 {
		return d
	}
	d.root = top.Content[0]
	d.locate(d.root, &yaml.Node{}, 0)
	return d
}

// parseJSON is parseDocument for JSON, of which the YAML parser rejects some, such as the escape \/.
func parseJSON(text string) *document {
	d := &document{text: text, lines: lineOffsets(text), entries: map[*yaml.Node]map[string]entry{}}
	tokens := jsontext.NewDecoder(strings.NewReader(text), jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	open := []*yaml.Node{{}}
	for {
		rest := text[tokens.InputOffset():]
		start := len(text) - len(strings.TrimLeft(rest, " \t\r\n,:"))
		token, err := tokens.ReadToken()
		if err != nil {
			break
		}
		if token.Kind() == jsontext.KindEndObject || token.Kind() == jsontext.KindEndArray {
			open = open[:len(open)-1]
			continue
		}
		line, _ := slices.BinarySearch(d.lines, start+1)
		node := &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Line: line, Column: start}
		parent := open[len(open)-1]
		parent.Content, d.starts = append(parent.Content, node), append(d.starts, start)
		switch token.Kind() {
		case jsontext.KindString:
			node.Value = token.String()
		case jsontext.KindBeginObject:
			node.Kind, open = yaml.MappingNode, append(open, node)
		case jsontext.KindBeginArray:
			node.Kind, open = yaml.SequenceNode, append(open, node)
		}
	}
	if len(open) == 1 && len(open[0].Content) > 0 {
		d.root = open[0].Content[0]
	}
	return d
}

// locate fills starts, and converts each node's Column from a character count to an offset in the text. It counts from the previous node, as a
// whole document may be on one line.
func (d *document) locate(node, cursor *yaml.Node, offset int) int {
	if node.Line != cursor.Line || node.Column < cursor.Column {
		cursor.Line, cursor.Column, offset = node.Line, 1, d.lines[min(node.Line, len(d.lines))-1]
	}
	for ; cursor.Column < node.Column && offset < len(d.text); cursor.Column++ {
		_, size := utf8.DecodeRuneInString(d.text[offset:])
		offset += size
	}
	node.Column, d.starts = offset, append(d.starts, offset)
	for _, child := range node.Content {
		offset = d.locate(child, cursor, offset)
	}
	return offset
}

// span covers a scalar or the opening of a collection, and its key if that is on the same line.
func (d *document) span(e entry) provenance.Span {
	span := provenance.Span{From: e.node.Column, To: len(d.text)}
	if next, _ := slices.BinarySearch(d.starts, span.From+1); next < len(d.starts) {
		span.To = d.starts[next]
	}
	if e.node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) == 0 && e.node.Line < len(d.lines) {
		span.To = min(span.To, d.lines[e.node.Line])
	}
	if e.key != nil && e.key.Line == e.node.Line {
		span.From = min(span.From, e.key.Column)
	}
	span.To = span.From + len(strings.TrimRight(d.text[span.From:max(span.From, span.To)], " \r\n"))
	return span
}

func resolveAlias(node *yaml.Node) *yaml.Node {
	if node.Alias != nil {
		return node.Alias
	}
	return node
}

func (d *document) child(node *yaml.Node, key value.Key) (entry, bool) {
	if node.Kind == yaml.SequenceNode {
		if index, ok := key.Index(); ok && index >= 0 && index < len(node.Content) {
			return entry{node: resolveAlias(node.Content[index])}, true
		}
		return entry{}, false
	}
	found, ok := d.entriesOf(node)[key.Name()]
	return found, ok
}

func (d *document) entriesOf(mapping *yaml.Node) map[string]entry {
	if entries, ok := d.entries[mapping]; ok || mapping.Kind != yaml.MappingNode {
		return entries
	}
	entries := map[string]entry{}
	d.entries[mapping] = entries
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, node := resolveAlias(pair[0]), resolveAlias(pair[1])
		if key.Tag == "!!merge" {
			maps.Copy(entries, d.entriesOf(node))
		} else {
			entries[decodedKey(key)] = entry{key, node}
		}
	}
	return entries
}

// decodedKey is the name that yamldecode gives a key. It follows YAML 1.1, in which on and no are booleans.
func decodedKey(key *yaml.Node) string {
	if key.Style != 0 {
		return key.Value
	}
	switch key.Value {
	case "y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "True", "TRUE":
		return "true"
	case "n", "N", "no", "No", "NO", "off", "Off", "OFF", "False", "FALSE":
		return "false"
	}
	return key.Value
}
