package settings

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func TestParseErrorsHaveALineNumber(t *testing.T) {
	for text, expected := range map[string]string{
		"\nvar_file = []":                                       `:2: Unsupported argument`,
		"root \"a\" {\n providers = true\n}":                    ":2: Invalid setting: A file in the repository cannot run a program",
		"root \"a\" {\n environment \"e\" {\n state = []\n}\n}": ":3: Invalid setting: state is a string",
		`var_files = "a"`:                                       "var_files is a list of string",
		`var_files = [null]`:                                    "var_files is a list of string",
		`var_files = [for x in ["a"] : x]`:                      "no loop or operator",
		`workspace = file("x")`:                                 "Function calls not allowed",
		`workspace = "${env}"`:                                  "Unknown variable",
		`workspace = "a b"`:                                     "URL path",
		`terraform_version = 1.10`:                              "write it in quotes",
		`terraform_version = "new"`:                             "is not a version",
		`modes = ["pln"]`:                                       `Did you mean "plan"`,
		`root "../a" {}`:                                        "not a path below",
		`exclude = ["a["]`:                                      "is not a pattern",
		`exclude = ["a/{b"]`:                                    "is not a pattern",
		`stand_in "aws_vpc.a" {}`:                               "is for a data source",
		`stand_in "data.a.b" { c = var.d }`:                     "cannot refer to anything",
		"environment \"a\" {}\nenvironment \"a\" {}":            ":2: Invalid setting: There is an environment",
		"root \"a\" {":                                          ":1: Unclosed configuration block",
		"#" + strings.Repeat("x", maxBytes):                     "is larger than 1 MB",
	} {
		if _, err := parseFile("/repo/"+Name, []byte(text)); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%.60q: actual %v, expected %q", text, err, expected)
		}
	}
}

func TestLaterAndEnvironmentSettingsTakePrecedence(t *testing.T) {
	const text = `
workspace = "top"
var_files = ["top.tfvars"]
environment "prod" { workspace = "live" }
root "envs/**" {
  workspace = "any"
  var_files = ["${root.dir}/${environment}.tfvars"]
}
root "./envs/b/" {
  environment "dev" {}
}
`
	repo, err := filepath.Abs("/repo")
	if err != nil {
		t.Fatal(err)
	}
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, encoded := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"), utf16} {
		f, err := parseFile(filepath.Join(repo, Name), []byte(encoded))
		if err != nil {
			t.Fatal(err)
		}
		for _, c := range []struct{ dir, environment, expected string }{
			{".", "prod", "[prod] live top.tfvars"},
			{"envs/a/deep", "prod", "[prod] live top.tfvars envs/a/deep/prod.tfvars"},
			{"envs/b", "dev", "[prod dev] any top.tfvars envs/b/dev.tfvars"},
		} {
			dir := filepath.Join(repo, c.dir)
			s, err := f.Resolve(dir, c.environment)
			actual := fmt.Sprint(f.ListEnvironments(dir), " ", s.Workspace)
			for _, file := range s.VarFiles {
				actual += " " + f.makeRelative(file.Path)
			}
			if err != nil || actual != c.expected {
				t.Errorf("%s: actual %q, %v; expected %q", c.dir, actual, err, c.expected)
			}
		}
	}
}

func FuzzSettings(f *testing.F) {
	f.Add("root \"a/*\" {\n var_files = [\"${root.name}\"]\n environment \"e\" {\n stand_in \"data.a.b[0]\" { c = 1 }\n}\n}")
	f.Add(`workspace = true ? root["name"] : null`)
	f.Fuzz(func(t *testing.T, text string) {
		file, err := parseFile("/repo/"+Name, []byte(text))
		if err == nil {
			_, err = file.Resolve("/repo/a/b", "e")
		}
		if err != nil && !strings.Contains(err.Error(), Name) {
			t.Errorf("the error names no file: %v", err)
		}
	})
}
