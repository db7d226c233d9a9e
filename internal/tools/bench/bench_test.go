//go:build unix

package main

import (
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"
)

// writeFakeProgram returns a program that runs a shell script.
func writeFakeProgram(t *testing.T, script string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "program")
	if err := os.WriteFile(path, []byte("#!/bin/sh\n"+script+"\n"), 0o755); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestOnlyCorrectResultsAreTimed(t *testing.T) {
	const right = `echo '"WEB-1"'`
	for _, c := range []struct{ name, only, ours, theirs, wantError string }{
		{"both right", "tiny", right, right, ""},
		{"our result is wrong", "tiny", `echo '"WEB-10"'`, right, "lacks"},
		{"we fail", "tiny", right + "; exit 1", right, "exit status 1"},
		{"their result is wrong", "tiny", right, "echo '(known after apply)'", "lacks"},
		{"the check sees nothing", "count, n = 1000$", `echo '{"instances": []}'`, right, "lists 0 instances"},
		{"the module's result is unknown", "module: `local", `echo '{"known": "partial"}'`, right, "not known"},
		{"the console ends at once", "open console", `echo '{"known": "known"}'`, right, "ended before"},
	} {
		t.Run(c.name, func(t *testing.T) {
			var out strings.Builder
			err := run(options{
				binary: writeFakeProgram(t, c.ours), terraform: writeFakeProgram(t, c.theirs),
				module: t.TempDir(), expr: "local.name",
				runs: 2, timeout: time.Minute, only: regexp.MustCompile(c.only),
			}, &out, io.Discard)
			if (err == nil) != (c.wantError == "") || err != nil && !strings.Contains(err.Error(), c.wantError) {
				t.Errorf("error %v, want %q", err, c.wantError)
			}
			if timed := regexp.MustCompile(`\d m?s \|`).MatchString(out.String()); timed != (err == nil) {
				t.Errorf("error %v with the table\n%s", err, &out)
			}
		})
	}
}

func TestTables(t *testing.T) {
	const ms = time.Millisecond
	rows := []row{
		{name: "a || b", series: "f", size: small, theirCommand: "console",
			ours:   []sample{{90 * ms, 20 * ms, 9e6}, {10 * ms, 8 * ms, 10e6}, {5 * ms, 5 * ms, 11e6}},
			theirs: []sample{{time.Second, time.Second, 50e6}, {2 * time.Second, time.Second, 70e6}}},
		{name: "more", series: "f", size: large, ours: []sample{{120 * ms, 96 * ms, 30e6}}},
		{name: "failed", failed: true},
		{name: "near", baseline: "other", ours: []sample{{30 * ms, 40 * ms, 5e6}}, theirs: []sample{{20 * ms, 80 * ms, 4e6}}},
	}
	expected := `| Work | Time | CPU | Peak memory | Terraform | CPU | Peak memory | Times faster | Times less CPU |
|---|--:|--:|--:|--:|--:|--:|--:|--:|
| a \|\| b | 10.0 ms | 8.0 ms | 10 MB | ` + "`console`" + ` 1.50 s | 1.00 s | 60 MB | 150.0 | 125.0 |
| more | 120.0 ms | 96.0 ms | 30 MB | | | | | |
| failed | FAILED | | | | | | | |

| Work | Time | CPU | Peak memory | Beside | Time | CPU | Times the time | Times the CPU |
|---|--:|--:|--:|--:|--:|--:|--:|--:|
| near | 30.0 ms | 40.0 ms | 5 MB | other | 20.0 ms | 80.0 ms | 1.50 | 0.50 |

| Work | CPU at 1000 | CPU at 10000 | CPU grows by | Memory grows by |
|---|--:|--:|--:|--:|
| f | 8.0 ms | 96.0 ms | 12.0 | 3.0 |
`
	if got := formatTable(rows, true) + formatRelativeTable(rows) + formatGrowthTable(rows); got != expected {
		t.Errorf("got\n%s\nwant\n%s", got, expected)
	}
}

func TestGeneratedStateHoldsEveryInstance(t *testing.T) {
	var text strings.Builder
	newStateModule(3, 2).files["terraform.tfstate"](&text)
	var state struct {
		Resources []struct {
			Instances []struct{ Attributes struct{ ID string } }
		}
	}
	if err := json.Unmarshal([]byte(text.String()), &state); err != nil {
		t.Fatal(err)
	}
	if instances := state.Resources[0].Instances; len(instances) != 3 || instances[2].Attributes.ID != "id-2" {
		t.Errorf("instances: %v", instances)
	}
}
