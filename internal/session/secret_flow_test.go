package session

import (
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

func TestSecretsAreTracedToTheirSources(t *testing.T) {
	t.Chdir(fixture.Extract(t, `
-- main.tf --
variable "indirect" { default = "a" }
variable "iterated" { default = {} }
variable "public" { default = "b" }
variable "token" {
  sensitive = true
  default   = "hunter2"
}
locals { forwarded = var.indirect }
module "m" {
  source   = "./m"
  for_each = var.iterated
  secret   = "${local.forwarded}${each.value}"
  name     = var.public
}
-- m/main.tf --
variable "secret" { sensitive = true }
variable "name" {}
`))
	for _, showSensitive := range []bool{false, true} {
		snapshot := loadSnapshot(t, Options{ShowSensitive: showSensitive})
		configuration := snapshot.Configuration(snapshot.Choice.Release)
		for name, variable := range configuration.Root().Variables {
			if actual, expected := configuration.IsSecretVariable(variable), name != "public" && !showSensitive; actual != expected {
				t.Errorf("ShowSensitive=%t: var.%s is secret: %t", showSensitive, name, actual)
			}
		}
		if text := string(snapshot.Source("main.tf")); strings.Contains(text, "hunter2") != showSensitive || !strings.Contains(text, "var.public") {
			t.Errorf("ShowSensitive=%t: the source text is\n%s", showSensitive, text)
		}
		if strings.Contains(string(snapshot.RedactedModuleSource("main.tf")), "hunter2") {
			t.Errorf("ShowSensitive=%t: RedactedModuleSource contains the secret", showSensitive)
		}
	}
}
