package eval

import (
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/plan"
)

func TestOrphanCauses(t *testing.T) {
	for _, test := range []struct {
		name, text string
		keys       []string
		expected   []plan.Reason
	}{
		{"block removed", "", nil, []plan.Reason{plan.NoResource}},
		{"count reduced", formatData("r", "count = 1"), []string{"0", "1"}, []plan.Reason{plan.CountIndex}},
		{"key removed", formatData("r", "for_each = { a = 1 }"), []string{`"a"`, `"b"`}, []plan.Reason{plan.EachKey}},
		{"count replaced by for_each", formatData("r", "for_each = { a = 1 }"), []string{"0"}, []plan.Reason{plan.WrongRepetition}},
		{"count added", formatData("r", "count = 1"), nil, nil},
		{"count missing", "variable \"n\" {}\n" + formatData("r", "count = var.n"), []string{"0"}, nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			e := createEvaluator(t, test.text+formatState(formatStoredData("r", "a", test.keys...)), Config{})
			var actual []plan.Reason
			for _, cause := range e.Pass(evalmode.Next).Orphans() {
				actual = append(actual, cause.Reason)
			}
			if removals := evaluateAll(e, evalmode.Next).Removals; !slices.Equal(actual, test.expected) || removals.Destroyed != len(test.expected) {
				t.Errorf("reasons = %q with %+v, expected %q", actual, removals, test.expected)
			}
		})
	}
}
