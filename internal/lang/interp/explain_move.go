package interp

import (
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

// operands returns the arguments of a recorded call, with a final one expanded.
func (c *call) operands(s *Step) []operand {
	if s.operands != nil {
		return s.operands
	}
	for i, child := range s.children {
		if c.syntax.ExpandFinal && i == len(s.children)-1 && child.value.IsKnown() {
			s.operands = append(s.operands, newOperand(child).elements()...)
		} else {
			s.operands = append(s.operands, newOperand(child))
		}
	}
	return s.operands
}

// findFirstNonEmpty returns the index of the argument that coalesce or coalescelist selects.
func findFirstNonEmpty(args []operand) int {
	return max(0, slices.IndexFunc(args, func(arg operand) bool {
		v, _ := arg.value.Unmark()
		return !v.RawEquals(cty.StringVal("")) && (!value.IsEmpty(v) || !v.IsNull() && value.IsMapping(v.Type()))
	}))
}

// findSelected returns the element that a call of element or lookup selects.
func findSelected(name string, args []operand) (operand, bool) {
	collection, _ := args[0].value.Unmark()
	if len(args) < 2 || !collection.IsKnown() {
		return operand{}, false
	}
	key, ok := value.KeyOf(args[1].value)
	if !ok {
		return operand{}, false
	}
	if index, isIndex := key.Index(); isIndex && name == "element" {
		length := collection.LengthInt()
		key = value.Index((index%length + length) % length)
	}
	if part, ok := args[0].child(key); ok || len(args) < 3 {
		return part, ok
	}
	return args[2], true
}

// move is an element of an argument that a function puts into its result.
type move struct {
	operand
	// position is that of the argument in merge, and of the key in zipmap.
	position int
}

// moves returns, for a function that only moves elements, the source of each element of its result. Of several for one key, the last is the
// one in the result.
func (c *call) moves(s *Step) map[value.Key][]move {
	if s.moves != nil {
		return s.moves
	}
	s.moves = map[value.Key][]move{}
	add := func(key value.Key, element operand, position int) {
		s.moves[key] = append(s.moves[key], move{element, position})
	}
	args := c.operands(s)
	switch c.name {
	case "merge":
		for i, arg := range args {
			for _, element := range arg.elements() {
				add(element.key(), element, i)
			}
		}
	case "zipmap":
		values := args[len(args)-1].elements()
		for i, key := range args[0].elements() {
			if i < len(values) {
				add(value.NameOf(key.value), values[i], i)
			}
		}
	default:
		for i, element := range c.listResultElements(args) {
			add(value.Index(i), element, i)
		}
	}
	return s.moves
}

func (c *call) listResultElements(args []operand) []operand {
	var sequence []operand
	switch c.name {
	case "concat", "values":
		for _, arg := range args {
			sequence = append(sequence, arg.elements()...)
		}
	case "flatten":
		sequence, _ = flattenOperand(args[0], nil, nil)
	case "reverse":
		sequence = args[0].elements()
		slices.Reverse(sequence)
	case "slice":
		if start, ok := value.KeyOf(args[1].value); ok {
			from, _ := start.Index()
			sequence = args[0].elements()[from:]
		}
	}
	return sequence
}

// flattenOperand appends the elements that flatten keeps to leaves, and the sequences that it expands to opened.
func flattenOperand(o operand, leaves, opened []operand) (moreLeaves, moreOpened []operand) {
	if !value.IsSequence(o.value.Type()) || !value.HasChildren(o.value) {
		return append(leaves, o), opened
	}
	opened = append(opened, o)
	for _, element := range o.elements() {
		leaves, opened = flattenOperand(element, leaves, opened)
	}
	return leaves, opened
}

// explainMoved explains the result of a function that only moves elements.
func (c *call) explainMoved(s *Step, q provenance.Query) *provenance.Graph {
	switch {
	case len(q.Path) > 0:
		return c.explainElement(s, q.Path[0], q.At(q.Path[1:]))
	case q.Aspect == provenance.OneKey:
		return c.explainKey(s, q)
	case q.Aspect == provenance.Shape || isEmptyCollection(s.value):
		return c.explainOrder(s, q.ShapeOnly())
	}
	var graphs []*provenance.Graph
	if c.name == "zipmap" {
		graphs = append(graphs, c.operands(s)[0].Explain(q.Whole()))
	}
	for key := range value.Children(s.value) {
		graphs = append(graphs, c.explainElement(s, key, q))
	}
	if value.IsIndexed(s.value.Type()) {
		for _, arg := range s.children {
			graphs = append(graphs, arg.noteSetOrder(q))
		}
	}
	return provenance.Join(provenance.Join(graphs...), c.explainArrangement(s, q))
}

// noteSetOrder returns the notes on where a set, from which a whole list is made, lost the order of its elements.
func (s *Step) noteSetOrder(q provenance.Query) *provenance.Graph {
	if q.Goal != provenance.ValuesAndReplacements || q.Aspect != provenance.Content || s.value == cty.NilVal || !s.value.Type().IsSetType() {
		return nil
	}
	return s.Explain(q.Whole()).NotesOf(code.OrderDiscarded)
}

func isEmptyCollection(v cty.Value) bool {
	v, _ = v.Unmark()
	return value.HasChildren(v) && v.LengthInt() == 0
}

func (c *call) explainElement(s *Step, key value.Key, q provenance.Query) *provenance.Graph {
	candidates := c.moves(s)[key]
	if len(candidates) == 0 {
		return s.explainAllInputs(q)
	}
	last, overriddenMoves := candidates[len(candidates)-1], candidates[:len(candidates)-1]
	_, result, _ := value.Child(s.value, key)
	graphs := []*provenance.Graph{s.convertedPart(last.operand, result.Type(), c.name+"()").Explain(q)}
	for _, overriddenMove := range overriddenMoves {
		// merge is shallow: an earlier argument's value at the same path is overridden with the whole of its element.
		if walked, _ := q.Path.Follow(overriddenMove.value); len(walked) == len(q.Path) && q.Aspect != provenance.OneKey && !q.Incidental {
			graphs = append(graphs, overriddenMove.Explain(q.Whole().At(q.Path)).As(provenance.Overridden))
		}
	}
	if q.Aspect == provenance.OneKey {
		graphs = append(graphs, c.explainShallowMerge(s, key, candidates, q))
	}
	if value.IsMapping(s.value.Type()) {
		return provenance.Join(provenance.Join(graphs...), c.explainKey(s, q.Presence(key)).As(provenance.Choice))
	}
	return provenance.Join(graphs[0], c.explainArrangement(s, q))
}

// explainShallowMerge explains a nested key that is absent although an earlier argument of merge has it.
func (c *call) explainShallowMerge(s *Step, key value.Key, candidates []move, q provenance.Query) *provenance.Graph {
	path := q.Path.With(q.Key)
	has := func(m move) bool {
		walked, _ := path.Follow(m.value)
		return len(walked) == len(path)
	}
	n := slices.IndexFunc(candidates, has)
	if n < 0 || has(candidates[len(candidates)-1]) {
		return nil
	}
	text := c.name + "() does not merge nested values: a later %s replaces the whole of an earlier one, which had %s"
	return provenance.Join(
		candidates[n].Explain(q.Whole().At(path)).As(provenance.Overridden),
		s.note(code.AttributeDropped, text, cty.StringVal(key.Name()), cty.StringVal(q.Key.Name())),
	)
}

// explainKey explains why the result of merge or zipmap has a key, or lacks it.
func (c *call) explainKey(s *Step, q provenance.Query) *provenance.Graph {
	args, candidates := c.operands(s), c.moves(s)[q.Key]
	later := args
	var graphs []*provenance.Graph
	if len(candidates) > 0 {
		position := candidates[len(candidates)-1].position
		if c.name == "zipmap" {
			key, _ := args[0].child(value.Index(position))
			return provenance.Join(key.Explain(q.Whole()), c.explainArrangement(s, q).As(provenance.OtherKey))
		}
		graphs, later = append(graphs, args[position].Explain(q)), args[position+1:]
	}
	// Querying each of many arguments for each key would take quadratic time.
	const few = 8
	if c.name == "zipmap" || len(args) > few || c.syntax.ExpandFinal {
		graphs = append(graphs, s.memoize(keysOf, q, func() *provenance.Graph { return c.explainOrder(s, q.Outline()).As(provenance.OtherKey) }))
	}
	if c.name == "merge" && len(args) <= few {
		absent := q
		absent.Incidental = q.Incidental || len(candidates) > 0
		for _, arg := range later {
			graphs = append(graphs, arg.Explain(absent))
		}
	}
	return provenance.Join(graphs...)
}

// explainArrangement explains, as a choice, what determines the position of each element.
func (c *call) explainArrangement(s *Step, q provenance.Query) *provenance.Graph {
	return s.memoize(orderOf, q, func() *provenance.Graph {
		if c.name == "zipmap" {
			// The keys are a part of the value, and each is named with its element.
			return c.explainOrder(s, q.Outline()).As(provenance.OtherKey)
		}
		return c.explainOrder(s, q.Outline()).As(provenance.Choice)
	})
}

// explainOrder explains the shape of the result by those of the arguments.
func (c *call) explainOrder(s *Step, q provenance.Query) *provenance.Graph {
	args := c.operands(s)
	var graphs []*provenance.Graph
	if c.syntax.ExpandFinal {
		graphs = append(graphs, s.lastChild().Explain(q))
	}
	if c.name == "flatten" {
		_, args = flattenOperand(args[0], nil, nil)
	}
	for i, arg := range args {
		if c.name == "zipmap" && i == 0 {
			graphs = append(graphs, arg.Explain(q.Whole()))
		} else {
			graphs = append(graphs, arg.Explain(q))
		}
	}
	return provenance.Join(graphs...)
}
