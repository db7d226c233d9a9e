package eval

import (
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/provenance"
)

func TestReplaceTriggeredBy(t *testing.T) {
	for _, test := range []struct {
		name, input, lifecycle string
		expected               Action
	}{
		{"trigger source unchanged", "old", "replace_triggered_by = [terraform_data.source]", NoOp},
		{"trigger source updated", "new", "replace_triggered_by = [terraform_data.source]", Replace},
		{"trigger attribute changed", "new", "replace_triggered_by = [terraform_data.source.input]", Replace},
		{"trigger attribute unchanged", "new", "replace_triggered_by = [terraform_data.source.id]", NoOp},
	} {
		t.Run(test.name, func(t *testing.T) {
			e := createEvaluator(t, formatData("source", `input = "`+test.input+`"`)+formatData("target", `input = "a"`, formatBlock("lifecycle", test.lifecycle))+
				formatState(formatStoredData("source", "old"), formatStoredData("target", "a")), Config{})
			sourceAction := map[string]string{"old": "no-op", "new": "update"}[test.input]
			checkActions(t, e, evalmode.Next, "terraform_data.source "+sourceAction, "terraform_data.target "+string(test.expected))
			expectedNote := map[Action]code.Code{Replace: code.ChangeReplaces, NoOp: code.EntryMatchesNothing}[test.expected]
			if test.input == "new" {
				checkNote(t, e, "terraform_data.target.id", expectedNote)
			}
		})
	}
}

// checkNote checks that the provenance of expr in mode next has a note with the expected code.
func checkNote(t *testing.T, e *Evaluator, expr string, expected code.Code) {
	t.Helper()
	notes := evaluateText(t, e, evalmode.Next, expr).Provenance().Notes
	if !slices.ContainsFunc(notes, func(note provenance.ReachedNote) bool { return note.Code == expected }) {
		t.Errorf("the notes of %s = %+v, expected %s", expr, notes, expected)
	}
}

func TestIgnoreChangesKeepsStoredValue(t *testing.T) {
	text := formatData("r", `input = "new"`, formatBlock("lifecycle", "ignore_changes = [input]")) + formatState(formatStoredData("r", "old"))
	e := createEvaluator(t, text, Config{})
	checkQueries(t, e, evalmode.Next, []queryCase{{"terraform_data.r.input", `"old"`}})
	checkNote(t, e, "terraform_data.r.input", code.ChangeIgnored)
}

func TestRequestedReplacement(t *testing.T) {
	text := formatData("r", "count = 2", `input = "a"`) + formatState(formatStoredData("r", "a", "0", "1"))
	e := createEvaluator(t, text, Config{Replace: []addr.Instance{parseInstance(t, "terraform_data.r[1]")}})
	checkActions(t, e, evalmode.Next, "terraform_data.r[0] no-op", "terraform_data.r[1] replace")
}

func TestLifecycleDiagnostics(t *testing.T) {
	prevent, stored := formatBlock("lifecycle", "prevent_destroy = true"), formatState(formatStoredData("r", "a", "0"))
	checkModules(t, evalmode.Next, []moduleCase{
		{"protected and updated", formatData("r", "count = 1", prevent) + stored, ""},
		{"protected and replaced", formatData("r", "count = 1", "triggers_replace = 1", prevent) + stored, code.InstanceCannotBeDestroyed},
		{"protected and orphaned", formatData("r", "count = 0", prevent) + stored, code.InstanceCannotBeDestroyed},
		{
			"trigger without an instance",
			formatData("source", "count = 0") + formatData("r", formatBlock("lifecycle", "replace_triggered_by = [terraform_data.source[0]]")),
			code.NoChangeFound,
		},
	})
}
