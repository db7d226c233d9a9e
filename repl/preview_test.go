package repl

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/internal/terminal"
)

// computePreview returns the preview of entry at 80 columns. The cursor is at the first "‸", or else at the end.
func (c testConsole) computePreview(ctx context.Context, previewer *service.Previewer, entry string) string {
	before, after, _ := strings.Cut(entry, "‸")
	preview := c.preparePreview(previewer, terminal.PreviewRequest{Entry: before + after, Cursor: len(before), Width: 79})
	if preview.Compute == nil {
		return preview.Fallback
	}
	return preview.Compute(ctx)
}

func TestPreview(t *testing.T) {
	c, previewer := newSampleConsole(t, Text), service.NewPreviewer()
	c.runEntries(t, "2 * 3\nscratch = _\nlocal.sites.web")
	for entry, expected := range map[string]string{
		"var.region":                           `= "north"`,
		"scratch * 7":                          "= 42",
		"_.ports":                              "= [80, 443]",
		"x = 1 + 1":                            "= 2",
		":why local.sites.web":                 "= {ports = [80, 443]}",
		"[\nfor k, v in local.sites : k":       `= ["db 1", "web"]`,
		"module.net[0].id":                     "= (unknown: missing)",
		"upper(":                               "upper(‹string›) string",
		`upper("a`:                             `upper(‹string›) string · entry = "A"`,
		`split(",", ‸"a,b")`:                   `split(separator, ‹string›) list(string) · entry = ["a", "b"]`,
		`format("%s%s", 1, [`:                  "format(format, ‹values...›) string",
		"upper(1, ":                            `upper(string) string · entry = "1"`,
		`"${"\u001b"}[1m"`:                     `= "\x1b[1m"`,
		`"` + strings.Repeat("世", 50) + `${1}`: `= "` + strings.Repeat("世", 37) + "…",
		"var.reg":                              "",
		"1 +":                                  "",
		"1":                                    "",
		"uuid()":                               "",
		":unit var.region":                     "",
		":mode var.region":                     "",
	} {
		if actual := c.computePreview(t.Context(), previewer, entry); actual != expected {
			t.Errorf("%s: the preview is %q, expected %q", entry, actual, expected)
		}
	}
}

func TestPreviewShowsNoSecret(t *testing.T) {
	const module = `
-- main.tf --
variable "token" {
  sensitive = true
  default   = "hunter2"
}
resource "terraform_data" "copy" { input = var.token }
locals { failing = [for item in [var.token] : item.missing] }
-- terraform.tfstate --
{"version": 4, "terraform_version": "1.15.5", "resources": [
 {"mode": "managed", "type": "terraform_data", "name": "copy", "provider": "provider[\"terraform.io/builtin/terraform\"]", "instances": [{
  "attributes": {"id": "a", "input": {"value": "hunter2", "type": "string"}, "output": {"value": "hunter2", "type": "string"}},
  "sensitive_attributes": [[{"type": "get_attr", "value": "input"}]]}]}]}
`
	for _, showSensitive := range []bool{false, true} {
		c := newTestConsole(t, service.LoadOptions{Dir: fixture.Extract(t, module), ShowSensitive: showSensitive}, Options{})
		c.runEntries(t, "terraform_data.copy.output\nsaved = _\nlocal.failing\n:frame")
		previewer := service.NewPreviewer()
		for entry, expected := range map[string]string{
			"var.token": "= (sensitive value)", "[var.token": "= [(sensitive value)]", "terraform_data.copy.output": "= (sensitive value)",
			"_": "= (sensitive value)", "saved": "= (sensitive value)",
			"item": "= (sensitive value)", "nonsensitive(var.token)": "", `var.token = "hunter${3}"`: "",
		} {
			if actual := c.computePreview(t.Context(), previewer, entry); actual != expected {
				t.Errorf("%s, showSensitive %t: the preview is %q, expected %q", entry, showSensitive, actual, expected)
			}
		}
	}
}

func TestPreviewFollowsFilesAndLeavesNoTrace(t *testing.T) {
	c, previewer := newSampleConsole(t, Text), service.NewPreviewer()
	for _, content := range []string{"one", "another"} {
		fixture.WriteFile(t, filepath.Join(c.state.view.Directory(), "note.txt"), content)
		if actual := c.computePreview(t.Context(), previewer, `file("note.txt")`); actual != `= "`+content+`"` {
			t.Errorf("the preview is %q, expected %q", actual, content)
		}
	}
	fixture.WriteFile(t, filepath.Join(c.state.view.Directory(), "note.txt"), "a third text")
	if _, stderr := c.runEntries(t, "1"); stderr != "" {
		t.Errorf("the next entry printed %q", stderr)
	}
}

// TestPreviewRunsBesideEntries is most useful under the race detector.
func TestPreviewRunsBesideEntries(t *testing.T) {
	const entry = "[for i in range(300) : length([module.net[i % 2].id, terraform_data.node]) == 2][299]"
	c, previewer := newSampleConsole(t, Value), service.NewPreviewer()
	var previews sync.WaitGroup
	for _, text := range []string{":mode plan", entry, "x = 1", entry, ":reload", entry} {
		ctx, cancel := context.WithCancel(t.Context())
		preview := c.preparePreview(previewer, terminal.PreviewRequest{Entry: entry, Width: 79})
		previews.Go(func() { preview.Compute(ctx) })
		c.runEntries(t, text)
		cancel()
	}
	previews.Wait()
	if actual := c.computePreview(t.Context(), previewer, entry); actual != "= true" {
		t.Errorf("after cancellations the preview is %q", actual)
	}
}

func TestComputeIndentation(t *testing.T) {
	const unchanged = "unchanged"
	for text, expected := range map[string]string{
		"[\n": "  ", "merge({\n": "  ", "{\n  a = [\n": "    ", "{\n  a = [\n    ]": "  ", "{\n  a = [1]\n": "  ", "[\n  }": "", "{\n\ta = [ # (\n": "\t  ",
		"f(<<A\n": unchanged, "f(<<A\n  )": unchanged, "f(<<A\nA\n": "  ", "[/*\n": unchanged, "1\n": unchanged,
	} {
		actual, ok := computeIndentation(text)
		if !ok {
			actual = unchanged
		}
		if actual != expected {
			t.Errorf("%q: the indentation is %q, expected %q", text, actual, expected)
		}
	}
}
