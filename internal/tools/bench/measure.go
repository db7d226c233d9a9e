package main

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A sample is the cost of one run.
type sample struct {
	elapsed time.Duration
	cpu     time.Duration // user and system time, with that of child processes; 0 for a part of a run
	memory  int64         // peak resident bytes of the largest process; 0 if not known
}

// A command is one run of a program.
type command struct {
	args   []string
	stdin  string
	status int                       // the expected exit status
	verify func(stdout string) error // nil if only the exit status is checked
}

func (b bench) command(ctx context.Context, program, dir string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = dir
	// Keep Terraform's update check out of its time, and hclconsole out of the
	// user's history.
	cmd.Env = append(cmd.Environ(), "CHECKPOINT_DISABLE=1", "XDG_STATE_HOME="+b.scratch)
	return cmd
}

// execute times c, and fails unless it has the expected status and output.
func (b bench) execute(program, dir string, c command) (string, sample, error) {
	ctx, cancel := context.WithTimeout(context.Background(), b.timeout)
	defer cancel()
	cmd := b.command(ctx, program, dir, c.args...)
	var stdout, stderr bytes.Buffer
	cmd.Stdin, cmd.Stdout, cmd.Stderr = strings.NewReader(c.stdin), &stdout, &stderr
	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)
	if cmd.ProcessState != nil && cmd.ProcessState.ExitCode() == c.status {
		err = nil
	} else if err == nil {
		err = fmt.Errorf("exit status 0 instead of %d", c.status)
	}
	if err == nil && c.verify != nil {
		err = c.verify(stdout.String())
	}
	if err != nil {
		return "", sample{}, fmt.Errorf("%s: %w\n%.500s%.500s", cmd, err, &stdout, &stderr)
	}
	return stdout.String(), sample{elapsed, cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(), readPeakMemory(cmd.ProcessState)}, nil
}

// compare alternates both programs, so that a change in machine load affects both. Terraform is skipped if theirs is nil.
func (b bench) compare(dir string, ours command, theirs *command) (row, error) {
	var r row
	for range b.runs {
		_, s, err := b.execute(b.binary, dir, ours)
		if err != nil {
			return row{}, err
		}
		r.ours = append(r.ours, s)
		if b.terraform == "" || theirs == nil {
			continue
		}
		_, s, err = b.execute(b.terraform, dir, *theirs)
		if err != nil {
			return row{}, err
		}
		r.theirs, r.theirCommand = append(r.theirs, s), theirs.args[0]
	}
	return r, nil
}

func median(samples []sample) sample {
	var times, cpus []time.Duration
	var memories []int64
	for _, s := range samples {
		times, cpus, memories = append(times, s.elapsed), append(cpus, s.cpu), append(memories, s.memory)
	}
	return sample{computeMedian(times), computeMedian(cpus), computeMedian(memories)}
}

func computeMedian[T ~int64](values []T) T {
	slices.Sort(values)
	return (values[(len(values)-1)/2] + values[len(values)/2]) / 2
}

// hasLines accepts output that contains the lines of expected, complete and consecutive.
func hasLines(expected string) func(string) error {
	return func(output string) error {
		if !strings.Contains("\n"+output, "\n"+expected+"\n") {
			return fmt.Errorf("the output lacks %.200q", expected)
		}
		return nil
	}
}

func containsText(expected string) func(string) error {
	return func(output string) error {
		if !strings.Contains(output, expected) {
			return fmt.Errorf("the output lacks %.200q", expected)
		}
		return nil
	}
}
