package funcs

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
)

// elementIndex finds elements by their hash, for a sequence that a loop or a resource's instances search repeatedly.
type elementIndex struct {
	elements []cty.Value
	// known holds the indexes of the wholly known elements by appendKey, and unknown those of the others.
	known   map[string][]int
	unknown []int
}

const (
	// shortSequence is the length up to which a search costs less than a hash table.
	shortSequence = 16
	// maxSearched bounds the sequences that a Table keeps alive.
	maxSearched = 64
)

// indexSequence returns nil for a sequence that is short or has marks, and for one that is being searched for the first time.
func (t *Table) indexSequence(sequence cty.Value) *elementIndex {
	id, ok := ctymem.IDOf(sequence)
	if !ok || !value.IsSequence(sequence.Type()) {
		return nil
	}
	// The summary is cached, whereas a set counts its members on every call.
	if s := t.memo.Summarise(sequence); s.Marks != nil || s.Elements <= shortSequence {
		return nil
	}
	found, seen := t.searched[id]
	if !seen && (t.searched == nil || len(t.searched) >= maxSearched) {
		t.searched = map[ctymem.ID]*elementIndex{}
	}
	if seen && found == nil {
		found = newElementIndex(sequence)
	}
	t.searched[id] = found
	return found
}

func newElementIndex(sequence cty.Value) *elementIndex {
	p := &elementIndex{known: make(map[string][]int, sequence.LengthInt())}
	for key, element := range value.Children(sequence) {
		p.elements = append(p.elements, element)
		if ctymem.IsWhollyKnown(element) {
			hash := string(appendKey(nil, element))
			p.known[hash] = append(p.known[hash], key.Position())
		} else {
			p.unknown = append(p.unknown, key.Position())
		}
	}
	return p
}

// findFirst returns the index of the first element that equals v, and of the first whose equality is unknown. Each is the length
// if there is none. v must be wholly known and unmarked.
func (p *elementIndex) findFirst(v cty.Value) (equal, undetermined int) {
	equal, undetermined = len(p.elements), len(p.elements)
	for _, n := range p.known[string(appendKey(nil, v))] {
		if v.Equals(p.elements[n]).RawEquals(cty.True) {
			equal = n
			break
		}
	}
	for _, n := range p.unknown {
		if !v.Equals(p.elements[n]).IsKnown() {
			return equal, n
		}
	}
	return equal, undetermined
}

// fastSearch evaluates contains or index. It returns false where index fails.
func (t *Table) fastSearch(name string, args []cty.Value) (cty.Value, bool) {
	if len(args) != 2 || args[1].IsNull() || name == "index" && !value.IsIndexed(args[0].Type()) {
		return cty.NilVal, false
	}
	sequence, sequenceMarks := args[0].Unmark()
	searched, searchedMarks := t.memo.UnmarkDeep(args[1])
	if !t.memo.IsWhollyKnown(searched) {
		return cty.NilVal, false
	}
	p := t.indexSequence(sequence)
	if p == nil {
		return cty.NilVal, false
	}
	var result cty.Value
	switch equal, undetermined := p.findFirst(searched); {
	case name == "contains" && equal == len(p.elements) && undetermined < equal:
		result = cty.UnknownVal(cty.Bool).RefineNotNull()
	case name == "contains":
		result = cty.BoolVal(equal < len(p.elements))
	case undetermined < equal:
		result = cty.UnknownVal(cty.Number).RefineNotNull()
	case equal < len(p.elements):
		result = cty.NumberIntVal(int64(equal))
	default:
		return cty.NilVal, false
	}
	return result.WithMarks(sequenceMarks, searchedMarks), true
}
