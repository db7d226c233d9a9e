// Package gitenv detaches a child process from the Git repository of its parent.
package gitenv

import (
	"os"
	"slices"
	"strings"
)

// repositoryVariables is the output of git rev-parse --local-env-vars, plus the namespace and quarantine of a receive hook.
// As in Git's own submodule commands, GIT_CONFIG_PARAMETERS and GIT_CONFIG_COUNT stay: they carry credentials and URL rewrites.
var repositoryVariables = []string{
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_COMMON_DIR", "GIT_CONFIG", "GIT_DIR", "GIT_GRAFT_FILE", "GIT_IMPLICIT_WORK_TREE",
	"GIT_INDEX_FILE", "GIT_INTERNAL_SUPER_PREFIX", "GIT_NAMESPACE", "GIT_NO_REPLACE_OBJECTS", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
	"GIT_QUARANTINE_PATH", "GIT_REPLACE_REF_BASE", "GIT_SHALLOW_FILE", "GIT_WORK_TREE",
}

// Environ returns os.Environ without the variables that select a repository. Git sets them for hooks,
// and a git clone that inherits them overwrites the index of the hook's repository.
func Environ() []string {
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(repositoryVariables, name)
	})
}
