package eval

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value"
)

// findPart returns the part of v at path with the marks of the enclosing values, or cty.NilVal.
func findPart(v cty.Value, path value.Path) cty.Value {
	for _, key := range path {
		if v == cty.NilVal {
			break
		}
		_, child, ok := value.Child(v, key)
		if !ok {
			return cty.NilVal
		}
		v = child.WithSameMarks(v)
	}
	return v
}

// findIgnoredEntry returns an entry of ignore_changes that has kept a value at, below or above path.
func (i *ResourceInstance) findIgnoredEntry(path value.Path) (plan.Ignored, bool) {
	if i.change == nil || i.change.Action.Replaces() {
		return plan.Ignored{}, false
	}
	for _, entry := range i.change.Ignored {
		covered := entry.Path
		if last := len(covered) - 1; last > 0 && !value.RawEqualsUnmarked(findPart(i.arguments.Object(), covered), entry.Configured) {
			// If the last key is applied to something other than a map, the entry covers that whole value.
			covered = covered[:last]
		}
		if shared := min(len(covered), len(path)); !entry.MatchesNothing() && slices.Equal(covered[:shared], path[:shared]) {
			return entry, true
		}
	}
	return plan.Ignored{}, false
}

// explainPlanned explains a part of the instance, in which ignore_changes may have replaced the argument with the stored value.
func (o instanceOrigin) explainPlanned(q provenance.Query) *provenance.Graph {
	i := o.instance
	path := q.Path
	if q.Aspect == provenance.OneKey {
		path = path.With(q.Key)
	}
	entry, ok := i.findIgnoredEntry(path)
	if !ok {
		return provenance.From(o.inner, q)
	}
	configured, kept := findPart(i.arguments.Object(), path), findPart(o.value, path)
	switch {
	case value.RawEqualsUnmarked(configured, kept):
		return provenance.From(o.inner, q)
	case configured == cty.NilVal || kept == cty.NilVal || !isAddressable(configured) || !isAddressable(kept):
	case q.Aspect != provenance.Content:
		return provenance.Join(provenance.From(o.inner, q), i.newIgnoredSource(path, kept).Explain(q))
	default:
		var explanations []*provenance.Graph
		for key := range value.Children(kept) {
			explanations = append(explanations, o.explainPlanned(q.At(path.With(key))))
		}
		for key := range value.Children(configured) {
			if findPart(kept, value.Path{key}) == cty.NilVal {
				explanations = append(explanations, o.explainPlanned(q.At(path.With(key))))
			}
		}
		return provenance.Join(explanations...)
	}
	note := provenance.Note{Code: code.ChangeIgnored, Range: *cmp.Or(entry.Range, &i.resource.decl.Header)}
	note.Text, note.Values = describeChange(path, kept, configured, "ignore_changes keeps %[1]s at %[2]s, although the configuration has %[3]s")
	return provenance.Join(i.newIgnoredSource(path, kept).Explain(q), note.Graph(), i.explainBody(i.arguments, nil, q.Whole().At(path)).As(provenance.Overridden))
}

func isAddressable(v cty.Value) bool {
	return value.HasChildren(v) && !v.Type().IsSetType() && !v.IsMarked()
}

func (i *ResourceInstance) newIgnoredSource(path value.Path, kept cty.Value) *provenance.Source {
	return (&provenance.Source{SourceKind: provenance.State, Address: i.Address(), Range: &i.resource.decl.Header, Value: kept}).Under(path)
}

// describeChange returns the text and values of a note. format takes the path, the old value and the new value.
func describeChange(path value.Path, before, after cty.Value, format string) (string, []cty.Value) {
	var values []cty.Value
	formatOperand := func(v cty.Value) string {
		switch {
		case v == cty.NilVal:
			return "nothing"
		case !v.IsWhollyKnown():
			return "a value that is not known yet"
		}
		values = append(values, v)
		return "%s"
	}
	name := provenance.EscapeVerbs(strings.TrimPrefix(path.String(), "."))
	text := fmt.Sprintf(format, name, formatOperand(before), formatOperand(after))
	return text, values
}

// findFirstChange extends path to the first part that changes and is not ignored. It does not descend into marked values.
func findFirstChange(change *plan.Change, path value.Path) value.Path {
	old, now := findPart(change.Before, path), findPart(change.After, path)
	if old == cty.NilVal || now == cty.NilVal || !isAddressable(old) || !isAddressable(now) {
		return path
	}
	for _, side := range []cty.Value{now, old} {
		for key := range value.Children(side) {
			inner := path.With(key)
			ignored := slices.ContainsFunc(change.Ignored, func(e plan.Ignored) bool { return !e.MatchesNothing() && slices.Equal(e.Path, inner) })
			if !ignored && !value.RawEqualsUnmarked(findPart(change.Before, inner), findPart(change.After, inner)) {
				return findFirstChange(change, inner)
			}
		}
	}
	return path
}

// explainAction explains why a part of the instance is computed or unknown again, or why it is unchanged although the source of a trigger changes.
func (o instanceOrigin) explainAction(q provenance.Query) *provenance.Graph {
	i := o.instance
	if i.change == nil || q.Incidental {
		return nil
	}
	_, part := q.Path.Follow(o.value)
	switch {
	case i.change.Gone != "" && !part.IsWhollyKnown():
		text := provenance.EscapeVerbs(i.Address() + " is created anew, as " + i.change.Gone)
		return provenance.Note{Code: code.ChangeReplaces, Range: i.resource.decl.Header, Text: text}.Graph()
	case i.change.Before == cty.NilVal && len(q.Path) > 0 && !part.IsKnown() && !i.arguments.IsSet(q.Path[0].Name()):
		return i.providerResult.explainUnset(q)
	case i.change.Before == cty.NilVal:
		return nil
	case !i.change.Action.Replaces() && len(q.Path) > 0 && !i.arguments.IsSet(q.Path[0].Name()) && part.IsWhollyKnown():
		return i.explainInactiveTriggers()
	case !i.change.Action.Replaces() || part.IsWhollyKnown():
		return nil
	case i.replacementCauses == nil:
		i.replacementCauses = i.explainReplacement(q.Whole())
	}
	return i.replacementCauses
}

func (i *ResourceInstance) explainReplacement(q provenance.Query) *provenance.Graph {
	if i.trigger != nil {
		source := i.trigger.Instance
		var explanations []*provenance.Graph
		for name, after := range value.Children(source.change.After) {
			before := cmp.Or(findPart(source.change.Before, value.Path{name}), cty.DynamicVal)
			if slices.Contains(source.change.Changed, name.Name()) || source.arguments.IsSet(name.Name()) && before.ContainsMarked() != after.ContainsMarked() {
				explanations = append(explanations, source.explainChange(value.Path{name}, q, "which replaces "+i.Address()))
			}
		}
		return provenance.Join(explanations...)
	}
	var explanations []*provenance.Graph
	for _, path := range i.change.Forcing {
		explanations = append(explanations, i.explainChange(path, q, "which forces a replacement"))
		for _, entry := range i.change.Ignored {
			if entry.MatchesNothing() && entry.Range != nil && len(entry.Path) > 0 && entry.Path[0] == path[0] {
				const text = "this entry of ignore_changes matches nothing: a dot leads only into an object, and brackets only into a map or list"
				explanations = append(explanations, provenance.Note{Code: code.EntryMatchesNothing, Range: *entry.Range, Text: text}.Graph())
			}
		}
	}
	return provenance.Join(explanations...)
}

func (i *ResourceInstance) explainChange(path value.Path, q provenance.Query, consequence string) *provenance.Graph {
	change := i.change
	path = findFirstChange(change, path)
	before, after := findPart(i.resource.MarkSensitive(change.Before), path), findPart(i.resource.MarkSensitive(change.After), path)
	if before != cty.NilVal && after != cty.NilVal {
		before = before.WithSameMarks(after)
	}
	note := provenance.Note{Code: code.ChangeReplaces, Range: i.arguments.RangeOf(path, i.resource.decl.Header)}
	note.Text, note.Values = describeChange(path, before, after, "%[1]s changes from %[2]s to %[3]s, ")
	if value.RawEqualsUnmarked(before, after) {
		note.Text, note.Values = provenance.EscapeVerbs(path[0].Name())+" changes only in being sensitive, ", nil
	}
	note.Text += provenance.EscapeVerbs(consequence)
	explanation := i.explainBody(i.arguments, nil, q.At(path))
	if after != cty.NilVal && after.ContainsMarked() {
		explanation = explanation.Redact()
	}
	return provenance.Join(note.Graph(), explanation.As(provenance.Choice))
}

// explainInactiveTriggers returns a note for each entry of replace_triggered_by that does not fire although its target changes.
func (i *ResourceInstance) explainInactiveTriggers() *provenance.Graph {
	s := i.Scope()
	var explanations []*provenance.Graph
	for _, entry := range i.resource.decl.ReplaceTriggeredBy {
		ref, err := addr.RefOf(s.evaluateTraversal(entry, &metadata{}))
		if err != nil || ref.Kind != addr.ResourceRef || s.module.tree.Resources[ref.Resource] == nil {
			continue
		}
		if reason := describeInactiveTrigger(s.module.Resource(ref.Resource), ref.Rest); reason != "" {
			note := provenance.Note{Code: code.EntryMatchesNothing, Range: entry.Range(), Text: "this does not trigger a replacement: " + reason}
			explanations = append(explanations, note.Graph())
		}
	}
	return provenance.Join(explanations...)
}

func describeInactiveTrigger(r *Resource, rest hcl.Traversal) string {
	key, afterKey, exists := r.Expansion().Pick(rest)
	if !exists {
		if r.findOrphan() != nil {
			return "destroying an object is no change to it"
		}
		return ""
	}
	switch change := r.Instance(key).change; {
	case change == nil || change.Action == plan.NoOp:
		return ""
	case change.Action == plan.Create:
		return "the object is created, which is no change to it"
	case !change.Has(afterKey):
		return "the path finds nothing; a dot leads only into an object, and brackets only into a map or list"
	default:
		return "the object changes, but not in this part"
	}
}
