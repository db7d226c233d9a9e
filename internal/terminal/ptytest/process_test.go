//go:build unix

package ptytest

import (
	"os/exec"
	"strings"
	"testing"
)

func TestSessionTypesReadsAndGetsTheStatus(t *testing.T) {
	session := StartSized(t, exec.Command("sh", "-c", `stty size; read name; echo "hello, $name"; exit 3`), 91, 17)
	session.Expect("17 91")
	session.Send("world\r")
	session.Expect("hello, world")
	if status := session.Wait(); status != 3 {
		t.Errorf("the status is %d, expected 3", status)
	}
}

func TestExpectFailsOnceTheProgramHasEnded(t *testing.T) {
	process, err := Launch(exec.Command("sh", "-c", "echo goodbye"), 80, 24)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = process.Close() })
	if _, err := process.Expect("hello"); err == nil || !strings.Contains(process.Output(), "goodbye") {
		t.Errorf("got the error %v after %q", err, process.Output())
	}
}
