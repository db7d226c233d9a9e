package session

import (
	"slices"
	"strings"
	"testing"
)

func TestParseCLIFlags(t *testing.T) {
	words := []string{"-var", "a=-destroy", "--replace=a.b", "-destroy", "operand", "-lock=false", "-target"}
	expected := []cliFlag{{"var", "a=-destroy"}, {"replace", "a.b"}, {"destroy", "true"}, {"lock", "false"}, {"target", ""}}
	if actual := slices.Collect(parseCLIFlags(words)); !slices.Equal(actual, expected) {
		t.Errorf("flags are %v, expected %v", actual, expected)
	}
}

func FuzzParseCLIFlags(f *testing.F) {
	f.Add("-replace a.b[0] --destroy=0 -target")
	f.Fuzz(func(t *testing.T, text string) {
		words := strings.Fields(text)
		var flags planFlags
		for flag := range parseCLIFlags(words) {
			flags.addFlag(flag, "TF_CLI_ARGS")
		}
		if count := len(flags.replace) + len(flags.unsupported); count > len(words) {
			t.Errorf("%d words give %d flags", len(words), count)
		}
	})
}
