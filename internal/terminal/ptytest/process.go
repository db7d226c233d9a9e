// Package ptytest drives a program through a pseudo-terminal. It synchronizes on output and never sleeps.
//
// Tests use a Session, which fails the test on errors. Other callers use the underlying Process, which returns them.
package ptytest

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
)

// Keys, as a terminal sends them.
const (
	Enter     = "\r"
	Tab       = "\t"
	Backspace = "\x7f"
	Up        = "\x1b[A"
	Down      = "\x1b[B"
	Right     = "\x1b[C"
	Left      = "\x1b[D"
	Home      = "\x1b[1~"
	Delete    = "\x1b[3~"
	End       = "\x1b[4~"
	CtrlC     = "\x03"
	CtrlD     = "\x04"
	CtrlR     = "\x12"
	CtrlU     = "\x15"
	CtrlZ     = "\x1a"
)

// A line editor enables bracketed paste exactly while it reads, which distinguishes a new prompt from a redrawn one.
const (
	readingStarts = "\x1b[?2004h"
	readingEnds   = "\x1b[?2004l"
)

// waitTimeout bounds every wait. Only a failure takes this long.
const waitTimeout = time.Minute

// Paste returns text as a terminal sends it when it is pasted.
func Paste(text string) string {
	return "\x1b[200~" + strings.ReplaceAll(text, "\n", "\r") + "\x1b[201~"
}

// Process is a program on a pseudo-terminal. Each wait consumes the output up
// to what it waited for.
type Process struct {
	cmd      *exec.Cmd
	terminal *os.File
	escapes  *regexp.Regexp
	changed  chan struct{} // more output has arrived
	drained  chan struct{} // closed when no more will
	exited   chan struct{}

	mu       sync.Mutex
	output   []byte
	consumed int
}

// Launch starts cmd on a new terminal of the given size, with TERM=xterm.
func Launch(cmd *exec.Cmd, width, height int) (*Process, error) {
	cmd.Env = append(cmd.Environ(), "TERM=xterm")
	terminal, err := pty.StartWithSize(cmd, &pty.Winsize{Cols: uint16(width), Rows: uint16(height)})
	if err != nil {
		return nil, err
	}
	p := &Process{
		cmd:      cmd,
		terminal: terminal,
		escapes:  regexp.MustCompile(`\x1b\[[0-?]*[@-~]|\r`),
		changed:  make(chan struct{}, 1),
		drained:  make(chan struct{}),
		exited:   make(chan struct{}),
	}
	go p.collect()
	go func() {
		_ = cmd.Wait() // the status is read from cmd.ProcessState
		close(p.exited)
	}()
	return p, nil
}

func (p *Process) collect() {
	defer close(p.drained)
	chunk := make([]byte, 32<<10)
	for {
		n, err := p.terminal.Read(chunk)
		p.mu.Lock()
		p.output = append(p.output, chunk[:n]...)
		p.mu.Unlock()
		if err != nil {
			return
		}
		select {
		case p.changed <- struct{}{}:
		default:
		}
	}
}

// Send types keys.
func (p *Process) Send(keys string) error {
	_, err := p.terminal.WriteString(keys)
	return err
}

// Expect waits for text, ignoring escape sequences and carriage returns, and
// returns what came before it. The echo of typed keys counts as output.
func (p *Process) Expect(text string) (string, error) {
	var before string
	err := p.await(fmt.Sprintf("%q", text), func(unread []byte) (int, bool) {
		var found bool
		before, _, found = strings.Cut(p.plain(unread), text)
		if !found {
			return 0, false
		}
		// Convert the end of the match to an offset in the raw output.
		end := len(before) + len(text)
		for _, span := range p.escapes.FindAllIndex(unread, -1) {
			if span[0] >= end {
				break
			}
			end += span[1] - span[0]
		}
		return end, true
	})
	return before, err
}

// Prompt waits until the program starts to read a new entry and shows a prompt.
// It returns what the program printed since it last stopped reading.
func (p *Process) Prompt(prompt string) (string, error) {
	var printed []byte
	err := p.await("the prompt "+prompt, func(unread []byte) (int, bool) {
		var found bool
		printed, _, found = bytes.Cut(unread, []byte(readingStarts))
		return len(printed) + len(readingStarts), found
	})
	if err != nil {
		return "", err
	}
	if _, after, found := bytes.Cut(printed, []byte(readingEnds)); found {
		printed = after
	}
	_, err = p.Expect(prompt)
	return p.plain(printed), err
}

func (p *Process) plain(raw []byte) string {
	return string(p.escapes.ReplaceAll(raw, nil))
}

// await calls match on the unread output until it returns the number of bytes to consume.
func (p *Process) await(description string, match func(unread []byte) (n int, ok bool)) error {
	timeout := time.After(waitTimeout)
	for ended := false; ; {
		p.mu.Lock()
		unread := p.output[p.consumed:]
		p.mu.Unlock()
		if n, ok := match(unread); ok {
			p.consumed += n
			return nil
		}
		tail := unread[max(len(unread)-2000, 0):]
		if ended {
			return fmt.Errorf("the program ended before %s; unread output:\n%s", description, p.plain(tail))
		}
		select {
		case <-p.changed:
		case <-p.drained:
			ended = true
		case <-timeout:
			return fmt.Errorf("timed out waiting for %s; unread output:\n%s", description, p.plain(tail))
		}
	}
}

// Output returns every byte written so far, escape sequences included.
func (p *Process) Output() string {
	p.mu.Lock()
	defer p.mu.Unlock()
	return string(p.output)
}

// Wait waits for the program and its output to end. It returns the exit status
// as a shell would: 128 plus the number of a fatal signal.
func (p *Process) Wait() (int, error) {
	timeout := time.After(waitTimeout)
	for _, done := range []chan struct{}{p.exited, p.drained} {
		select {
		case <-done:
		case <-timeout:
			return 0, errors.New("timed out waiting for the program to end")
		}
	}
	if status, ok := p.cmd.ProcessState.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal()), nil
	}
	return p.cmd.ProcessState.ExitCode(), nil
}

// Close kills the program if it still runs, and releases the terminal.
func (p *Process) Close() error {
	_ = p.cmd.Process.Kill() // it may have ended
	<-p.exited
	return p.terminal.Close()
}
