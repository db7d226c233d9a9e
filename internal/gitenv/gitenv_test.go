package gitenv_test

import (
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/gitenv"
)

func TestEnvironDropsOnlyRepositoryVariables(t *testing.T) {
	isInherited := map[string]bool{
		"GIT_DIR": false, "GIT_INDEX_FILE": false, "GIT_WORK_TREE": false, "GIT_COMMON_DIR": false, "GIT_OBJECT_DIRECTORY": false,
		"GIT_SSH_COMMAND": true, "GIT_CONFIG_COUNT": true, "GIT_CONFIG_GLOBAL": true, "GIT_DIRECTORY": true,
	}
	for name := range isInherited {
		t.Setenv(name, "1")
	}
	environ := gitenv.Environ()
	for name, expected := range isInherited {
		if actual := slices.Contains(environ, name+"=1"); actual != expected {
			t.Errorf("%s: inherited is %t, expected %t", name, actual, expected)
		}
	}
}
