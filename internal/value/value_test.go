package value

import (
	"fmt"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func sample() cty.Value {
	unknown := cty.UnknownVal(cty.String)
	return cty.ObjectVal(map[string]cty.Value{
		"ids":    cty.ListVal([]cty.Value{cty.StringVal("a"), unknown}),
		"set":    cty.SetVal([]cty.Value{cty.StringVal("a"), unknown}),
		"my key": cty.MapVal(map[string]cty.Value{"0": unknown.Mark(Sensitive)}),
		"known":  cty.SetVal([]cty.Value{cty.StringVal("b"), cty.StringVal("a")}),
	})
}

func TestUnknownPathsIncludeSetsWithUnknownMembers(t *testing.T) {
	if got, expected := fmt.Sprint(FindUnknownPaths(sample(), Path{Name("v")})), `[.v.ids[1] .v["my key"]["0"] .v.set]`; got != expected {
		t.Errorf("got %s, expected %s", got, expected)
	}
}

func TestFollowConvertsKeysAndStopsWhereItMust(t *testing.T) {
	for expected, path := range map[string]Path{
		".ids[0]":         {Name("ids"), Name("0")},
		`["my key"]["0"]`: {Name("my key"), Index(0), Name("beyond")},
		".ids":            {Name("ids"), Index(2)},
		".known":          {Name("known"), Index(0)},
		"":                {Name("absent")},
	} {
		if walked, _ := path.Follow(sample()); walked.String() != expected {
			t.Errorf("%s leads to %s, expected %s", path, walked, expected)
		}
	}
}

func TestDifferentPathsHaveDifferentIDsAndShareNothing(t *testing.T) {
	base := append(make(Path, 0, 4), Name("a"))
	seen := map[string]bool{}
	for _, path := range []Path{base, base.With(Name("1")), base.With(Index(1)), base.With(Index(1), Index(1)), base.With(Index(11)), {Name("a1,")}} {
		if seen[path.ID()] {
			t.Errorf("the ID of %s is taken", path)
		}
		seen[path.ID()] = true
	}
}

func TestChildrenOfASetComeInOrder(t *testing.T) {
	got := ""
	for key, child := range Children(sample().GetAttr("known").Mark(Sensitive)) {
		got += key.Name() + child.AsString()
	}
	if got != "0a1b" {
		t.Errorf("got %s", got)
	}
}

func TestReshapingKeepsTheKindOfCollectionWhereItCan(t *testing.T) {
	a, one := cty.StringVal("a"), cty.NumberIntVal(1)
	tags := cty.MapVal(map[string]cty.Value{"k": a}).Mark(Sensitive)
	for n, c := range []struct{ got, expected cty.Value }{
		{SequenceLike(cty.Set(cty.String), []cty.Value{a, a}), cty.SetVal([]cty.Value{a})},
		{SequenceLike(cty.List(cty.String), nil), cty.ListValEmpty(cty.String)},
		{SequenceLike(cty.List(cty.String), []cty.Value{a, one}), cty.TupleVal([]cty.Value{a, one})},
		{WithEntry(tags, "k", cty.NilVal), cty.MapValEmpty(cty.String).Mark(Sensitive)},
		{WithEntry(tags, "n", one), cty.ObjectVal(map[string]cty.Value{"k": a, "n": one}).Mark(Sensitive)},
		{CopyMarks(cty.TupleVal([]cty.Value{a, a}), cty.TupleVal([]cty.Value{one.Mark(Ephemeral)})), cty.TupleVal([]cty.Value{a.Mark(Ephemeral), a})},
	} {
		if !c.got.RawEquals(c.expected) {
			t.Errorf("case %d: got %#v, expected %#v", n, c.got, c.expected)
		}
	}
}
