// Command hclconsole is a debugger for Terraform expressions.
package main

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/hclconsole/hclconsole/internal/heap"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/internal/supervise"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// version is set by the linker in a release build.
var version string

func main() {
	service.RunProviderSupervisor()
	heap.ConfigureCollector()
	os.Exit(run(os.Args[1:]))
}

// run executes the command line and returns the exit status.
func run(args []string) int {
	app := &application{stdout: stickyErrorWriter{writer: os.Stdout}, stopSignalHandling: supervise.TerminateOnSignal()}
	err := supervise.Catch(func() error {
		root := newRootCommand(app)
		root.SetArgs(normalizeArguments(root, args))
		return root.Execute()
	})
	if err := app.service.Close(); err != nil {
		app.printNotices(err.Error())
	}
	if app.stdout.err != nil {
		err = fmt.Errorf("cannot write to standard output: %w", vfs.UnwrapPathError(app.stdout.err))
	}
	status, cause := classifyError(err)
	if cause != nil {
		printError(cause)
	}
	return status
}

func readVersion() string {
	if version != "" {
		return version
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}
