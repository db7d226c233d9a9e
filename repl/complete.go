package repl

import (
	"context"
	"strings"
	"time"

	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/service"
)

// completionTimeout bounds an evaluation for completion, during which the editor cannot be interrupted.
const completionTimeout = 2 * time.Second

// completeLine returns the candidates that could replace line[start:cursor].
func (c *Console) completeLine(line string, cursor int) (start int, candidates []string) {
	ctx, cancel := context.WithTimeout(context.Background(), completionTimeout)
	defer cancel()
	var completion service.Completion
	if _, err := c.runSupervised(ctx, "", func(e *execution) { completion = e.completeEntry(line[:cursor]) }); err != nil {
		return cursor, nil
	}
	return cursor - len(completion.Prefix), completion.Candidates
}

func (e *execution) completeEntry(text string) service.Completion {
	commandText, isCommand := strings.CutPrefix(strings.TrimLeft(text, " "), ":")
	if !isCommand {
		return e.view.CompleteExpression(e.EvalContext, text)
	}
	name, argument, hasArgument := strings.Cut(commandText, " ")
	if !hasArgument {
		var choices []string
		for _, name := range listCommandNames() {
			choices = append(choices, ":"+name)
		}
		return service.NewCompletion(":"+name, choices)
	}
	if command, _ := findCommand(name); command.complete != nil {
		return command.complete(e, strings.TrimLeft(argument, " "))
	}
	return e.view.CompleteExpression(e.EvalContext, argument)
}

func (e *execution) completeMode(prefix string) service.Completion {
	var names []string
	for _, mode := range evalmode.List() {
		names = append(names, mode.String())
	}
	return service.NewCompletion(prefix, names)
}

func (e *execution) completeComparison(argument string) service.Completion {
	if strings.HasPrefix(argument, "--") && !strings.Contains(argument, " ") {
		return service.NewCompletion(argument, []string{versionsFlag})
	}
	return e.view.CompleteExpression(e.EvalContext, argument)
}

func (e *execution) completeScope(path string) service.Completion {
	return e.view.CompleteScope(e.EvalContext, path)
}

func (e *execution) completeOverride(prefix string) service.Completion {
	var addresses []string
	for _, override := range e.view.ListOverrides() {
		addresses = append(addresses, override.Address)
	}
	return service.NewCompletion(prefix, addresses)
}

func (e *execution) completeUnitName(prefix string) service.Completion {
	// Outside a Terragrunt unit there are no names.
	names, _ := e.view.ListUnitNames()
	return service.NewCompletion(prefix, names)
}

func (e *execution) completeWatch(prefix string) service.Completion {
	return service.NewCompletion(prefix, e.listWatchedEntries())
}

func (e *execution) completeRelease(prefix string) service.Completion {
	return service.NewCompletion(prefix, []string{"default", "latest", "tofu-latest"})
}

func (e *execution) completeCommandName(prefix string) service.Completion {
	return service.NewCompletion(prefix, listCommandNames())
}
