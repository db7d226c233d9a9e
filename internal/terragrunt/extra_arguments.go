package terragrunt

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/inputs"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// readExtraArguments finds the variables and variable files in the extra_arguments blocks that apply to a plan.
func (u *Unit) readExtraArguments() {
	for _, b := range u.mergeIncludes().extra {
		commands := u.evaluateArgument(b, "commands")
		if !slices.Contains(commands.asStrings(), command) {
			if !commands.value.IsWhollyKnown() {
				u.directory.missingVariables[everyVariable] = input{commands, b.at}
			}
			continue
		}
		u.readFlags(b)
		u.readVariableFiles(b, "required_var_files")
		u.readVariableFiles(b, "optional_var_files")
		u.readEnvironment(b)
	}
}

// evaluateList returns the elements of an argument, or the argument itself if its length is unknown, and the argument's range.
func (u *Unit) evaluateList(b *block, name string) ([]result, hcl.Range) {
	r := u.withholdSecrets(u.evaluateArgument(b, name))
	switch {
	case r.value.IsNull():
		return nil, b.at
	case !r.value.IsKnown():
		return []result{r}, b.arguments[name].at
	}
	return r.listElements(), b.arguments[name].at
}

// findKnownPrefix returns element, which is element i of list, or if it is unknown the literal text before its first interpolation.
func findKnownPrefix(list *node, i int, element result) string {
	if text, ok := element.asString(); ok {
		return text
	}
	if tuple, ok := list.expr.(*hclsyntax.TupleConsExpr); ok && i < len(tuple.Exprs) {
		if template, ok := tuple.Exprs[i].(*hclsyntax.TemplateExpr); ok {
			if literal, ok := template.Parts[0].(*hclsyntax.LiteralValueExpr); ok {
				return newConstant(literal.Val).asStringOr("")
			}
		}
	}
	return ""
}

func (u *Unit) readFlags(b *block) {
	words, at := u.evaluateList(b, "arguments")
	for i := 0; i < len(words); i++ {
		word := words[i]
		flag, operand, hasOperand := strings.Cut(strings.TrimLeft(findKnownPrefix(b.arguments["arguments"], i, word), "-"), "=")
		if flag != "var" && flag != "var-file" {
			u.Flags = append(u.Flags, word.asStringOr("-"+flag+"="))
			if !word.value.IsKnown() && !hasOperand {
				u.directory.missingVariables[everyVariable] = input{word, at}
			}
			continue
		}
		if !hasOperand && i+1 < len(words) {
			i++
			word, operand = words[i], findKnownPrefix(b.arguments["arguments"], i, words[i])
		}
		name, _, isNamed := strings.Cut(operand, "=")
		switch {
		case word.value.IsKnown() && flag == "var":
			u.Vars = append(u.Vars, inputs.Argument{Assignment: operand, Range: &at, From: formatPosition(at)})
		case word.value.IsKnown():
			u.addVariableFile(operand, at, true)
		case flag == "var" && isNamed:
			u.directory.missingVariables[name] = input{word, at}
		default:
			u.directory.missingVariables[everyVariable] = input{word, at}
		}
	}
}

func formatPosition(at hcl.Range) string { return fmt.Sprintf("%s:%d", at.Filename, at.Start.Line) }

func (u *Unit) readVariableFiles(b *block, argument string) {
	paths, at := u.evaluateList(b, argument)
	for _, r := range paths {
		if path, ok := r.asString(); ok {
			u.addVariableFile(path, at, argument == "required_var_files")
		} else {
			u.directory.missingVariables[everyVariable] = input{r, at}
		}
	}
}

// addVariableFile resolves a relative path as Terraform does, against the working directory.
func (u *Unit) addVariableFile(path string, at hcl.Range, isRequired bool) {
	whole := resolvePath(u.directory.dir, path)
	switch {
	case !isRequired && !vfs.Exists(u.configuration.Files, resolvePath(u.dir, path)):
		// Terragrunt looks for an optional file from its own directory.
	case vfs.Exists(u.directory.files, whole):
		u.Vars = append(u.Vars, inputs.Argument{File: whole, Range: &at, From: formatPosition(at)})
	case u.writingHook != "":
		name := u.directory.formatFileName(path)
		reason := fmt.Sprintf("%s does not exist, and %s may write it", name, u.writingHook)
		u.report(code.Warning(code.FailedToReadVariablesFile, &at, reason+". The variables that it may set are missing."))
		u.directory.missingVariables[everyVariable] = input{newMissing(provenance.Source{Code: code.InputMissing, Address: name, Range: &at, Reason: reason}), at}
	default:
		u.report(newErrors(code.FailedToReadVariablesFile, &at, "%s does not exist.", u.directory.formatFileName(path))...)
		u.directory.missingVariables[everyVariable] = input{newFailure(at), at}
	}
}

func (u *Unit) readEnvironment(b *block) {
	variables := u.evaluateArgument(b, "env_vars")
	if !variables.value.IsKnown() {
		u.environment[everyVariable] = input{variables, b.arguments["env_vars"].at}
	}
	for key, r := range variables.listAttributes() {
		given := input{r, b.arguments["env_vars"].at}
		name, isVariable := strings.CutPrefix(key, "TF_VAR_")
		text, isKnown := r.asString()
		holdsFlags := key == "TF_CLI_ARGS" || key == "TF_CLI_ARGS_"+command
		switch {
		case r.value.IsNull():
		case isVariable:
			u.environment[name] = given
		case holdsFlags && (!isKnown || u.isSecret(r)):
			u.directory.missingVariables[everyVariable] = input{u.withholdSecrets(r), given.at}
		case isKnown && (holdsFlags || key == "TF_WORKSPACE" || key == "TF_DATA_DIR"):
			u.Environ = append(u.Environ, key+"="+text)
		}
	}
}
