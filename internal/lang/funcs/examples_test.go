package funcs

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/hashicorp/hcl/v2/ext/typeexpr"
	"github.com/zclconf/go-cty/cty"
	ctyjson "github.com/zclconf/go-cty/cty/json"

	"github.com/hclconsole/hclconsole/internal/lang/release"
	"github.com/hclconsole/hclconsole/internal/value"
)

// writeExampleFiles creates the files that the preconditions of the examples name, and returns their directory.
func writeExampleFiles(t *testing.T) string {
	t.Helper()
	key, err := rsa.GenerateKey(rand.Reader, 1024)
	if err != nil {
		t.Fatal(err)
	}
	ciphertext, err := rsa.EncryptPKCS1v15(rand.Reader, &key.PublicKey, []byte("hello")) //nolint:staticcheck // rsadecrypt takes this padding.
	if err != nil {
		t.Fatal(err)
	}
	directory := t.TempDir()
	for name, content := range map[string][]byte{
		"hello.txt": []byte("hello"), "url.tftpl": []byte("localhost:${port}"), "hello.enc": ciphertext,
		"key.pem": pem.EncodeToMemory(&pem.Block{Type: "RSA PRIVATE KEY", Bytes: x509.MarshalPKCS1PrivateKey(key)}),
	} {
		if err := os.WriteFile(filepath.Join(directory, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return directory
}

func TestEveryFunctionHasAnExampleThatEvaluates(t *testing.T) {
	directory, examples := writeExampleFiles(t), listExamples()
	t.Setenv("HOME", directory)
	if len(examples) != len(allEntries()) {
		t.Errorf("there are %d examples for %d functions", len(examples), len(allEntries()))
	}
	for _, function := range allEntries() {
		name := function.name()
		example, options := examples[name], Options{BaseDir: directory, Now: time.Date(2024, 3, 9, 0, 0, 0, 0, time.UTC)}
		switch name {
		case "list", "map":
			options.Release, _ = release.Parse("0.14")
		case "plantimestamp":
			options.Phase = Plan
		}
		ctx := contextFor(options)
		ctx.Variables["var"] = cty.ObjectVal(map[string]cty.Value{"token": cty.StringVal("x").Mark(value.Ephemeral)})
		ctx.Variables["local"] = cty.ObjectVal(map[string]cty.Value{"url": cty.StringVal("localhost:${port}")})
		actual, diags := evaluate(ctx, example.Expr)
		if diags.HasErrors() || !strings.Contains(example.Expr, name+"(") {
			t.Errorf("%s: the example %q does not call it, or fails: %v", name, example.Expr, diags)
			continue
		}
		if subject, isType := value.TypeOf(actual); isType {
			if text := typeexpr.TypeString(subject.Type()); text != example.Result {
				t.Errorf("%s gives %s, expected %s", example.Expr, text, example.Result)
			}
			continue
		}
		expected, diags := evaluate(ctx, example.Result)
		actualJSON, err := ctyjson.SimpleJSONValue{Value: actual}.MarshalJSON()
		expectedJSON, _ := ctyjson.SimpleJSONValue{Value: expected}.MarshalJSON()
		if err != nil || diags.HasErrors() || string(actualJSON) != string(expectedJSON) {
			t.Errorf("%s gives %s, expected %s (%v, %v)", example.Expr, actualJSON, example.Result, err, diags)
		}
	}
}
