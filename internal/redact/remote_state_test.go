package redact_test

import (
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/redact"
)

func TestMarkBackendCredentials(t *testing.T) {
	text := cty.StringVal("text")
	config := cty.ObjectVal(attributes{"bucket": text, "encrypt": cty.True, "secret_key": text, "assume_role": cty.ObjectVal(attributes{"external_id": text})})
	object := cty.ObjectVal(attributes{"backend": text, "config": config})
	marked := redact.MarkBackendCredentials("terraform_remote_state", object)
	expectMarked(t, marked, "config")
	expectMarked(t, marked.GetAttr("config"), "assume_role", "secret_key")
	expectMarked(t, redact.MarkBackendCredentials("other_type", object))
}
