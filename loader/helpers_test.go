package loader

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

func loadFiles(t testing.TB, files fixture.Files, options Options) *Project {
	t.Helper()
	options.Dir = files.Extract(t)
	return mustLoad(t, options)
}

func mustLoad(t testing.TB, options Options) *Project {
	t.Helper()
	p, err := Load(options)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// formatDiagnostics lists diagnostics as "FILE:LINE TITLE".
func formatDiagnostics(diags ...*hcl.Diagnostic) []string {
	var list []string
	for _, diagnostic := range diags {
		if diagnostic != nil && diagnostic.Subject != nil {
			list = append(list, fmt.Sprintf("%s:%d %s", diagnostic.Subject.Filename, diagnostic.Subject.Start.Line, diagnostic.Summary))
		} else if diagnostic != nil {
			list = append(list, diagnostic.Summary)
		}
	}
	return list
}

func assertDiagnostics(t *testing.T, diags hcl.Diagnostics, expected ...string) {
	t.Helper()
	if got := formatDiagnostics(diags...); !slices.Equal(got, expected) {
		t.Errorf("diagnostics:\n got %q\nexpected %q", got, expected)
	}
}

func assertEqual[T comparable](t *testing.T, description string, got, expected T) {
	t.Helper()
	if got != expected {
		t.Errorf("%s: got %v, expected %v", description, got, expected)
	}
}

func encodeJSON(t *testing.T, value cty.Value) string {
	t.Helper()
	text, err := ctyjson.SimpleJSONValue{Value: value}.MarshalJSON()
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func evaluateToJSON(t *testing.T, expr hcl.Expression) string {
	t.Helper()
	value, diags := expr.Value(nil)
	if diags.HasErrors() {
		t.Fatal(diags)
	}
	return encodeJSON(t, value)
}

func mustChild(t *testing.T, tree *Tree, names ...string) *Tree {
	t.Helper()
	for _, name := range names {
		var diagnostic *hcl.Diagnostic
		tree, diagnostic = tree.Child(name)
		if diagnostic != nil {
			t.Fatal(diagnostic)
		}
	}
	return tree
}
