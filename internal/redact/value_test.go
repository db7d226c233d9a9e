package redact_test

import (
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/value"
)

type attributes = map[string]cty.Value

func expectMarked(t *testing.T, object cty.Value, expected ...string) {
	t.Helper()
	var actual []string
	for name, attribute := range value.Children(object) {
		if attribute.ContainsMarked() {
			actual = append(actual, name.Name())
		}
	}
	if object.IsMarked() || !slices.Equal(actual, expected) {
		t.Errorf("%#v has marks in %v, expected %v", object, actual, expected)
	}
}

// makeOrigin returns the origin of an object whose attributes each have one source.
func makeOrigin(sources map[string]*provenance.Source) provenance.Origin {
	return provenance.Func(func(q provenance.Query) *provenance.Graph {
		var graphs []*provenance.Graph
		for name, source := range sources {
			if q.Aspect == provenance.Content && (len(q.Path) == 0 || q.Path[0].Name() == name) {
				graphs = append(graphs, source.Explain(q))
			}
		}
		return provenance.Join(graphs...)
	})
}

func TestMarkPairMarksTheOldValue(t *testing.T) {
	text := cty.StringVal
	before := cty.ObjectVal(attributes{"a": text("old"), "b": text("old"), "moved": cty.TupleVal([]cty.Value{text("x"), text("old")})})
	after := cty.ObjectVal(attributes{"a": redact.Mark(text("new")), "b": text("new"), "moved": cty.TupleVal([]cty.Value{redact.Mark(text("old"))})})
	before, after = redact.MarkPair(before, after)
	expectMarked(t, before, "a", "moved")
	expectMarked(t, after, "a", "moved")
	if !before.GetAttr("moved").IsMarked() {
		t.Error("a sequence of another length is not marked whole")
	}
}

func TestMarkCopiesMarksOnlyComputedAttributes(t *testing.T) {
	secret := cty.StringVal("hunter")
	object := cty.ObjectVal(attributes{"input": redact.Mark(secret), "name": secret, "output": secret, "parts": cty.ListVal([]cty.Value{secret})})
	isComputed := func(name string) bool { return name == "output" || name == "parts" }
	expectMarked(t, redact.MarkCopies(object, isComputed), "input", "output", "parts")
	empty := cty.StringVal("")
	object = cty.ObjectVal(attributes{"input": redact.Mark(secret), "key": redact.Mark(empty), "output": empty})
	expectMarked(t, redact.MarkCopies(object, isComputed), "input", "key")
}

func TestTruncatePathStopsAtAMark(t *testing.T) {
	object := cty.ObjectVal(attributes{"a": cty.MapVal(attributes{"key": cty.True})})
	path := value.Path{value.Name("a"), value.Name("key")}
	if actual := redact.TruncatePath(redact.MarkAt(object, path[:1]), path); !slices.Equal(actual, path[:1]) {
		t.Errorf("the path is %s, expected .a", actual)
	}
}

func TestMarkOthersKeepsOnlyLiterals(t *testing.T) {
	arguments := cty.ObjectVal(attributes{"name": cty.StringVal("app"), "port": cty.NumberIntVal(80), "token": cty.StringVal("hunter")})
	literals := redact.Set{}
	literals.AddLiterals(arguments, makeOrigin(map[string]*provenance.Source{
		"name": {SourceKind: provenance.Literal}, "port": {SourceKind: provenance.Default}, "token": {SourceKind: provenance.Environment},
	}))
	expectMarked(t, literals.MarkOthers(arguments), "token")
	stored := literals.MarkOthers(cty.ObjectVal(attributes{
		"enabled": cty.True, "keyed": cty.MapVal(attributes{"hunter": cty.StringVal("old")}), "name": cty.StringVal("old"), "port": cty.StringVal("80"),
	}))
	expectMarked(t, stored, "keyed", "name")
	if !stored.GetAttr("keyed").IsMarked() {
		t.Error("the keys of a map of secrets are not marked")
	}
}

func TestSourcesMarkByProvenanceAndNotByContent(t *testing.T) {
	makeLiteral := func(start int) *provenance.Source {
		return &provenance.Source{SourceKind: provenance.Literal, Range: &hcl.Range{Filename: "a", Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: start + 5}}}
	}
	makeVariable := func(name string) *provenance.Source {
		return &provenance.Source{SourceKind: provenance.Environment, Address: name}
	}
	secrets := redact.FindSources(makeOrigin(map[string]*provenance.Source{"a": makeLiteral(0), "b": makeVariable("$A")}))
	same := cty.StringVal("equal")
	origin := makeOrigin(map[string]*provenance.Source{"a": makeLiteral(0), "b": makeLiteral(10), "c": makeVariable("$A"), "d": makeVariable("$B")})
	expectMarked(t, secrets.Mark(cty.ObjectVal(attributes{"a": same, "b": same, "c": same, "d": same}), origin), "a", "c")
}
