package service

import (
	"sync/atomic"
	"testing"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/plan"
)

func TestApplyCheckGate(t *testing.T) {
	undetermined := []plan.Undetermined{{}}
	for index, test := range []struct {
		failOn       *diag.Severity
		severity     diag.Severity
		undetermined []plan.Undetermined
		expected     Outcome
	}{
		{nil, diag.Error, nil, Failed},
		{nil, diag.Warning, undetermined, Passed},
		{new(diag.Error), diag.Warning, nil, Passed},
		{new(diag.Error), diag.Warning, undetermined, Undetermined},
		{new(diag.Warning), diag.Warning, undetermined, Failed},
		{new(diag.Warning), diag.Note, nil, Passed},
	} {
		if actual := ApplyCheckGate(test.failOn, []diag.Diagnostic{{Severity: test.severity}}, test.undetermined); actual != test.expected {
			t.Errorf("case %d: the outcome is %d, expected %d", index, actual, test.expected)
		}
	}
}

func TestCheckRootsRejectsAVariableThatNoRootDeclares(t *testing.T) {
	directory := fixture.Extract(t, "-- a/main.tf --\nvariable \"size\" {}\n-- b/main.tf --\nlocals { a = [][0] }")
	for assignment, isDeclared := range map[string]bool{"size=1": true, "other=1": false} {
		options := LoadOptions{Vars: []VariableArgument{{Assignment: assignment}}, Environ: []string{}}
		roots := requireNoError(FindRootsToCheck(RootsRequest{Options: options, Directories: []string{directory + "/a", directory + "/b"}}))(t)
		var doneCount atomic.Int64
		summary, err := newService(t).CheckRoots(t.Context(), roots, CheckOptions{}, func() { doneCount.Add(1) })
		if (err == nil) != isDeclared || doneCount.Load() != 2 || diag.Count(summary.Diagnostics, diag.Error) != 1 {
			t.Errorf("--var %s: %d roots, the error %v and the diagnostics %+v", assignment, doneCount.Load(), err, summary.Diagnostics)
		}
	}
}
