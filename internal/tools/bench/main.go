// Bench times whole hclconsole processes beside Terraform and prints Markdown
// tables of medians, ratios and peak memory.
//
//	go run ./internal/tools/bench -terraform terraform
//	go run ./internal/tools/bench -terraform terraform -run module -module DIR -expr EXPR
//
// The generated workloads use only terraform_data and need no provider. A module
// of your own needs `terraform init`, and a state in which EXPR is known. Every
// result is checked: a run that fails or gives a wrong result is reported, not timed,
// and makes the exit status 1.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"time"
)

type options struct {
	binary, terraform     string
	module, expr, further string
	heavy, heavyExpr      string
	keep, terragrunt      string
	timeout               time.Duration
	runs                  int
	only                  *regexp.Regexp
}

func main() {
	var o options
	flag.StringVar(&o.binary, "binary", "", "the hclconsole `program` to time (default: build this checkout)")
	flag.StringVar(&o.terraform, "terraform", "", "the Terraform `program` to compare with (default: none)")
	flag.StringVar(&o.terragrunt, "terragrunt", "", "the Terragrunt `program` to compare with on a unit (default: none)")
	flag.StringVar(&o.module, "module", "", "also time this initialised module `directory`, and open the console on it")
	flag.StringVar(&o.expr, "expr", "", "the `expression` to evaluate in -module")
	flag.StringVar(&o.further, "further", "", "the open console's second `expression` in -module (default: -expr again)")
	flag.StringVar(&o.heavy, "heavy", "", "also time check on this `directory`, without Terraform")
	flag.StringVar(&o.heavyExpr, "heavy-expr", "", "the `expression` to evaluate in -heavy")
	flag.StringVar(&o.keep, "keep", "", "generate the workloads in this `directory` and leave them there, for profiling")
	flag.DurationVar(&o.timeout, "timeout", 5*time.Minute, "end a single run after this long")
	flag.IntVar(&o.runs, "runs", 5, "repetitions of each measurement")
	flag.Func("run", "time only the workloads whose name matches this `regexp`", func(pattern string) (err error) {
		o.only, err = regexp.Compile(pattern)
		return err
	})
	flag.Parse()
	if flag.NArg() > 0 || o.runs < 1 || (o.module == "") != (o.expr == "") || (o.heavy == "") != (o.heavyExpr == "") {
		fmt.Fprintln(os.Stderr, "bench takes only flags; -runs must be positive; -module and -expr go together, as do -heavy and -heavy-expr")
		os.Exit(2)
	}
	if err := run(o, os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(o options, out, progress io.Writer) (err error) {
	scratch, err := os.MkdirTemp(o.keep, "hclconsole-bench")
	if err != nil {
		return err
	}
	if o.keep == "" {
		defer func() { err = errors.Join(err, os.RemoveAll(scratch)) }()
	}
	b, err := newBench(o, scratch)
	if err != nil {
		return err
	}
	heading, err := b.describeSetup()
	if err != nil {
		return err
	}

	var rows []row
	var failures []error
	for _, w := range listWorkloads(o) {
		if o.only != nil && !o.only.MatchString(w.title()) {
			continue
		}
		fmt.Fprintln(progress, w.title())
		measured, err := w.measure(b)
		if err != nil {
			measured = []row{{name: w.title(), failed: true}}
			failures = append(failures, fmt.Errorf("%s: %w", w.title(), err))
		}
		rows = append(rows, measured...)
	}
	if len(rows) == 0 {
		return errors.New("no workload matches -run")
	}
	fmt.Fprintf(out, "%s\n\n%s%s%s", heading, formatTable(rows, o.terraform != "" || o.terragrunt != ""), formatRelativeTable(rows), formatGrowthTable(rows))
	return errors.Join(failures...)
}

// bench holds the programs under test, by absolute path.
type bench struct {
	binary, terraform string
	scratch           string
	runs              int
	timeout           time.Duration
}

func newBench(o options, scratch string) (b bench, err error) {
	b = bench{scratch: scratch, runs: o.runs, timeout: o.timeout}
	if o.binary == "" {
		o.binary = filepath.Join(scratch, "hclconsole.exe") // Windows needs the suffix; others ignore it
		build := exec.Command("go", "build", "-o", o.binary, "github.com/hclconsole/hclconsole/cmd/hclconsole")
		build.Env = append(build.Environ(), "CGO_ENABLED=0")
		if output, err := build.CombinedOutput(); err != nil {
			return b, fmt.Errorf("building hclconsole: %w\n%s", err, output)
		}
	}
	b.binary, err = locate(o.binary)
	if err == nil && o.terraform != "" {
		b.terraform, err = locate(o.terraform)
	}
	return b, err
}

func locate(program string) (string, error) {
	path, err := exec.LookPath(program)
	if err != nil {
		return "", err
	}
	return filepath.Abs(path)
}

// describeSetup describes the platform and programs of the measurement.
func (b bench) describeSetup() (string, error) {
	text := fmt.Sprintf("Medians of %d runs on %s/%s with %d cores", b.runs, runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	if b.terraform == "" {
		return text + ".", nil
	}
	version, _, err := b.execute(b.terraform, b.scratch, command{args: []string{"version"}})
	version, _, _ = strings.Cut(version, "\n")
	return text + ", beside " + version + ".", err
}
