package state

import (
	"maps"
	"slices"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/jsondoc"
	"github.com/hclconsole/hclconsole/internal/schema"
)

// Instance is the current object of a resource instance, not yet decoded.
type Instance struct {
	Tainted bool

	form form
	key  addr.Key
	doc  *jsondoc.Document
	// offset is where the instance starts in doc.
	offset int
	// attributes and sensitive hold JSON.
	attributes, sensitive string
	record                record
	// builtValue is the value of an instance from Build.
	builtValue cty.Value
	// schemaVersion and private are passed to the provider. private is in base64.
	schemaVersion int64
	private       string
}

// form is the encoding of an instance's attributes.
type form uint8

const (
	// fileForm wraps dynamic values with their types and lists sensitive paths.
	fileForm form = iota
	// shownForm has bare values and a tree of sensitive parts.
	shownForm
	// flatForm is Terraform 0.11's map of strings, which 0.12 keeps until the next refresh.
	flatForm
	// builtForm has a value instead of JSON.
	builtForm
)

const flatCause = "their attributes are still in the flat form of Terraform 0.11 (attributes_flat); `terraform refresh` rewrites them"

func (i *Instance) location() gjson.Result { return gjson.Result{Index: i.offset} }

// Value decodes the instance as an object, and marks the parts that the state records as sensitive. It keeps every attribute:
// one that block lacks, or that does not conform to it, gets an inferred type, as all do if block is nil. An attribute that
// only block has is null.
func (i *Instance) Value(block *schema.Block) (cty.Value, error) {
	var sensitive *pathTrie
	var ok bool
	switch i.form {
	case builtForm:
		return i.builtValue, nil
	case flatForm:
		return cty.NilVal, i.doc.Errorf(i.location(), "some instances cannot be read, this one among them: %s", flatCause)
	case shownForm:
		sensitive, ok = parsePathTree(gjson.Parse(i.sensitive))
	default:
		sensitive, ok = parsePathList(gjson.Parse(i.sensitive))
	}
	if !ok {
		return cty.NilVal, i.doc.Errorf(i.location(), "the record of this instance's sensitive attributes is malformed")
	}
	return sensitive.mark(decoder{isWrapped: i.form == fileForm}.decodeResource(gjson.Parse(i.attributes), block, nil)), nil
}

// ListAbsentAttributes returns the sorted names of the top-level attributes and nested blocks of block for which the state has no entry. They
// indicate that another release of the provider wrote the state.
func (i *Instance) ListAbsentAttributes(block *schema.Block) []string {
	if block == nil || i.form == builtForm {
		return nil
	}
	absent := maps.Clone(block.Type().AttributeTypes())
	for name := range gjson.Parse(i.attributes).Keys() {
		delete(absent, name.Str)
	}
	return slices.Sorted(maps.Keys(absent))
}
