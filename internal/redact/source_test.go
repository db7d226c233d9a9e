package redact_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/redact"
)

// describeFile declares every variable, output, module argument and schema attribute named password a secret.
func describeFile(name, text string, format redact.Format) redact.File {
	isPassword := func(name string) bool { return name == "password" }
	return redact.File{
		Name: name, Text: []byte(text), Format: format, IsSecretVariable: isPassword, IsSecretOutput: isPassword,
		IsSecretModuleArgument: func(_, name string) bool { return isPassword(name) },
		IsSecretArgument: func(_, path []string) bool {
			return isPassword(path[0]) || len(path) > 1 && path[0] == "user" && isPassword(path[1])
		},
	}
}

type sourceCase struct {
	name, text string
	format     redact.Format
}

// In each case, hunter and 4242 are secrets, and visible is not.
func listSourceCases() []sourceCase {
	var cases []sourceCase
	add := func(name string, format redact.Format, texts ...string) {
		for _, text := range texts {
			cases = append(cases, sourceCase{name, text, format})
		}
	}
	const local = "\nlocals { b = \"visible\" }\n"
	add("main.tf", redact.Module,
		"variable \"b\" { default = \"visible\" }\nvariable \"a\" {\n  default = { hunter = [4242, <<E\nhunter\nE\n] }\n  sensitive = true\n}\n",
		"variable \"a\" {\n  default = hunter.hunter\n  ephemeral = true\n  description = \"visible\"\n}\n",
		"variable \"a\" {\n  default = \"visible\"\n  sensitive = false\n}\n",
		"variable \"a\" {\n  defualt = \"hunter\"\n  sensitive = \"yes\"\n}"+local,
		"varaible \"a\" {\n  default = \"hunter\"\n  sensitive = true\n}"+local,
		`variable "password" { type = object({ visible = optional(map(string), { hunter = "hunter" }) }) }`,
		`locals { a = [sensitive({ hunter = f("a${4242}hunter") }), core::sensitive("hunter"), nonsensitive("visible")] }`,
		"output \"password\" {\n  value = [\"hunter\", 4242]\n  description = \"visible\"\n}",
		"module \"m\" {\n  source = \"git::https://hunter:hunter@example.com/m?sshkey=hunter&ref=visible\"\n  password = hunter\n}",
		`module "m" { password = yamldecode(file("visible.yaml")) }`,
		`module "m" { password = [for visible in ["hunter"] : visible] }`,
		"provider \"p\" {\n  token = \"hunter-${var.x}\"\n  region = \"visible\"\n  login { dsn = \"hunter\" }\n  password = 4242\n}",
		"terraform {\n  backend \"s3\" {\n    secret_key = \"hunter\"\n    bucket = \"visible\"\n  }\n}",
		"terraform {\n  required_version = \"visible\"\n  encryption {\n    key_provider \"pbkdf2\" \"k\" { passphrase = \"hunter\" }\n  }\n}",
		`data "terraform_remote_state" "s" { config = { token = "hunter", bucket = "visible" } }`,
		`resource "t" "n" { user = [{ "password" = "hunter", name = "visible" }] }`,
		"resource \"t\" \"n\" {\n  name = \"visible\"\n  dynamic \"user\" {\n    content { password = \"hunter\" }\n  }\n}",
		"resource \"t\" \"n\" {\n  provisioner \"file\" {\n    connection {\n      private_key = \"hunter\"\n      host = \"visible\"\n    }\n  }\n}",
		"check \"visible\" {\n  data \"t\" \"n\" { password = \"hunter\" }\n}",

		// The rest have syntax errors.
		"variable \"a\" {\n  default = \"hunter\n  hunter=\n  hunter\"\n  sensitive = true\n}"+local,
		"variable \"a\" {\n  default = “a#hunter”\n  sensitive = true\n  description = \"visible\"\n}\n",
		"variable \"a\" {\n  default = [\"hunter\"\n  sensitive = true\n}"+local,
		`variable "a" { default = "hunter", sensitive = true }`+local,
		`variable "a" { sensitive = true, default = { hunter = 4242 } }`+local,
		`variable "password" { type = object({ visible = optional(string, "hunter") }) ]`,
		"locals {\n  b = \"visible\"\n  a = sensitive(“hunter”\n}\n",
		"provider \"p\" {\n  token = \"hunter\n  region = \"visible\"\n}\n",
		"provider \"p\" {\n  region = \"visible\"\n  token \"hunter\"\n}\n",
		"provider \"p\" {\n  region = \"visible\"\n  token: hunter\n}\n",
		"provider \"p\" {\n  region = \"visible\"\n  token hunter\n}\n",
		"provider \"p\" {\n  features {}}\n  token = \"hunter\"\n}"+local,
		"resource \"t\" \"n\" {\n  name = \"visible\"\n  password = \"hun\"hunter\"\n}\n",
		"resource \"t\" \"n\" {\n  tags = { a = \"visible\"\n  password = \"hunter\"\n}\n",
		"resource \"t\" \"n\" {\n  name = [\"visible\"\n  password = \"hunter\"\n}\n",
		"module \"m\" {\n  name = \"visible\"\n  password = \"hunter\"\n  password = \"hunter\"\n}\n",
	)
	add("main.tf.json", redact.Module,
		`{"variable": {"a": {"default": {"hunter": [4242, "${hunter.a}"]}, "sensitive": true}, "b": {"default": "visible"}}}`,
		`{"variable": {"password": {"type": "object({a = optional(string, \"hunter\")})", "description": "visible"}}}`,
		`{"locals": {"a": "\t${sensitive(\"hunter\")}", "b": "visible", "c": "${sensitive(\"hunter\""}}`,
		`{"provider": {"p": [{"token": "hunter", "region": "visible"}]}}`,
		`{"resource": {"t": {"n": {"user": [{"password": "hunter"}], "password": "${var.visible}"}}}}`,
		"{\"variable\": {\"visible\": {\"sensitive\": true,\n\"type: \"string\", \"default\": \"hunter\"}}}",
		`{"variable": {"visible": {"default": {"hunter": 4242,}}}}`,
	)
	add("a.tftest.hcl", redact.Test,
		"variables {\n  password = \"hunter\"\n  name = \"visible\"\n}\nrun \"r\" {\n  variables { password = 4242 }\n}",
		"variable \"a\" {\n  ephemeral = true\n  default = \"hunter\"\n}\nprovider \"p\" {\n  token = \"hunter\"\n  region = \"visible\"\n}",
		"mock_provider \"p\" {\n  alias = \"visible\"\n  mock_resource \"t\" { defaults = { result = \"hunter\" } }\n}",
	)
	add("terragrunt.hcl", redact.Terragrunt,
		`inputs = merge(local.a, { password = "hunter", name = "visible" })`,
		`remote_state { config = { secret_key = "hunter", bucket = "visible" } }`,
		"generate \"p\" {\n  path = \"visible\"\n  contents = \"token = \\\"hunter\\\"\"\n}",
	)
	add(".hclconsole.hcl", redact.Settings,
		"workspace = \"visible\"\nroot \"a\" {\n  stand_in \"data.t.n\" { token = \"hunter\" }\n}",
		"workspace = \"visible\"\nroot \"a\" {\n  stand_in \"data.t.n\" {\n    token = \"hunter\n  }\n}",
	)
	return cases
}

func TestSourceRedactsSecretsAndNothingElse(t *testing.T) {
	for _, c := range listSourceCases() {
		redacted := string(redact.Source(describeFile(c.name, c.text, c.format)).Bytes())
		if strings.Contains(redacted, "hunter") || strings.Contains(redacted, "4242") ||
			strings.Count(redacted, "visible") != strings.Count(c.text, "visible") {
			t.Errorf("%s\nis redacted as\n%s", c.text, redacted)
		}
	}
}

func findRange(file redact.File, part string) hcl.Range {
	start := bytes.Index(file.Text, []byte(part))
	return hcl.Range{Filename: file.Name, Start: hcl.Pos{Byte: start}, End: hcl.Pos{Byte: start + len(part)}}
}

func TestSourceRedactsLiteralsInSuppliedRanges(t *testing.T) {
	file := describeFile("terragrunt.hcl", `locals { a = [upper("one"), "one"] }`, redact.Terragrunt)
	file.SecretRanges = []hcl.Range{findRange(file, `upper("one")`)}
	if actual, expected := string(redact.Source(file).Bytes()), `locals { a = [upper("***"), "one"] }`; actual != expected {
		t.Errorf("the text is %s, expected %s", actual, expected)
	}
}

func TestOverlapsSecretCoversTheWholeExpression(t *testing.T) {
	file := describeFile("main.tf", "module \"m\" {\n  password = yamldecode(file(\"a\")).key\n  name = \"**\"\n}\n"+
		"output \"password\" { value = var.x }", redact.Module)
	text := redact.Source(file)
	for part, expected := range map[string]bool{".key": true, `"**"`: false, "var.x": false} {
		if actual := text.OverlapsSecret(findRange(file, part)); actual != expected {
			t.Errorf("OverlapsSecret(%s) = %t, expected %t", part, actual, expected)
		}
	}
}

func TestURLsRemovesCredentials(t *testing.T) {
	actual := redact.URLs(`cannot clone "https://user:pass@example.com/a?sshkey=key&ref=v1&depth=1"`)
	if expected := `cannot clone "https://…@example.com/a?sshkey=…&ref=v1&depth=1"`; actual != expected {
		t.Errorf("URLs = %s, expected %s", actual, expected)
	}
}

// FuzzSource checks that redaction only replaces bytes within a line with '*'.
func FuzzSource(f *testing.F) {
	for _, c := range listSourceCases() {
		f.Add(c.text, strings.HasSuffix(c.name, ".json"), uint8(c.format))
	}
	f.Fuzz(func(t *testing.T, text string, isJSON bool, format uint8) {
		name := map[bool]string{false: "main.tf", true: "main.tf.json"}[isJSON]
		redacted := redact.Source(describeFile(name, text, redact.Format(format)%(redact.Settings+1))).Bytes()
		if !slices.EqualFunc([]byte(text), redacted, func(before, after byte) bool { return before == after || after == '*' && before != '\n' }) {
			t.Errorf("%q is redacted as %q", text, redacted)
		}
	})
}

// A typo in the punctuation of a secret's block puts its line into an error.
func TestSourceRedactsSecretsWhenAnyPunctuationIsDeleted(t *testing.T) {
	const text = `provider "p" {
  features {}
  token = "hunter-${var.x}"
  login {
    dsn = "hunter"
  }
}
variable "a" {
  default   = ["hunter", { hunter = "hunter" }]
  sensitive = true
}
module "m" {
  names    = ["a", "b"]
  password = join("hunter", ["hunter"])
}
resource "t" "n" {
  tags     = { a = "b" }
  password = "hunter"
}
`
	for offset, character := range text {
		if !strings.ContainsRune(`"{}[]()=,$`, character) {
			continue
		}
		edited := text[:offset] + text[offset+1:]
		if redacted := redact.Source(describeFile("main.tf", edited, redact.Module)).Bytes(); bytes.Contains(redacted, []byte("hunter")) {
			t.Errorf("without the %c at byte %d, the text is redacted as\n%s", character, offset, redacted)
		}
	}
}

func TestCallsSensitive(t *testing.T) {
	for entry, expected := range map[string]bool{
		`:set a = sensitive ("b"`: true, `"${core::sensitive(1)}"`: true, `nonsensitive(a)`: false, `var.sensitive`: false, `a = "b`: false,
	} {
		if actual := redact.CallsSensitive(entry); actual != expected {
			t.Errorf("CallsSensitive(%s) = %t, expected %t", entry, actual, expected)
		}
	}
}
