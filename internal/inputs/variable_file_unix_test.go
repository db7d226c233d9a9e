//go:build unix

package inputs

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

func TestDanglingVariableFiles(t *testing.T) {
	directory := fixture.Files{"main.tf": `variable "a" { default = 1 }`}.Extract(t)
	for _, name := range []string{"terraform.tfvars", "terraform.tfvars.json", "x.auto.tfvars"} {
		if err := os.Symlink("absent", filepath.Join(directory, name)); err != nil {
			t.Fatal(err)
		}
	}
	assertDiagnostics(t, loadProject(t, directory, Sources{}), "x.auto.tfvars:1 Failed to read variables file")
}

func TestStreamIsReadOnceForAllLoads(t *testing.T) {
	directory := fixture.Files{"main.tf": `variable "a" { type = number }`, "terraform.tfvars": "a = 1"}.Extract(t)
	for content, expected := range map[string]string{"": "1", "a = 2\n": "2"} {
		pipe := filepath.Join(t.TempDir(), "pipe")
		if err := syscall.Mkfifo(pipe, 0o600); err != nil {
			t.Fatal(err)
		}
		written := make(chan error, 1)
		go func() { written <- os.WriteFile(pipe, []byte(content), 0o600) }()
		sources := Sources{Arguments: []Argument{{File: pipe}, {File: os.DevNull}}, Streams: &StreamCache{}}
		for range 2 {
			project := loadProject(t, directory, sources)
			assertDiagnostics(t, project)
			assertValue(t, project, "a", expected)
		}
		if err := <-written; err != nil {
			t.Fatal(err)
		}
	}
}
