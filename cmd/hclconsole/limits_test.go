package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

func TestLimitsEndInAnErrorAndTheNextLineRuns(t *testing.T) {
	var doubling strings.Builder
	doubling.WriteString("locals {\n  v0 = [1, 1]\n  s0 = \"0123456789\"\n")
	for n := range 40 {
		fmt.Fprintf(&doubling, "  v%[1]d = [local.v%[2]d, local.v%[2]d]\n  s%[1]d = \"${local.s%[2]d}${local.s%[2]d}\"\n", n+1, n)
	}
	doubling.WriteString("}\nresource \"terraform_data\" \"many\" { count = 1e9 }\n")
	dir := t.TempDir()
	fixture.WriteFile(t, filepath.Join(dir, "main.tf"), doubling.String())
	fixture.WriteFile(t, filepath.Join(dir, "loops.tftpl"), "${try([for a in r : [for b in r : [for c in r : a + b + c]]], 0)}")

	for input, expected := range map[string]string{
		strings.Repeat("(", 70_000) + "1" + strings.Repeat(")", 70_000):                                         "nesting",
		"1" + strings.Repeat("+1", 70_000):                                                                      "operator chain",
		"try([for a in range(1000) : [for b in range(1000) : [for c in range(1000) : a + b + c]]], 0)":          "loop steps",
		"[for a in range(1000) : [for b in range(1000) : range(1000)]]":                                         "elements",
		`templatefile("loops.tftpl", { r = range(1000) })`:                                                      "loop steps",
		"can(setproduct(range(1000), range(1000), range(1000)))":                                                "elements",
		`format("%9999999999s", "")`:                                                                            "string size",
		"[for a in range(1000) : [for b in range(500) : [for c in range(500) : 1 if a > c] if b >= 0] if true]": "loop steps",
		"[for a in range(320) : [for b in range(a) : length([for c in range(b) : format(\"%d\", a + b + c)])]]": "elements",
		"local.s40":           "string size",
		"local.v40":           "elements",
		"1e100000000":         "exponent",
		"1e9999 * 1e9999":     "exponent",
		`"1e100000000" + 1`:   "exponent",
		"terraform_data.many": "instances",
	} {
		t.Run(input[:min(len(input), 24)], func(t *testing.T) {
			t.Parallel()
			cmd := newCommand(t, dir, "--format", "value")
			cmd.Stdin = strings.NewReader(input + "\n6 * 7\n")
			output, _ := cmd.CombinedOutput()
			expectIn(t, string(output), "Limit exceeded", "the "+expected+" limit", "\n42\n")
		})
	}
}

func TestLoopStepEstimateAllowsNestedLoopsBelowTheLimit(t *testing.T) {
	const triples = "sum([for a in range(100) : sum(concat([0], [for b in range(a) : length([for c in range(b) : c])]))])"
	output, err := newCommand(t, t.TempDir(), "--format", "raw", "-e", triples).CombinedOutput()
	if err != nil || string(output) != "161700\n" {
		t.Errorf("%s: %v", output, err)
	}
}

func TestAddressSpaceLimitGivesAnError(t *testing.T) {
	if runtime.GOOS != "linux" || isRaceDetectorEnabled() {
		t.Skip("ulimit -v needs Linux, and leaves too little address space for the race detector")
	}
	dir := t.TempDir()
	fixture.WriteFile(t, filepath.Join(dir, "main.tf"), `resource "terraform_data" "many" { count = 900000 }`)
	cmd := newCommand(t, dir)
	cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", "ulimit -v 2000000 && exec hclconsole --mode plan -e terraform_data.many -e 6*7"}
	cmd.Env = append(cmd.Env, "GOMAXPROCS=8")
	output, _ := cmd.CombinedOutput()
	expectIn(t, string(output), "the memory limit", "\n42\n")
}

func isRaceDetectorEnabled() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

func TestLoopInvariantWorkCountsOnceTowardTheLimit(t *testing.T) {
	const heavy = "length([for b in range(600) : [for c in range(1000) : b]])"
	output, err := newCommand(t, t.TempDir(), "--format", "raw", "-e", "sum([for a in range(1000) : "+heavy+" + length([for d in [a] : d])])").CombinedOutput()
	if err != nil || string(output) != "601000\n" {
		t.Errorf("%s: %v", output, err)
	}
}

func TestNoPanicTextReachesTheUser(t *testing.T) {
	cmd := newCommand(t, t.TempDir(), "-e", `indent(-1, "a")`, "-e", "log(-1, 10)", "-e", "(1/0) % 2")
	output, _ := cmd.CombinedOutput()
	if text := string(output); strings.Count(text, "Error: ") != 3 || strings.Contains(text, "panic") || strings.Contains(text, "goroutine") {
		t.Error(text)
	}
}

func TestClosedPipeExitsWithoutAMessage(t *testing.T) {
	cmd := newCommand(t, t.TempDir(), "-e", "setproduct(range(300), range(300))")
	var stderr strings.Builder
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err == nil {
		err = errors.Join(cmd.Start(), stdout.Close())
	}
	if err != nil {
		t.Fatal(err)
	}
	if cmd.Wait() == nil || stderr.Len() > 0 {
		t.Errorf("%s: %q", cmd.ProcessState, &stderr)
	}
}
