package ctymem

import (
	"math"
	"math/big"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/set"
)

// Summary is the result of a deep walk of a value.
type Summary struct {
	// Marks holds those of the value and all its parts. It must not be changed.
	Marks cty.ValueMarks
	// Unknown is true if the value or any part of it is unknown.
	Unknown bool
	// Elements counts the value and its parts, and for a null or unknown the parts of its type.
	// A shared part counts each time it appears. Bytes is the length of all the strings.
	Elements, Bytes int
	// Depth is 0 for a value without parts.
	Depth int
}

func (s *Summary) include(part Summary) {
	// Forty steps that each double a value would overflow the counts.
	const maxCount = math.MaxInt / 2
	if part.Marks != nil {
		s.mark(part.Marks)
	}
	s.Unknown = s.Unknown || part.Unknown
	s.Elements, s.Bytes = min(s.Elements+part.Elements, maxCount), min(s.Bytes+part.Bytes, maxCount)
	s.Depth = max(s.Depth, part.Depth+1)
}

// mark shares the sets where it can, as nearly all are alike.
func (s *Summary) mark(marks cty.ValueMarks) {
	if s.Marks == nil {
		s.Marks = marks
	} else if !s.Marks.Equal(marks) {
		s.Marks = cty.NewValueMarks(s.Marks, marks)
	}
}

// Memo caches the summaries of large values, so that none is walked twice, alone or as part of another. The zero value is ready
// for use by one goroutine. A nil Memo caches only during one walk.
type Memo struct {
	summaries map[ID]Summary
	entries   map[memoKey][]memoEntry
	// visited counts the parts walked that no cached summary covers.
	visited int
	// retained estimates the parts that the Memo keeps alive, and largest is the most that one walk added.
	retained, largest int
}

const (
	// memoThreshold is the number of parts from which a walk costs more than a cache entry.
	memoThreshold = 64
	maxRetained   = 1 << 20
	bytesPerPart  = 64
)

// Summarise walks those parts of v that it has not seen before.
func (m *Memo) Summarise(v cty.Value) Summary {
	if m == nil {
		m = &Memo{}
	}
	if m.retained > maxRetained+2*m.largest {
		*m = Memo{}
	}
	before := m.retained
	s := m.summariseValue(v.Type(), payloadOf(v))
	m.visited, m.largest = 0, max(m.largest, m.retained-before)
	return s
}

// ContainsMarked is v.ContainsMarked.
func (m *Memo) ContainsMarked(v cty.Value) bool { return m.Summarise(v).Marks != nil }

// HasMarkDeep is v.HasMarkDeep.
func (m *Memo) HasMarkDeep(v cty.Value, mark any) bool {
	_, found := m.Summarise(v).Marks[mark]
	return found
}

// IsWhollyKnown is v.IsWhollyKnown.
func (m *Memo) IsWhollyKnown(v cty.Value) bool { return !m.Summarise(v).Unknown }

// UnmarkDeep is v.UnmarkDeep, but gives nil for no marks.
func (m *Memo) UnmarkDeep(v cty.Value) (cty.Value, cty.ValueMarks) {
	plain, marks := v.Unmark()
	if m.ContainsMarked(plain) {
		return v.UnmarkDeep()
	}
	return plain, marks
}

// ContainsMarked is v.ContainsMarked, many times faster.
func ContainsMarked(v cty.Value) bool { return (*Memo)(nil).ContainsMarked(v) }

// IsWhollyKnown is v.IsWhollyKnown, many times faster.
func IsWhollyKnown(v cty.Value) bool { return (*Memo)(nil).IsWhollyKnown(v) }

// UnmarkDeep is v.UnmarkDeep, many times faster if no part is marked.
func UnmarkDeep(v cty.Value) (cty.Value, cty.ValueMarks) { return (*Memo)(nil).UnmarkDeep(v) }

func (m *Memo) summariseValue(ty cty.Type, payload any) Summary {
	m.visited++
	switch payload := payload.(type) {
	case string:
		m.visited += len(payload) / bytesPerPart
		return Summary{Elements: 1, Bytes: len(payload)}
	case bool, *big.Float:
		return Summary{Elements: 1}
	case []any, map[string]any, set.Set[any]:
		return m.memoizeSummary(payloadID(payload), func() Summary { return m.summariseParts(ty, payload) })
	}
	v := valueOf(ty, payload)
	if v.IsMarked() {
		plain, marks := v.Unmark()
		s := m.summariseValue(ty, payloadOf(plain))
		s.mark(marks)
		return s
	}
	s := m.summariseType(ty)
	s.Unknown = !v.IsKnown()
	return s
}

func (m *Memo) memoizeSummary(id ID, walk func() Summary) Summary {
	if s, ok := m.summaries[id]; ok {
		return s
	}
	before := m.visited
	s := walk()
	if cost := m.visited - before; cost >= memoThreshold {
		if m.summaries == nil {
			m.summaries = map[ID]Summary{}
		}
		m.summaries[id], m.retained, m.visited = s, m.retained+cost, before
	}
	return s
}

func (m *Memo) summariseParts(ty cty.Type, payload any) Summary {
	s := Summary{Elements: 1}
	var elementType cty.Type
	if ty.IsCollectionType() {
		elementType = ty.ElementType()
	}
	switch parts := payload.(type) {
	case []any:
		var types []cty.Type
		if ty.IsTupleType() {
			types = ty.TupleElementTypes()
		}
		for n, part := range parts {
			if types != nil {
				elementType = types[n]
			}
			s.include(m.summariseValue(elementType, part))
		}
	case map[string]any:
		var types map[string]cty.Type
		if ty.IsObjectType() {
			types = ty.AttributeTypes()
		}
		for name, part := range parts {
			// A string needs no type, and looking one up costs more than all else here.
			if _, isString := part.(string); !isString && types != nil {
				elementType = types[name]
			}
			s.include(m.summariseValue(elementType, part))
		}
	case set.Set[any]:
		for _, bucket := range bucketsOf(parts) {
			for _, part := range bucket {
				s.include(m.summariseValue(elementType, part))
			}
		}
	}
	return s
}

// summariseType summarises a type, whose parts can be shared like those of a value.
func (m *Memo) summariseType(ty cty.Type) Summary {
	m.visited++
	switch {
	case ty.IsCollectionType():
		s := m.summariseType(ty.ElementType())
		s.Depth++
		return s
	case !ty.IsObjectType() && !ty.IsTupleType():
		return Summary{Elements: 1}
	}
	return m.memoizeSummary(typeID(ty), func() Summary {
		s := Summary{Elements: 1}
		if ty.IsTupleType() {
			for _, element := range ty.TupleElementTypes() {
				s.include(m.summariseType(element))
			}
			return s
		}
		for _, attr := range ty.AttributeTypes() {
			s.include(m.summariseType(attr))
		}
		return s
	})
}
