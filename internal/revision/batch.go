package revision

import (
	"bufio"
	"bytes"
	"crypto/rand"
	"fmt"
	"io"
	"os/exec"
	"sync"
	"time"
)

// batchReader reads blobs through one git cat-file --batch process, which starts at the first read. It is safe for concurrent use.
type batchReader struct {
	repo repository
	args []string

	mu sync.Mutex
	// command is nil while no process runs.
	command *exec.Cmd
	stdin   io.WriteCloser
	stdout  *bufio.Reader
	stderr  bytes.Buffer
}

// read returns the content for one input line of git cat-file --batch.
func (b *batchReader) read(request string) ([]byte, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.command == nil {
		if err := b.start(); err != nil {
			return nil, err
		}
	}
	response, err := b.exchange(request)
	if err != nil {
		if b.stop(); b.stderr.Len() > 0 {
			return nil, newGitError(b.stderr.Bytes())
		}
		return nil, fmt.Errorf("git cat-file: %w", err)
	}
	header, content, _ := bytes.Cut(response, []byte("\n"))
	if len(content) == 0 {
		return nil, fmt.Errorf("git cat-file: %s", header)
	}
	return content[:len(content)-1], nil
}

// exchange returns the header line, the content and its terminating newline. With --filters the header has the size before
// filtering, so a second request, for a random name, delimits the response.
func (b *batchReader) exchange(request string) ([]byte, error) {
	sentinel := rand.Text()
	if _, err := fmt.Fprintf(b.stdin, "%s\n%s\n", request, sentinel); err != nil {
		return nil, err
	}
	var response []byte
	for {
		line, err := b.stdout.ReadBytes('\n')
		if err != nil || string(line) == sentinel+" missing\n" {
			return response, err
		}
		response = append(response, line...)
	}
}

func (b *batchReader) start() error {
	command := b.repo.newCommand(b.args...)
	b.stderr.Reset()
	// A long-running filter may outlive Git and hold its standard error open.
	command.Stderr, command.WaitDelay = &b.stderr, time.Second
	stdin, err := command.StdinPipe()
	if err != nil {
		return err
	}
	stdout, err := command.StdoutPipe()
	if err != nil {
		return err
	}
	if err := command.Start(); err != nil {
		return err
	}
	b.command, b.stdin, b.stdout = command, stdin, bufio.NewReader(stdout)
	return nil
}

// stop ends the process. Its exit status is ignored, since a failure has been returned by the read that caused it.
func (b *batchReader) stop() {
	if b.command != nil {
		_ = b.stdin.Close()
		_ = b.command.Wait()
		b.command = nil
	}
}

func (b *batchReader) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.stop()
}
