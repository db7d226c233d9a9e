package session

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"testing"
	"weak"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

func TestApplyReleasesEarlierSnapshots(t *testing.T) {
	for name, testCase := range map[string]struct {
		options Options
		files   fixture.Files
	}{
		"plain":      {},
		"providers":  {options: Options{Providers: true}},
		"state":      {files: fixture.Files{"terraform.tfstate": `{"version": 4, "resources": []}`}},
		"terragrunt": {files: fixture.Files{"terragrunt.hcl": "inputs = {}"}},
		"test file":  {options: Options{Test: "a.tftest.hcl"}, files: fixture.Files{"a.tftest.hcl": `run "a" {}`}},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(testCase.files.Extract(t))
			fixture.WriteFile(t, "main.tf", "locals {}")
			snapshot := loadSnapshot(t, testCase.options)
			var earlier []weak.Pointer[Snapshot]
			for index := range 4 {
				earlier = append(earlier, weak.Make(snapshot))
				evaluateString(t, snapshot, `join(",", fileset(".", "*.tf"))`)
				change := Change{Path: "main.tf", Kind: Edit, Content: fmt.Appendf(nil, "locals { a = %d }", index)}
				if index%2 == 1 {
					change = Change{Kind: Reread}
				}
				snapshot = applyChanges(t, snapshot, change)
			}
			runtime.GC() // The first cycle only moves the content of a sync.Pool to its victim cache.
			runtime.GC()
			for index, pointer := range earlier {
				if pointer.Value() != nil {
					t.Errorf("snapshot %d is still reachable", index)
				}
			}
			runtime.KeepAlive(snapshot)
		})
	}
}

func TestCancelledReloadReturnsNoSnapshot(t *testing.T) {
	snapshot := loadSnapshot(t, Options{Dir: fixture.Extract(t, "-- main.tf --")})
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if reloaded, err := snapshot.Reload(ctx); reloaded != nil || !errors.Is(err, context.Canceled) {
		t.Errorf("snapshot %p, error %v", reloaded, err)
	}
}
