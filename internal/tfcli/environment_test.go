package tfcli_test

import (
	"os"
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/tfcli"
)

func TestProgramDoesNotInheritTheGitIndex(t *testing.T) {
	t.Setenv("GIT_INDEX_FILE", "index")
	program, err := tfcli.Find(os.Args[0], ".")
	if err != nil {
		t.Fatal(err)
	}
	if slices.Contains(program.Env, "GIT_INDEX_FILE=index") {
		t.Error("Env has GIT_INDEX_FILE")
	}
}
