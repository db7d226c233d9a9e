package interp

import (
	"fmt"
	"iter"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/listformat"
	"github.com/hclconsole/hclconsole/internal/value"
)

// formatHint returns what hcl's message for the step's own error omits. It quotes no marked value.
func (s *Step) formatHint(diagnostic *hcl.Diagnostic) string {
	isRedacted := func(v cty.Value) bool { return v.IsMarked() && !s.node.machine.options.Reveal }
	switch form := s.node.form.(type) {
	case *access:
		if s.traversalFailure == nil || isRedacted(s.traversalFailure.value) {
			return ""
		}
		key, ok := value.KeyOfStep(s.traversalFailure.step)
		if index, isIndex := s.traversalFailure.step.(hcl.TraverseIndex); !ok || isIndex && isRedacted(index.Key) {
			key = value.Name("")
		}
		return describeAvailableKeys(s.traversalFailure.value, key.Name())
	case *call:
		if args := form.operands(s); form.name == "lookup" && len(args) == 2 && !isRedacted(args[0].value) && !isRedacted(args[1].value) {
			return describeAvailableKeys(args[0].value, value.NameOf(args[1].value).Name())
		}
	case *forLoop:
		if it, ok := s.findFailedIteration(diagnostic); ok && code.Of(diagnostic).Code == code.DuplicateObjectKey &&
			!isRedacted(s.children[0].value) && !isRedacted(it.result.value) {
			return form.describeDuplicates(s, it)
		}
	case *conditional:
		first, second := s.children[1].value, s.children[2].value
		if code.Of(diagnostic).Code == code.InconsistentConditional && (s.node.machine.options.Reveal || !first.ContainsMarked() && !second.ContainsMarked()) {
			return describeTypeConflict(first.Type(), second.Type())
		}
	}
	return ""
}

// formatDetail returns the first line of an error's detail followed by its hint, for use in a note.
func (s *Step) formatDetail(diagnostic *hcl.Diagnostic) string {
	failure := s.Failure(diagnostic)
	if failure.Template != nil {
		diagnostic, failure = failure.Template.Diagnostic, failure.Template.Failure
	}
	first, _, _ := strings.Cut(diagnostic.Detail, "\n")
	return strings.TrimSpace(first + " " + failure.Hint)
}

func describeAvailableKeys(container cty.Value, expected string) string {
	const shown = 12
	container, _ = container.Unmark()
	if ty := container.Type(); ty.IsObjectType() && !container.IsKnown() {
		attributes := map[string]cty.Value{}
		for name := range ty.AttributeTypes() {
			attributes[name] = cty.DynamicVal
		}
		container = cty.ObjectVal(attributes)
	}
	if !value.HasChildren(container) || !value.IsMapping(container.Type()) {
		return ""
	}
	var keys []string
	for key := range value.Children(container) {
		if len(keys) == shown {
			keys = append(keys, listformat.FormatOmitted(container.LengthInt()-shown))
			break
		}
		keys = append(keys, strconv.Quote(key.Name()))
	}
	hint := "Its keys are " + strings.Join(keys, ", ") + "."
	switch len(keys) {
	case 0:
		return "It has no keys."
	case 1:
		hint = "Its only key is " + keys[0] + "."
	}
	if closest := closestKey(container, expected); closest != "" {
		hint += fmt.Sprintf(" Did you mean %q?", closest)
	}
	return hint
}

func (l *forLoop) describeDuplicates(s *Step, it iteration) string {
	const shown = 4
	var labels []string
	for _, other := range l.listSameKeyIterations(s, it) {
		key, ok := value.KeyOf(other.key)
		if !ok || len(labels) == shown {
			break
		}
		labels = append(labels, iterationLabel(key))
	}
	if len(labels) < 2 {
		return ""
	}
	last := len(labels) - 1
	return fmt.Sprintf("The elements %s and %s of the collection share it.", strings.Join(labels[:last], ", "), labels[last])
}

// describeTypeConflict names the deepest path at which two types cannot be unified.
func describeTypeConflict(first, second cty.Type) string {
	var path value.Path
	for descended := true; descended; {
		descended = false
		for key, a := range childTypes(first, second) {
			if b, ok := lookupChildType(second, key); ok && !unifiable(a, b) {
				path, first, second, descended = path.With(key), a, b, true
				break
			}
		}
	}
	location := "at the top"
	if len(path) > 0 {
		location = "at " + path.String()
	}
	return fmt.Sprintf("The types differ %s: the true result has %s, and the false result %s.", location, describeType(first, second), describeType(second, first))
}

func unifiable(a, b cty.Type) bool {
	unified, _ := convert.UnifyUnsafe([]cty.Type{a, b})
	return unified != cty.NilType
}

// childTypes yields the types inside ty. A collection's element type is yielded under each key that other has, or under [0].
func childTypes(ty, other cty.Type) iter.Seq2[value.Key, cty.Type] {
	return func(yield func(value.Key, cty.Type) bool) {
		keyed := ty
		if ty.IsCollectionType() {
			keyed = other
		}
		keys := []value.Key{value.Index(0)}
		switch {
		case keyed.IsObjectType():
			keys = nil
			for _, name := range slices.Sorted(maps.Keys(keyed.AttributeTypes())) {
				keys = append(keys, value.Name(name))
			}
		case keyed.IsTupleType():
			for i := 1; i < keyed.Length(); i++ {
				keys = append(keys, value.Index(i))
			}
		}
		for _, key := range keys {
			if part, ok := lookupChildType(ty, key); ok && value.IsMapping(ty) == value.IsMapping(other) && !yield(key, part) {
				return
			}
		}
	}
}

func lookupChildType(ty cty.Type, key value.Key) (cty.Type, bool) {
	switch {
	case ty.IsCollectionType():
		return ty.ElementType(), true
	case ty.IsObjectType() && key.IsName() && ty.HasAttribute(key.Name()):
		return ty.AttributeType(key.Name()), true
	case ty.IsTupleType() && !key.IsName() && key.Position() < ty.Length():
		return ty.TupleElementType(key.Position()), true
	default:
		return cty.NilType, false
	}
}

// describeType describes ty by its differences from other.
func describeType(ty, other cty.Type) string {
	switch {
	case ty.IsObjectType() && other.IsObjectType():
		var own []string
		for _, name := range slices.Sorted(maps.Keys(ty.AttributeTypes())) {
			if !other.HasAttribute(name) {
				own = append(own, strconv.Quote(name))
			}
		}
		if len(own) > 0 {
			return "an object with " + strings.Join(own[:min(len(own), 4)], ", ")
		}
		return "an object with no attribute of its own"
	case ty.IsTupleType():
		return fmt.Sprintf("a tuple of length %d", ty.Length())
	default:
		return addArticle(ty.FriendlyName())
	}
}
