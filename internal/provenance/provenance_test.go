package provenance

import (
	"fmt"
	"slices"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/value"
)

func newLeaf(address string, b assumption.Set) *Graph {
	return (&Source{SourceKind: State, Address: address, Assumptions: b}).Explain(Query{Goal: Values})
}

func formatLeaves(t *Graph) []string {
	var leaves []string
	causes, notes := t.Leaves()
	for _, c := range causes {
		leaves = append(leaves, c.Role.String()+" "+c.Name())
	}
	for _, r := range notes {
		leaves = append(leaves, string(r.Code))
	}
	return leaves
}

func TestRolesCompose(t *testing.T) {
	inner := Join(newLeaf("v", 0), newLeaf("c", 0).As(Choice), newLeaf("l", 0).As(Overridden))
	for role, expected := range map[Role][]string{
		Supplied:   {"value v", "choice c", "lost l"},
		Choice:     {"choice v", "choice c", "lost l"},
		Overridden: {"lost v", "lost l"},
		OtherKey:   {"rival v", "choice c"},
	} {
		if got := formatLeaves(inner.As(role)); !slices.Equal(got, expected) {
			t.Errorf("as %s: got %v, expected %v", role, got, expected)
		}
	}
}

func TestAssumptionsOmitOnlyOverriddenSources(t *testing.T) {
	graph := Join(newLeaf("a", assumption.NoMetadata).As(Overridden), newLeaf("b", assumption.StoredResult).As(Choice),
		newLeaf("c", assumption.OtherRelease).As(OtherKey))
	if got := graph.Through(Step{}).Assumptions(); got != assumption.StoredResult|assumption.OtherRelease {
		t.Errorf("got %v", got.Descriptions())
	}
	if got := (*Graph)(nil).Assuming(assumption.NoSchema).Assumptions(); got != assumption.NoSchema {
		t.Errorf("an empty graph dropped its assumption: %v", got.Descriptions())
	}
}

func TestSharedSubgraphsAreListedOnce(t *testing.T) {
	// Expanded to a tree, this graph has 2^100 paths.
	graph := newLeaf("a", 0)
	for n := range 100 {
		graph = Join(graph.Through(Step{Label: fmt.Sprint("left", n)}), graph.Through(Step{Label: fmt.Sprint("right", n)}))
	}
	causes := graph.Causes()
	if len(causes) != 1 || len(causes[0].Steps()) != 100 || causes[0].Steps()[0].Label != "left99" {
		t.Errorf("got %d causes: %v", len(causes), causes[0].Steps())
	}
}

func TestSourceIsRedactedIfAnyPathToItIs(t *testing.T) {
	source := newLeaf("a", 0)
	if causes := Join(source, source.Redact()).Causes(); len(causes) != 1 || !causes[0].IsRedacted {
		t.Errorf("got %+v", causes)
	}
}

func TestSourcesExplainOnlyTheirGoals(t *testing.T) {
	for _, test := range []struct {
		source   Source
		expected []Goal
	}{
		{Source{SourceKind: Literal}, []Goal{Values}},
		{Source{UnknownKind: Apply}, []Goal{Unknowns, Values}},
		{Source{Mark: value.Sensitive}, []Goal{Secrets, Values}},
	} {
		for _, goal := range []Goal{Unknowns, Secrets, Values} {
			if isExplained := test.source.Explain(Query{Goal: goal}) != nil; isExplained != slices.Contains(test.expected, goal) {
				t.Errorf("%+v explains goal %d: %v", test.source, goal, isExplained)
			}
		}
	}
}

func TestStatus(t *testing.T) {
	of := func(kind UnknownKind) *Graph { return (&Source{UnknownKind: kind}).Explain(Query{}) }
	for expected, graph := range map[Status]*Graph{
		KnownToTerraform: of(Missing), Undetermined: Join(of(Missing), of(Apply)), UnknownToTerraform: Join(of(Injected), of(Apply)),
	} {
		if got := graph.Status(); got != expected {
			t.Errorf("kinds %b: got %d, expected %d", graph.Kinds(), got, expected)
		}
	}
}

func TestConversions(t *testing.T) {
	text, list, object := cty.StringVal, cty.TupleVal, cty.ObjectVal
	words := list([]cty.Value{text("b"), text("a"), text("b")})
	settings := cty.Object(map[string]cty.Type{"enabled": cty.Bool})
	for name, test := range map[string]struct {
		before   cty.Value
		to       cty.Type
		path     value.Path
		expected []string
	}{
		"a member":       {words, cty.Set(cty.String), value.Path{Member(text("b"))}, []string{"value x[0]", "value x[2]"}},
		"a whole set":    {words, cty.Set(cty.String), nil, []string{"value x[0]", "value x[1]", "value x[2]", "choice x", "order-lost"}},
		"a bool as text": {list([]cty.Value{cty.True}), cty.List(cty.String), value.Path{value.Index(0)}, []string{"value x[0]", "value-converted"}},
		"a misspelling": {
			object(map[string]cty.Value{"enable": cty.True}), settings, value.Path{value.Name("enabled")},
			[]string{"value ", "choice x", "lost x.enable", "lost x", "attribute-dropped"},
		},
	} {
		c := &Conversion{Before: test.before, Type: test.to, Origin: (&Source{SourceKind: State, Address: "x"}).PerPart(test.before)}
		if got := formatLeaves(c.Explain(Query{Goal: Values, Path: test.path})); !slices.Equal(got, test.expected) {
			t.Errorf("%s: got %q, expected %q", name, got, test.expected)
		}
	}
}

func TestIsLikelyTypo(t *testing.T) {
	for pair, expected := range map[[2]string]bool{
		{"retension_days", "retention_days"}: true, {"logs_enable", "enable_logs"}: true, {"teir", "tier"}: true, {"instanceType", "instance_type"}: true,
		{"ipv4_cidr", "ipv6_cidr"}: false, {"min", "max"}: false, {"id", "ip"}: false, {"min_size", "max_size"}: false,
	} {
		if got := isLikelyTypo(pair[0], pair[1]); got != expected {
			t.Errorf("%v: got %v", pair, got)
		}
	}
}
