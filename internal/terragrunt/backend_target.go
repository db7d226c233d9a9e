package terragrunt

import (
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/provider"
)

// AddBackendTarget adds to target what the unit's module does not show: the arguments of remote_state,
// and each generate block that was omitted, or whose backend has arguments with missing values.
func (u *Unit) AddBackendTarget(target provider.Target) {
	u.mu.Lock()
	defer u.mu.Unlock()
	c := u.configuration
	if remoteState := c.mergeIncludes().remoteState(); remoteState != nil {
		backend := c.evaluateArgument(remoteState, "backend")
		target.Add("backend", backend.value, backend.origin)
		config := c.evaluateArgument(remoteState, "config")
		if !config.value.IsKnown() {
			target.Add("config", config.value, config.origin)
		}
		for name, argument := range config.listAttributes() {
			target.Add(name, argument.value, argument.origin)
		}
	}
	for _, b := range c.mergeIncludes().generated() {
		contents, isDisabled := c.evaluateArgument(b, "contents"), c.evaluateArgument(b, "disable")
		if isDisabled.isTrue() || isDisabled.value.IsKnown() && contents.value.IsKnown() && !c.isSecret(contents) {
			continue
		}
		isWritten := u.directory.names[resolvePath(u.directory.dir, c.evaluateArgument(b, "path").asStringOr(""))] != ""
		if !isWritten || templateHasBackend(b.arguments["contents"]) {
			target.Add("generate "+b.name+".contents", contents.value, contents.origin)
			target.Add("generate "+b.name+".disable", isDisabled.value, isDisabled.origin)
		}
	}
}

// EvaluateCredentials returns the settings with which Terragrunt could select an account or a backend
// outside the module: iam_role, and the environment variables and -backend-config flags of extra_arguments.
func (u *Unit) EvaluateCredentials() provider.Target {
	u.mu.Lock()
	defer u.mu.Unlock()
	c, target := u.configuration, provider.Target{}
	role := c.force(c.mergeIncludes().arguments["iam_role"])
	target.Add("iam_role", role.value, role.origin)
	flagCount := 0
	for _, b := range c.mergeIncludes().extra {
		for name, variable := range c.evaluateArgument(b, "env_vars").listAttributes() {
			if !strings.HasPrefix(name, "TF_") || name == "TF_WORKSPACE" {
				target.Add(name, variable.value, variable.origin)
			}
		}
		isOperand := false
		for index, word := range c.evaluateArgument(b, "arguments").listElements() {
			flag := strings.TrimLeft(findKnownPrefix(b.arguments["arguments"], index, word), "-")
			if isOperand || strings.HasPrefix(flag, "backend-config=") {
				target.Add("-backend-config."+strconv.Itoa(flagCount), word.value, word.origin)
				flagCount++
			}
			isOperand = flag == "backend-config"
		}
	}
	return target
}

// templateHasBackend reports whether the literal text of the template behind contents has a backend or cloud block.
func templateHasBackend(contents *node) bool {
	if contents == nil || contents.scope == nil {
		return false
	}
	template, _ := contents.scope.findTemplate(contents.expr)
	if template == nil {
		return false
	}
	var text strings.Builder
	for _, part := range template.Parts {
		if literal, ok := part.(*hclsyntax.LiteralValueExpr); ok {
			text.WriteString(newConstant(literal.Val).asStringOr(""))
		}
	}
	_, found := scanBackendBlock(text.String())
	return found
}
