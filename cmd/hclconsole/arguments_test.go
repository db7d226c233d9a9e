package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"
)

func TestNormalizeArguments(t *testing.T) {
	for input, expected := range map[string]string{
		"":                              "",
		"-var-file=x -var a=b dir":      "--var-file=x --var a=b dir",
		"-e -1 --e=2 -e= -h":            "--evaluate -1 --evaluate=2 --evaluate= --help",
		"-var -state -no-color":         "--var -state --no-color",
		"-recursive --notes check dir":  "check --recursive --notes dir",
		"--mode plan dir":               "--mode plan dir",
		"--mode plan plan plan":         "plan --mode plan plan",
		"dir check":                     "dir check",
		"./plan":                        "./plan",
		"check -- -var":                 "check -- -var",
		"-undefined check":              "check --undefined",
		"__complete -notes check -base": "__complete check --notes -base",
	} {
		actual := normalizeArguments(newRootCommand(&application{}), strings.Fields(input))
		if !slices.Equal(actual, strings.Fields(expected)) {
			t.Errorf("%q gives %q, expected %q", input, actual, expected)
		}
	}
}

// normalizeFlag looks a flag up before the subcommand is known.
func TestFlagsWithOneNameAgreeOnTakingAValue(t *testing.T) {
	takesValue := map[string]bool{}
	for _, cmd := range listCommands(newRootCommand(&application{})) {
		cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
			if other, found := takesValue[flag.Name]; found && other != (flag.NoOptDefVal == "") {
				t.Errorf("--%s of %s differs from that of another command", flag.Name, cmd.Name())
			}
			takesValue[flag.Name] = flag.NoOptDefVal == ""
		})
	}
}
