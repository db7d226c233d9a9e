package redact_test

import (
	"slices"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/redact"
)

func TestSecretReferences(t *testing.T) {
	for name, text := range map[string]string{
		"main.tf":      "provider \"acme\" {\n  region = var.region\n  token = var.token\n}\nlocals { a = [var.public, sensitive(local.key)] }\n",
		"main.tf.json": `{"provider": {"acme": {"region": "${var.region}", "token": "${var.token}"}}, "locals": {"a": "${sensitive(local.key)}"}}`,
	} {
		var actual []string
		for _, reference := range redact.Source(redact.File{Name: name, Text: []byte(text)}).SecretReferences() {
			actual = append(actual, reference.Traversal.RootName()+"."+reference.Traversal[1].(hcl.TraverseAttr).Name)
		}
		if expected := []string{"var.token", "local.key"}; !slices.Equal(actual, expected) {
			t.Errorf("%s has the secret references %q, expected %q", name, actual, expected)
		}
	}
}
