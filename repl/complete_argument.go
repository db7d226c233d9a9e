package repl

import (
	"strings"

	"github.com/hclconsole/hclconsole/internal/service"
)

func (e *execution) completeDirectory(prefix string) service.Completion {
	return service.CompleteArgumentPath(prefix, "")
}

func (e *execution) completeVariableFile(argument string) service.Completion {
	if prefix, isRemoval := strings.CutPrefix(argument, removeFlag+" "); isRemoval {
		return service.NewCompletion(prefix, e.view.ListVariableFiles())
	}
	if strings.HasPrefix(argument, "-") {
		return service.NewCompletion(argument, []string{removeFlag})
	}
	return service.CompleteArgumentPath(argument, ".tfvars")
}

func (e *execution) completeWorkspace(prefix string) service.Completion {
	return service.NewCompletion(prefix, e.view.ListWorkspaces())
}

func (e *execution) completeSensitive(prefix string) service.Completion {
	return service.NewCompletion(prefix, []string{"hide", "show"})
}
