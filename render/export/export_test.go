package export

import (
	"encoding/json/jsontext"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/render"
)

// fields maps a gjson path to the JSON text that is expected there, or to "" if the path must not exist.
type fields map[string]string

func expectFields(t *testing.T, document string, expected fields) {
	t.Helper()
	if !jsontext.Value(document).IsValid() {
		t.Fatalf("invalid JSON: %s", document)
	}
	for path, text := range expected {
		if actual := gjson.Get(document, path).Raw; actual != text {
			t.Errorf("%s is %s, expected %s", path, actual, text)
		}
	}
}

type attributes = map[string]cty.Value

func newSecret() cty.Value { return cty.StringVal("hunter2").Mark(value.Sensitive) }

// newPrinter returns a printer for which every file is redacted as a whole.
func newPrinter() render.Printer { return render.Printer{Source: func(string) []byte { return nil }} }

func newRange(filename string, line int) *hcl.Range {
	return &hcl.Range{Filename: filename, Start: hcl.Pos{Line: line}, End: hcl.Pos{Line: line}}
}

func newError(title code.Titled, filename, detail string) diag.Diagnostic {
	diagnostic := diag.New(diag.Error, title, newRange(filename, 7), detail)
	diagnostic.Modes, diagnostic.Location = []evalmode.Mode{evalmode.Plan}, *diagnostic.Subject
	return diagnostic
}

func TestEncodeJSONEscapesWhatATerminalInterprets(t *testing.T) {
	for text, expected := range map[string]string{"\x1b[2J": `"\u001b[2J"`, "\u202e": `"\u202e"`, "\u009b": `"\u009b"`, "\xff": `"\ufffd"`, "<é>": `"<é>"`} {
		if actual := EncodeJSON(text); actual != expected+"\n" {
			t.Errorf("EncodeJSON(%q) = %s, expected %s", text, actual, expected)
		}
	}
}
