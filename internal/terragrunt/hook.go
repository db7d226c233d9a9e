package terragrunt

import (
	"fmt"
	"path"
	"slices"

	"github.com/hclconsole/hclconsole/internal/vfs"
)

// findWritingHook describes the first hook that may write a file before Terraform reads it, or returns "" if there is none.
func (c *configuration) findWritingHook() string {
	settings := c.mergeIncludes()
	if len(settings.beforeHooks)+len(settings.afterHooks) == 0 {
		return ""
	}
	// Errors in the hooks' own arguments are not reported. Everything else is evaluated first, so that none of its errors is dropped.
	c.evaluateAll()
	defer func(count int) { c.diags = c.diags[:count] }(len(c.diags))
	for _, group := range []struct {
		blockType string
		hooks     []*block
		commands  []string
	}{
		{"before_hook", settings.beforeHooks, append([]string{command, "apply"}, preparationCommands...)},
		{"after_hook", settings.afterHooks, preparationCommands},
	} {
		for _, b := range group.hooks {
			if c.mayRun(b, group.commands) && c.mayWriteFiles(b) {
				return fmt.Sprintf("the %s %q at %s", group.blockType, b.name, formatPosition(b.at))
			}
		}
	}
	return ""
}

// preparationCommands are those that Terragrunt runs before a plan, by the names that hooks use for them.
var preparationCommands = []string{"terragrunt-read-config", "read-config", "init-from-module", "init"}

// mayRun reports whether hook may be enabled for one of commands.
func (c *configuration) mayRun(hook *block, commands []string) bool {
	listed := c.evaluateArgument(hook, "commands")
	isListed := slices.ContainsFunc(listed.asStrings(), func(name string) bool { return slices.Contains(commands, name) })
	return (isListed || !listed.value.IsWhollyKnown()) && c.evaluateArgument(hook, "if").asStringOr("") != "false"
}

// mayWriteFiles reports false only if the program of hook is known to write no file.
func (c *configuration) mayWriteFiles(hook *block) bool {
	words := c.evaluateArgument(hook, "execute").asStrings()
	return len(words) == 0 || !slices.Contains([]string{"echo", "printf", "sleep", "tflint", "true"}, path.Base(words[0]))
}

// hookedFS is the working directory of a unit with a hook that may write files. It implements vfs.Incomplete.
type hookedFS struct {
	vfs.FS
	hook string
}

// DescribeWriter implements vfs.Incomplete.
func (f hookedFS) DescribeWriter() string { return f.hook }
