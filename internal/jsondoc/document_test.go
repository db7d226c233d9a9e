package jsondoc

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"
	"unicode/utf8"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

func TestErrorsGivePositionWithoutValue(t *testing.T) {
	for src, expected := range map[string]string{
		"{\n  \"é\": SECRET}":                "line 2, column 8: not valid JSON: expected a value",
		"{\"a\": \"SECRET\n\"}":              "line 1, column 14: not valid JSON: expected a closing quote before",
		"{\"a\": [1,\r\n":                    "line 1, column 10: not valid JSON: it ends too early",
		`{"a": 1,}`:                          "column 9: not valid JSON: expected a name in double quotes",
		`{"a" 1}`:                            "column 6: not valid JSON: expected a colon",
		`{"a": 1 "b": 2}`:                    "column 9: not valid JSON: expected a comma or }",
		`{"a": "C:\SECRET"}`:                 "column 11: not valid JSON: expected a valid escape",
		`{} {}`:                              "column 4: not valid JSON: expected nothing more",
		"{\n<<<<<<< HEAD\n":                  "line 2, column 1: not valid JSON: a merge conflict",
		"{\"a\": \"SECRET\xe9\"}":            "column 14: the text is not UTF-8",
		`{"a": 1e10001}`:                     "column 7: a number has a decimal exponent beyond",
		strings.Repeat("1", 20_000):          "exponent limit",
		strings.Repeat("[", limit.Nesting+1): "column 1001: the JSON is nested more than",
	} {
		_, err := Parse([]byte(src), "FILE")
		if err == nil || !strings.HasPrefix(err.Error(), "FILE, line") || !strings.Contains(err.Error(), expected) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%.40q: got %v, expected %q", src, err, expected)
		}
	}
}

func TestRead(t *testing.T) {
	dir := t.TempDir()
	if _, err := Read(vfs.Disk{}, filepath.Join(dir, "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("missing file: %v", err)
	}
	if _, err := Read(vfs.Disk{}, dir); err == nil || !strings.Contains(err.Error(), "is a directory") {
		t.Errorf("directory: %v", err)
	}
	huge := filepath.Join(dir, "huge")
	if err := errors.Join(os.WriteFile(huge, nil, 0o600), os.Truncate(huge, maxBytes+1)); err != nil {
		t.Fatal(err)
	}
	if _, err := Read(vfs.Disk{}, huge); limit.FindError(err) == nil {
		t.Errorf("huge file: %v", err)
	}
}

func TestReadAllJoinsChunks(t *testing.T) {
	expected := strings.Repeat("0123456789", 50_000)
	if got, err := ReadAll(iotest.HalfReader(strings.NewReader(expected))); err != nil || string(got) != expected {
		t.Errorf("got %d bytes, %v", len(got), err)
	}
}

func TestTypeAgreesWithCty(t *testing.T) {
	for _, src := range []string{
		`"string"`, `"dynamic"`, `["map",["set","number"]]`, `["tuple",[]]`, `["tuple",["bool",["list","string"]]]`,
		`["object",{}]`, `["object",{"a":"string","b":"bool"},["a"]]`,
		`"text"`, `null`, `{}`, `["list"]`, `["list","text"]`, `["list","string","string"]`, `["object",["string"]]`, `["tuple",{"a":"string"}]`,
	} {
		got, ok := ParseType(gjson.Parse(src))
		expected, err := ctyjson.UnmarshalType([]byte(src))
		if valid := err == nil && expected != cty.NilType; ok != valid || ok && !got.Equals(expected.WithoutOptionalAttributesDeep()) {
			t.Errorf("%s: got %#v, %v; cty gives %#v, %v", src, got, ok, expected, err)
		}
	}
}

// rebuild decodes through Members, as encoding/json does with UseNumber.
func rebuild(doc *Document, node gjson.Result) any {
	switch {
	case node.IsObject():
		members := map[string]any{}
		for name, member := range doc.Members(node) {
			members[name] = rebuild(doc, member)
		}
		return members
	case node.IsArray():
		elements := []any{}
		for _, element := range doc.Members(node) {
			elements = append(elements, rebuild(doc, element))
		}
		return elements
	case node.Type == gjson.Number:
		return json.Number(node.Raw)
	}
	return node.Value()
}

func FuzzAgreesWithEncodingJSON(f *testing.F) {
	long := `"` + strings.Repeat(`x\"é\\ `, 30) + `"`
	for _, seed := range []string{
		`[]`, ` { } `, `-0.5e+3`, `01`, `[1,]`, `[1.]`, `nul`, `"\u00e9\n"`, `"\u00g9"`, "\"a\tb        \"", "[1,\v2]",
		`{"a\"b": [true, false, null, {}], "": {"c": 1}}`,
		"[\r\n\t{" + long + ":         [" + long + ", [" + long + "], []], \"b\": [" + long + "]}, 1 , [" + long + "]\n]",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, value string) {
		src := []byte(`{"root":` + value + `}`)
		doc, err := Parse(src, "FILE")
		if limit.FindError(err) != nil {
			return
		}
		if valid := json.Valid(src) && utf8.Valid(src); valid != (err == nil) {
			t.Fatalf("valid is %v, but got %v", valid, err)
		}
		// The two libraries replace halves of surrogate pairs differently.
		if err != nil || strings.Contains(strings.ToLower(value), `\ud`) {
			return
		}
		var expected map[string]any
		decoder := json.NewDecoder(strings.NewReader(string(src)))
		decoder.UseNumber()
		if err := decoder.Decode(&expected); err != nil {
			t.Fatal(err)
		}
		if got := rebuild(doc, doc.Fields["root"]); !reflect.DeepEqual(got, expected["root"]) {
			t.Fatalf("got %#v, expected %#v", got, expected["root"])
		}
	})
}
