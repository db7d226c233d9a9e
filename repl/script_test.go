package repl

import (
	"encoding/json/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/service"
)

// entryTest is input for a console on sampleModule in the format Raw. The console must fail if and only if expectedError is set.
type entryTest struct{ entries, expectedStdout, expectedError string }

func runEntryTests(t *testing.T, tests map[string]entryTest) {
	t.Helper()
	for name, test := range tests {
		t.Run(name, func(t *testing.T) { test.check(t, newSampleConsole(t, Raw)) })
	}
}

func (test entryTest) check(t *testing.T, c testConsole) {
	t.Helper()
	stdout, stderr := c.runEntries(t, test.entries)
	if stdout != test.expectedStdout || !strings.Contains(stderr, test.expectedError) || c.Failed() != (test.expectedError != "") ||
		strings.Contains(stderr, "hunter") {
		t.Errorf("Failed is %t, with the output\n%s%s", c.Failed(), stdout, stderr)
	}
}

func readPipedInput(t *testing.T, options Options, input string) testConsole {
	t.Helper()
	c := newTestConsole(t, service.LoadOptions{Dir: fixture.Extract(t, sampleModule)}, options)
	if err := c.Read(t.Context(), strings.NewReader(input)); err != nil {
		t.Fatal(err)
	}
	return c
}

func TestAssert(t *testing.T) {
	runEntryTests(t, map[string]entryTest{
		"true":           {`:assert var.region == "north"`, "", ""},
		"sensitive true": {":assert length(var.token) == 1", "", ""},
		"operands":       {`:assert true && upper(var.region) == "x"`, "", "upper(var.region) is \"NORTH\"\n     var.region is \"north\""},
		"provenance":     {`:assert var.region == "x"`, "", "main.tf:1"},
		"secret operand": {":assert var.token == {}", "", "The condition is false."},
		"unknown":        {":mode plan\n:assert module.net[0].id == \"\"", "", "The condition is unknown in mode plan."},
		"null":           {":assert null", "", "The condition is null."},
		"string":         {`:assert "true"`, "", "The condition is not a bool."},
		"error":          {":assert local.nope", "", "Reference to undeclared local value"},
	})
}

func TestPipedErrorsHaveTheLineOfTheInput(t *testing.T) {
	for entry, expected := range map[string]string{
		"upper([])":                           "line 5:\n  5: upper([])",
		"1 +":                                 "line 5:",
		"[\n1,\nupper([]),\n]":                "line 7:\n  7: upper([]),",
		":assert (\nfalse)":                   "line 5:",
		"x = [\nupper([])]":                   "line 6:",
		"locals {\na = 1\nb = upper([])\n}":   "line 7:",
		"locals {\na = 1\nb = = 2\n}":         "line 7:",
		"y = 0\nx = [1][y]\ny = 1\n\n\n\n\nx": "line 6:",
	} {
		if stderr := readPipedInput(t, Options{}, "[\n]\n\n# comment\n"+entry).stderr.String(); !strings.Contains(stderr, "on <input> "+expected) {
			t.Errorf("%q prints\n%s\nexpected %q", entry, stderr, expected)
		}
	}
}

func TestRepliesToPipedInput(t *testing.T) {
	const input = "x = [\n1]\n\nx\n:watch 1\n:reload\n:assert false\n:status\n:quit\n1"
	for name, test := range map[string]struct {
		options       Options
		expectedLines []int
	}{
		"default":   {Options{Format: JSON}, []int{4, 5, 5, 7, 8}},
		"ack":       {Options{Format: JSON, Acknowledges: true}, []int{1, 4, 5, 5, 6, 7, 8, 9}},
		"fail fast": {Options{Format: JSON, FailsFast: true}, []int{4, 5, 5, 7}},
	} {
		c := readPipedInput(t, test.options, input)
		var lines []int
		for text := range strings.Lines(c.stdout.String()) {
			var reply struct {
				InputLine int `json:"input_line"`
			}
			if err := json.Unmarshal([]byte(text), &reply); err != nil {
				t.Fatal(err)
			}
			lines = append(lines, reply.InputLine)
		}
		if !slices.Equal(lines, test.expectedLines) || !c.Failed() || !strings.Contains(c.stdout.String(), `"assertion-failed"`) {
			t.Errorf("%s: Failed is %t, with the replies\n%s", name, c.Failed(), c.stdout)
		}
	}
	if stdout := readPipedInput(t, Options{Format: JSON}, "\n[\nnope()]").stdout.String(); !strings.HasSuffix(stdout, `"input_line":3},"input_line":2}`+"\n") {
		t.Errorf("the error lacks its own line: %s", stdout)
	}
	if stdout, _ := newSampleConsole(t, JSON).runEntries(t, "1"); strings.Contains(stdout, "input_line") {
		t.Errorf("an entry of -e has a line: %s", stdout)
	}
}

func TestExplanationsOmitAProviderCopyOfASecret(t *testing.T) {
	const module = `
-- main.tf --
resource "terraform_data" "stored" { input = sensitive("hunter2") }
-- terraform.tfstate --
{"version": 4, "resources": [{"mode": "managed", "type": "terraform_data", "name": "stored",
  "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{
  "attributes": {"id": "a", "input": {"value": "hunter2", "type": "string"}, "output": {"value": "hunter2", "type": "string"}},
  "sensitive_attributes": [[{"type": "get_attr", "value": "input"}]]}]}]}
`
	c := newTestConsole(t, service.LoadOptions{Dir: fixture.Extract(t, module)}, Options{})
	for _, entries := range []string{
		`:assert terraform_data.stored.output == "x"`, `:all :why terraform_data.stored.output == "x" ? 1 : 2`,
		"terraform_data.stored.output\nx = _\n:why x == 1\n:save", "terraform_data.stored.output == 1\nx = _\n:all :why x",
		":sensitive show\nx = terraform_data.stored.output\n:sensitive hide\n:all :why x == 1",
	} {
		if stdout, stderr := c.runEntries(t, entries); stdout+stderr == "" || strings.Contains(stdout+stderr, "hunter") {
			t.Errorf("%q prints\n%s%s", entries, stdout, stderr)
		}
	}
	if stdout, _ := c.runEntries(t, ":sensitive show\nterraform_data.stored.output"); !strings.Contains(stdout, "hunter2") {
		t.Errorf("the secret is not printed on request: %s", stdout)
	}
	if stdout, stderr := c.runEntries(t, "x = _\n:save\n:sensitive hide\n[_, x]\n:all :why x"); strings.Contains(stdout+stderr, "hunter") {
		t.Errorf("a value that was kept while secrets were shown prints\n%s%s", stdout, stderr)
	}
}
