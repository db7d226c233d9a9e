package session_test

import (
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/inputs"
	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/planner"
	"github.com/hclconsole/hclconsole/internal/session"
)

// TestWithBaseRevision runs the files in testdata/base. Each has the committed files, and then cases. A case is a part named "case TITLE", whose lines are:
//
//	sub FILE|OLD|NEW    replace text; \n is a newline
//	write FILE|TEXT     create a file
//	mv OLD|NEW          rename without staging
//	git ARG|ARG...      run Git
//	dir DIR             set the root module's directory
//	var-file FILE       pass a variable file
//	expect REGEXP       match the next line of the summary, which must have no other lines
func TestWithBaseRevision(t *testing.T) {
	for _, archive := range fixture.LoadAll(t, "testdata/base/*.txtar") {
		committed := maps.Clone(archive.Files)
		maps.DeleteFunc(committed, func(name, _ string) bool { return strings.HasPrefix(name, "case ") })
		for _, name := range archive.Files.Names() {
			if title, isCase := strings.CutPrefix(name, "case "); isCase {
				t.Run(archive.Name+"/"+title, func(t *testing.T) { runBaseCase(t, committed, archive.Files[name]) })
			}
		}
	}
}

func runBaseCase(t *testing.T, committed fixture.Files, script string) {
	t.Chdir(committed.ExtractRepository(t))
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	t.Setenv("XDG_CACHE_HOME", t.TempDir())
	options, expected := session.Options{Dir: ".", LoadsAllModules: true, SkipState: true, Environ: []string{}}, ""
	for line := range strings.Lines(script) {
		command, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch args := strings.Split(strings.ReplaceAll(rest, `\n`, "\n"), "|"); command {
		case "sub":
			text, err := os.ReadFile(args[0])
			if err != nil || !strings.Contains(string(text), args[1]) {
				t.Fatalf("%s does not contain %q (%v)", args[0], args[1], err)
			}
			fixture.WriteFile(t, args[0], strings.Replace(string(text), args[1], args[2], 1))
		case "write":
			fixture.WriteFile(t, args[0], args[1])
		case "mv":
			if err := os.Rename(args[0], args[1]); err != nil {
				t.Fatal(err)
			}
		case "git":
			fixture.RunGit(t, ".", args...)
		case "dir":
			options.Dir = rest
		case "var-file":
			options.Vars = append(options.Vars, inputs.Argument{File: rest})
		case "expect":
			expected += ".*" + rest + ".*\n"
		default:
			t.Fatalf("unknown command %q", command)
		}
	}
	if actual := summarizeComparison(t, options); !regexp.MustCompile(`\A` + expected + `\z`).MatchString(actual) {
		t.Errorf("the summary is:\n%s\nexpected:\n%s", actual, expected)
	}
}

// summarizeComparison returns a line for each item of Snapshot.Undetermined, and then one for each creation and deletion.
func summarizeComparison(t *testing.T, options session.Options) string {
	t.Helper()
	var s session.Session
	defer func() { _ = s.Close() }()
	snapshot, err := s.Load(t.Context(), options)
	if err == nil {
		snapshot, err = snapshot.WithBaseRevision(t.Context(), "HEAD")
	}
	if err != nil {
		t.Fatal(err)
	}
	var summary strings.Builder
	for _, item := range snapshot.Undetermined {
		summary.WriteString(item.Subject + ": " + item.Reason + "\n")
		if item.Resolution == "" {
			t.Errorf("%s has no resolution", item.Subject)
		}
	}
	for _, change := range planner.ListChanges(eval.New(t.Context(), snapshot.Config()).Pass(evalmode.Next)).Changes {
		switch {
		case change.Action == plan.Create:
			summary.WriteString("create " + change.Addr.String() + "\n")
		case change.Action == plan.Delete || change.Action.Replaces():
			summary.WriteString("destroy " + change.Addr.String() + "\n")
		}
	}
	return summary.String()
}
