package session

import (
	"context"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/inputs"
	"github.com/hclconsole/hclconsole/internal/plan"
)

// planFlags holds the flags, other than variables, that terraform plan would get implicitly and that change the plan.
type planFlags struct {
	replace []addr.Instance
	destroy bool
	// unsupported describes each such flag that is not emulated.
	unsupported []plan.Undetermined
}

// cliFlag is one flag of terraform plan. name has no leading dash, and value is "true" for a flag that is given without one.
type cliFlag struct{ name, value string }

// parseCLIFlags yields the flags in words. A flag that needs a value may have it in the next word.
func parseCLIFlags(words []string) iter.Seq[cliFlag] {
	needsValue := []string{"var", "var-file", "replace", "target", "target-file", "exclude", "exclude-file", "state", "invoke"}
	return func(yield func(cliFlag) bool) {
		for n := 0; n < len(words); n++ {
			text, isFlag := strings.CutPrefix(words[n], "-")
			name, value, hasValue := strings.Cut(strings.TrimPrefix(text, "-"), "=")
			switch {
			case !isFlag:
				continue
			case hasValue:
			case !slices.Contains(needsValue, name):
				value = "true"
			case n+1 < len(words):
				n++
				value = words[n]
			}
			if !yield(cliFlag{name, value}) {
				return
			}
		}
	}
}

// addFlag records flag if it changes the plan. origin names where it is set. A message never quotes the value, which could be secret.
func (f *planFlags) addFlag(flag cliFlag, origin string) {
	isSet, invalidBool := strconv.ParseBool(flag.value)
	reason := "hclconsole cannot emulate it"
	switch flag.name {
	case "destroy":
		if invalidBool == nil {
			f.destroy = isSet
			return
		}
		reason = "its value is neither true nor false"
	case "replace":
		at, err := addr.ParseInstance(flag.value)
		if err == nil && !at.IsModule() && at.Resource.Mode == addr.Managed {
			f.replace = append(f.replace, at)
			return
		}
		reason = "its value is not the address of an instance of a managed resource"
	case "refresh-only":
		if invalidBool == nil && !isSet {
			return
		}
	case "target", "target-file", "exclude", "exclude-file", "state", "invoke":
	default:
		return
	}
	f.unsupported = append(f.unsupported, plan.Undetermined{
		Subject: fmt.Sprintf("the effect of -%s in %s", flag.name, origin), Reason: reason, Resolution: "remove the flag for this run",
	})
}

// applyCLIArgs is the source for the flags in TF_CLI_ARGS_plan and TF_CLI_ARGS, and for those of a Terragrunt unit's extra_arguments.
// Terraform puts the two variables on its command line in that order, before what was typed, and the last occurrence takes precedence.
func applyCLIArgs(_ context.Context, b *builder) error {
	s := b.snapshot
	var vars []inputs.Argument
	for _, name := range []string{"TF_CLI_ARGS_plan", "TF_CLI_ARGS"} {
		words, err := shellwords.Parse(b.getenv(name))
		if err != nil {
			return fmt.Errorf("%s cannot be split into arguments: look for a quote that is not closed", name)
		}
		for flag := range parseCLIFlags(words) {
			switch {
			case flag.name != "var" && flag.name != "var-file":
				s.planFlags.addFlag(flag, name)
			case flag.value == "":
				return fmt.Errorf("-%s in %s lacks its value", flag.name, name)
			case flag.name == "var":
				vars = append(vars, inputs.Argument{Assignment: flag.value, From: name, IfDeclared: b.IsOneOfMany})
			case filepath.IsAbs(flag.value):
				vars = append(vars, inputs.Argument{File: flag.value, From: name})
			default:
				// Terraform runs in the root module's directory.
				vars = append(vars, inputs.Argument{File: filepath.Join(b.Dir, flag.value), From: name})
			}
		}
		// The loader warns of what is left in the environment.
		b.Environ = slices.DeleteFunc(slices.Clone(b.Environ), func(entry string) bool { return strings.HasPrefix(entry, name+"=") })
	}
	if s.unit != nil {
		for flag := range parseCLIFlags(s.unit.Flags) {
			s.planFlags.addFlag(flag, "extra_arguments")
		}
	}
	b.Vars = append(vars, b.Vars...)
	s.Undetermined = append(s.Undetermined, s.planFlags.unsupported...)
	return nil
}

// CheckPlanFlags returns an error if terraform plan would implicitly get a flag that changes the plan and that is not emulated.
func (s *Snapshot) CheckPlanFlags() error {
	if len(s.planFlags.unsupported) == 0 {
		return nil
	}
	first := s.planFlags.unsupported[0]
	return fmt.Errorf("%s is undetermined, because %s: %s", first.Subject, first.Reason, first.Resolution)
}
