// Package export encodes results, plans and reports for other programs: as JSON, as SARIF, as GitHub annotations and as Markdown.
// It takes its messages and its redaction from package render. The JSON field names are a stable interface.
package export

import (
	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/render"
)

// marshalOptions sort map keys, replace invalid UTF-8 (after which two keys may be equal), and encode a nil slice or map as null.
var marshalOptions = json.JoinOptions(
	json.Deterministic(true), json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true),
	jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true), jsontext.EscapeForJS(true),
)

// EncodeJSON returns record on one line. Characters that a terminal or a CI runner would interpret are escaped.
func EncodeJSON[Record any](record Record) string {
	text, err := json.Marshal(record, marshalOptions)
	if err != nil {
		return EncodeJSON(map[string]diagnosticJSON{"error": {Code: code.InternalError, Summary: "Cannot write JSON", Detail: err.Error()}})
	}
	// EncodeJSON has the same escape syntax as HCL.
	return escape.Log(escape.Source(string(text) + "\n"))
}

// converter builds JSON records. It redacts what its Printer redacts.
type converter struct{ render.Printer }
