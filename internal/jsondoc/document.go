// Package jsondoc reads the JSON files that Terraform writes: states, plans and schemas. It validates a whole file in one pass,
// classifies it by its top-level fields, and leaves decoding to its callers. That pass indexes the end of every large array and
// object, so iteration skips them without a second scan. Errors give a line and a column, and never quote a value.
package jsondoc

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"strings"
	"unicode/utf8"
	"unsafe"

	"github.com/tidwall/gjson"

	"github.com/hclconsole/hclconsole/internal/textfile"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// Document is a validated JSON file, or a recognized file that is not JSON.
type Document struct {
	Name     string
	Kind     Kind
	Encoding textfile.Encoding
	// Fields holds the members of the top-level object.
	Fields map[string]gjson.Result

	text  string
	large []span
}

// Parse validates and classifies src. The document shares src, which must not change afterwards.
func Parse(src []byte, name string) (*Document, error) {
	if err := vfs.CheckUnlocked(src); err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", name, err)
	}
	src, encoding, err := textfile.Decode(src)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	doc := &Document{Name: name, Encoding: encoding, text: unsafe.String(unsafe.SliceData(src), len(src))}
	doc.Kind = classifyText(doc.text)
	if doc.Kind != other {
		return doc, nil
	}
	s := scanner{text: doc.text}
	if s.scanDocument(); s.err != nil {
		return nil, doc.errorAt(s.errOffset, s.err)
	}
	if !utf8.Valid(src) {
		return nil, doc.errorAt(findInvalidByte(src), errors.New("the text is not UTF-8; save the file as UTF-8"))
	}
	doc.large = s.large
	root := doc.newCursor(0)
	doc.Fields = doc.Map(root.readValue())
	doc.Kind = classifyFields(doc.Fields)
	return doc, nil
}

// Members yields the names and values of an object, or "" and the values of an array, and nothing for any other node. Unlike
// gjson it skips large values in constant time. node must come from Fields, Members or Map.
func (d *Document) Members(node gjson.Result) iter.Seq2[string, gjson.Result] {
	return func(yield func(string, gjson.Result) bool) {
		if node.Type != gjson.JSON {
			return
		}
		named, last := node.IsObject(), node.Index+len(node.Raw)-1
		c := d.newCursor(node.Index + 1)
		for c.offset < last {
			var name string
			if named {
				name = c.readName()
			}
			if !yield(name, c.readValue()) {
				return
			}
		}
	}
}

// Map returns the members of an object.
func (d *Document) Map(node gjson.Result) map[string]gjson.Result {
	members := make(map[string]gjson.Result)
	if node.IsObject() {
		maps.Insert(members, d.Members(node))
	}
	return members
}

// Errorf returns an error about a part of the document.
func (d *Document) Errorf(at gjson.Result, format string, args ...any) error {
	return d.errorAt(at.Index, fmt.Errorf(format, args...))
}

func (d *Document) errorAt(offset int, cause error) error {
	before := d.text[:offset]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	return fmt.Errorf("%s, line %d, column %d: %w",
		d.Name, strings.Count(before, "\n")+1, utf8.RuneCountInString(line)+1, cause)
}

func findInvalidByte(src []byte) int {
	offset := 0
	for offset < len(src) {
		r, size := utf8.DecodeRune(src[offset:])
		if r == utf8.RuneError && size == 1 {
			break
		}
		offset += size
	}
	return offset
}
