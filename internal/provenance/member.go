package provenance

import (
	"iter"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value"
)

// memberPrefix is a prefix that no realistic key has.
const memberPrefix = "\x00"

// Member returns the key by which a query addresses a member of a set. It encodes the member's value, so it also identifies the member in the
// list that the set was made from. value.Child finds no such key, so an origin that does not handle members explains the whole set.
func Member(v cty.Value) value.Key {
	if key, ok := value.KeyOf(v); ok {
		return value.Name(memberPrefix + key.Name())
	}
	plain, _ := v.UnmarkDeep()
	return value.Name(memberPrefix + plain.GoString())
}

// IsMember reports whether the key comes from Member.
func IsMember(key value.Key) bool { return key.IsName() && strings.HasPrefix(key.Name(), memberPrefix) }

// Elements is value.Children with the members of a set under their Member keys.
func Elements(v cty.Value) iter.Seq2[value.Key, cty.Value] {
	return func(yield func(value.Key, cty.Value) bool) {
		for key, element := range value.Children(v) {
			if v.Type().IsSetType() {
				key = Member(element)
			}
			if !yield(key, element) {
				return
			}
		}
	}
}

// Within adapts a query for values to the top level of v. The resulting path is empty or starts with a key of v, in the form that v uses. A
// path that does not exist becomes a query for why its key is absent.
func (q Query) Within(v cty.Value) Query {
	ty := v.Type()
	switch {
	case len(q.Path) == 0 && q.Aspect != OneKey:
		return q
	case !v.IsKnown():
		return q.Whole()
	case !value.HasChildren(v):
		return Query{Goal: q.Goal, Aspect: Shape, Incidental: q.Incidental}
	case len(q.Path) == 0 && value.IsSequence(ty):
		return Query{Goal: q.Goal, Aspect: Shape, Incidental: q.Incidental}
	case len(q.Path) == 0:
		q.Key = value.Name(q.Key.Name())
		return q
	case IsMember(q.Path[0]) && ty.IsSetType():
		return q
	case IsMember(q.Path[0]) || ty.IsSetType():
		return q.Whole()
	}
	key, _, ok := value.Child(v, q.Path[0])
	if !ok {
		return Query{Goal: q.Goal, Aspect: OneKey, Key: key, Incidental: q.Incidental}.Within(v)
	}
	if key != q.Path[0] {
		q.Path = value.Path{key}.With(q.Path[1:]...)
	}
	return q
}
