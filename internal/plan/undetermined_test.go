package plan_test

import (
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/plan"
)

func TestUndeterminedForSelectsItemsByGate(t *testing.T) {
	original := plan.New(nil, nil, []plan.Undetermined{{Subject: "new", CannotDestroy: true}, {Subject: "unedited", IsUnedited: true}})
	extended := original.WithUndetermined([]plan.Undetermined{{Subject: "backend"}})
	for gate, expected := range map[plan.Gate][]string{plan.DestroyGate: {"backend"}, plan.ChangeGate: {"backend", "new"}} {
		var subjects []string
		for _, item := range extended.UndeterminedFor(gate) {
			subjects = append(subjects, item.Subject)
		}
		if !slices.Equal(subjects, expected) {
			t.Errorf("gate %s: subjects are %q, expected %q", gate, subjects, expected)
		}
	}
	if len(original.Undetermined) != 2 {
		t.Errorf("WithUndetermined changed its receiver: %v", original.Undetermined)
	}
}
