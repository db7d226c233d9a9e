package session

import (
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/inputs"
)

// createPipe returns the path of a pipe that holds content.
func createPipe(t *testing.T, content string) string {
	t.Helper()
	reader, writer, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = reader.Close() })
	_, err = writer.WriteString(content)
	if err := errors.Join(err, writer.Close()); err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint("/dev/fd/", reader.Fd())
}

func TestApplyKeepsTheContentOfPipes(t *testing.T) {
	t.Chdir(fixture.Extract(t, editableModule))
	original := loadSnapshot(t, Options{StateFile: createPipe(t, `{"version": 4}`), Vars: []inputs.Argument{{File: createPipe(t, `v = "pipe"`)}}})
	next, err := applyChanges(t, original, newEdit("a.tf", `locals { a = "edited" }`)).ForceReload(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	checkValue(t, next, "edited pipe child template1 x.tftpl")
	if next.State != original.State || next.StateError != nil {
		t.Errorf("the state was read again, with the error %v", next.StateError)
	}
}
