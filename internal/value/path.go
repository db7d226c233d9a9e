package value

import (
	"iter"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// Key is one step into a value: a name or an index. It does not distinguish attributes from map keys, so a path survives type
// conversion.
type Key struct {
	name  string
	index int
	named bool
}

// Name is the key of an attribute or map element.
func Name(name string) Key { return Key{name: name, named: true} }

// Index is the key of an element of a sequence.
func Index(index int) Key { return Key{index: index} }

// Name returns the key as a name, converting an index as HCL would.
func (k Key) Name() string {
	if k.named {
		return k.name
	}
	return strconv.Itoa(k.index)
}

// Index returns the key as an index, converting a name as HCL would.
func (k Key) Index() (int, bool) {
	if !k.named {
		return k.index, true
	}
	index, err := strconv.Atoi(k.name)
	return index, err == nil
}

// Position is Index for a key that is known not to be a name.
func (k Key) Position() int { return k.index }

// IsName reports whether the key is a name rather than an index.
func (k Key) IsName() bool { return k.named }

// KeyOf converts a known primitive.
func KeyOf(v cty.Value) (Key, bool) {
	v, _ = v.Unmark()
	if !v.IsKnown() || v.IsNull() || !v.Type().IsPrimitiveType() {
		return Key{}, false
	}
	if v.Type() == cty.Number {
		if index, accuracy := v.AsBigFloat().Int64(); accuracy == big.Exact {
			return Index(int(index)), true
		}
	}
	if v.Type() == cty.String {
		return Name(v.AsString()), true
	}
	text, err := convert.Convert(v, cty.String)
	return Name(text.AsString()), err == nil
}

// NameOf converts a known primitive to the name that it is as the key of an object.
func NameOf(v cty.Value) Key {
	key, _ := KeyOf(v)
	return Name(key.Name())
}

// KeyOfStep converts one step of a traversal, if its key is known.
func KeyOfStep(step hcl.Traverser) (Key, bool) {
	switch step := step.(type) {
	case hcl.TraverseAttr:
		return Name(step.Name), true
	case hcl.TraverseIndex:
		return KeyOf(step.Key)
	}
	return Key{}, false
}

// Path leads from the top of a value to a part of it.
type Path []Key

// PathOf converts a relative traversal as far as its keys are known.
func PathOf(traversal hcl.Traversal) (path Path, complete bool) {
	for _, step := range traversal {
		key, ok := KeyOfStep(step)
		if !ok {
			return path, false
		}
		path = append(path, key)
	}
	return path, true
}

// With returns a longer path that shares nothing with p.
func (p Path) With(keys ...Key) Path { return append(slices.Clip(p), keys...) }

// Follow walks v as far as it can: not into an unknown or a set, and not to a
// key that is absent. It returns the path walked and the value there.
func (p Path) Follow(v cty.Value) (Path, cty.Value) {
	walked := make(Path, 0, len(p))
	for _, key := range p {
		key, next, ok := Child(v, key)
		if !ok {
			break
		}
		walked, v = append(walked, key), next
	}
	return walked, v
}

// Child returns one element or attribute of v, without v's own marks, and its key in the form that v uses.
func Child(v cty.Value, key Key) (Key, cty.Value, bool) {
	v, _ = v.Unmark()
	if key.named {
		if part, ok := ctymem.LookUpChild(v, key.name); ok {
			return key, part, true
		}
	}
	ty := v.Type()
	switch {
	case !v.IsKnown() || v.IsNull():
	case ty.IsObjectType():
		if ty.HasAttribute(key.Name()) {
			return Name(key.Name()), v.GetAttr(key.Name()), true
		}
	case ty.IsMapType():
		if name := cty.StringVal(key.Name()); v.HasIndex(name).True() {
			return Name(key.Name()), v.Index(name), true
		}
	case IsIndexed(ty):
		if index, ok := key.Index(); ok && index >= 0 && index < v.LengthInt() {
			return Index(index), v.Index(cty.NumberIntVal(int64(index))), true
		}
	}
	return key, cty.NilVal, false
}

// Children yields the elements or attributes of a known value in order. The members of a set are keyed by index.
func Children(v cty.Value) iter.Seq2[Key, cty.Value] {
	return func(yield func(Key, cty.Value) bool) {
		v, _ = v.Unmark()
		if !v.IsKnown() || v.IsNull() || !v.CanIterateElements() {
			return
		}
		if members, ok := ctymem.SortedStrings(v); ok {
			for i, member := range members {
				if !yield(Index(i), member) {
					return
				}
			}
			return
		}
		if names, ok := ctymem.SortedKeys(v); ok {
			for _, name := range names {
				if part, _ := ctymem.LookUpChild(v, name); !yield(Name(name), part) {
					return
				}
			}
			return
		}
		for i, it := 0, v.ElementIterator(); it.Next(); i++ {
			if _, element := it.Element(); !yield(Index(i), element) {
				return
			}
		}
	}
}

// IsUnknownLeaf reports whether v is unknown, or is a set with an unknown member, whose keys are unknown too.
func IsUnknownLeaf(v cty.Value) bool {
	return !v.IsKnown() || v.Type().IsSetType() && !ctymem.IsWhollyKnown(v)
}

// FindUnknownPaths returns the path of each value in v that is unknown or a set with an unknown member, prefixed with at.
func FindUnknownPaths(v cty.Value, at Path) []Path {
	if !v.IsKnown() {
		return []Path{at}
	}
	return appendUnknownPaths(nil, v, at, &ctymem.Memo{})
}

func appendUnknownPaths(paths []Path, v cty.Value, at Path, memo *ctymem.Memo) []Path {
	if IsUnknownLeaf(v) {
		return append(paths, at)
	}
	if memo.IsWhollyKnown(v) {
		return paths
	}
	for key, child := range Children(v) {
		if !child.IsKnown() || !child.Type().IsPrimitiveType() {
			paths = appendUnknownPaths(paths, child, at.With(key), memo)
		}
	}
	return paths
}

// String formats the path as it would follow a name in an expression.
func (p Path) String() string {
	var text strings.Builder
	for _, key := range p {
		switch {
		case !key.named:
			text.WriteString("[" + strconv.Itoa(key.index) + "]")
		case ValidIdentifier(key.name):
			text.WriteString("." + key.name)
		default:
			text.WriteString("[" + strconv.Quote(key.name) + "]")
		}
	}
	return text.String()
}

// ValidIdentifier is hclsyntax.ValidIdentifier, which runs the whole scanner even on ASCII.
func ValidIdentifier(name string) bool {
	for i, c := range []byte(name) {
		isLetter := c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z'
		if !isLetter && (i == 0 || c != '-' && (c < '0' || c > '9')) {
			return hclsyntax.ValidIdentifier(name)
		}
	}
	return name != ""
}

// ID is a cheaper String, for use as a map key.
func (p Path) ID() string {
	var id []byte
	for _, key := range p {
		if key.named {
			id = append(strconv.AppendInt(id, int64(len(key.name)), 10), ':')
			id = append(id, key.name...)
		} else {
			id = append(strconv.AppendInt(id, int64(key.index), 10), ',')
		}
	}
	return string(id)
}
