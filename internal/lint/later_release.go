package lint

import (
	"fmt"

	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/lang/release"
)

// DescribeLaterRelease returns a sentence that names the first release in which an evaluation succeeds, or "" if it also
// fails in the newest. fails repeats the evaluation with another Evaluator.
func DescribeLaterRelease(e *eval.Evaluator, fails func(*eval.Evaluator) bool) string {
	selectedRelease := e.Config().Release
	newest := selectedRelease.Newest()
	if selectedRelease.IsDefault() || selectedRelease == newest || fails(e.As(newest)) {
		return ""
	}
	for _, behaviour := range release.Differences(selectedRelease, newest) {
		if !fails(e.As(selectedRelease.With(behaviour))) {
			return fmt.Sprintf("A later release does not fail here: %s from %s.", behaviour.Describe(), selectedRelease.Since(behaviour))
		}
	}
	return fmt.Sprintf("It fails in %s, but not in %s.", selectedRelease, newest)
}
