package loader

import (
	"fmt"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

// The expected results are those of terraform validate 1.15.5.
func TestModuleSourceValidity(t *testing.T) {
	for source, isValid := range map[string]bool{
		"./m": true, "gitlab.com/a/b/c": true, "git@example.com:a/b.git": true, "github.com/a/b": true, "git::github.com/a/b": true,
		"bitbucket.org/a/b": true, "b.s3.amazonaws.com/k.zip": true, "www.googleapis.com/storage/v1/b/k.zip": true,
		"example.com:a/b": true, "git::/abs/x": true, "git::ssh://git@example.com/a.git//b?ref=v1": true,

		"": false, "modules/network.v2": false, ".modules/a": false, "~/a": false, `modules\a`: false, "example.com/a.zip": false,
		"git::example.com/a.git": false, "git::./x": false, "me@example.com:a/b.git": false, "git::me@example.com:a/b.git": false,
		"github.com/a": false, "gitlab.com/a/b": false, "https://example.com/a//../b": false, "a/b/c//../x": false,
	} {
		root := loadFiles(t, fixture.Files{"main.tf": fmt.Sprintf("module \"m\" { source = %q }", source)}, Options{}).Root
		assertEqual(t, "validity of "+source, root.Calls["m"].Failure == nil, isValid)
	}
}
