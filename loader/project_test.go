package loader

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/fixture"
)

func TestInvalidOptions(t *testing.T) {
	dir := fixture.Files{"main.tf": ""}.Extract(t)
	for expected, options := range map[string]Options{
		"does not exist":          {Dir: filepath.Join(dir, "nope")},
		"is not a directory":      {Dir: filepath.Join(dir, "main.tf")},
		"is not a workspace name": {Dir: dir, Workspace: "../a"},
	} {
		if _, err := Load(options); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %q", err, expected)
		}
	}
	assertEqual(t, "empty", loadFiles(t, fixture.Files{"notes.txt": "", ".#main.tf": "{", "main.tf~": "{", "#main.tf#": "{"}, Options{}).Empty, true)
}

func TestStatePath(t *testing.T) {
	const local = "terraform {\n backend \"local\" {\n path = \"s/${var.env}.tfstate\"\n workspace_dir = \"w\"\n }\n}\nvariable \"env\" { default = \"a\" }\n"
	const partial = "terraform {\n backend \"local\" {}\n}\n"
	const stub = `{"version": 3, "backend": {"type": "local", "config": {"path": "given.tfstate", "workspace_dir": null}}}`
	for _, test := range []struct {
		module   fixture.Files
		options  Options
		expected string
	}{
		{fixture.Files{}, Options{}, "default  terraform.tfstate"},
		{fixture.Files{".terraform/environment": "dev\r\n"}, Options{}, "dev  terraform.tfstate.d/dev/terraform.tfstate"},
		{fixture.Files{"d/environment": "dev"}, Options{Environ: []string{"TF_DATA_DIR=d"}}, "dev  terraform.tfstate.d/dev/terraform.tfstate"},
		{fixture.Files{".terraform/environment": "dev"}, Options{Environ: []string{"TF_WORKSPACE=default"}}, "default  terraform.tfstate"},
		{fixture.Files{"main.tf": local}, Options{}, "default  s/a.tfstate"},
		{fixture.Files{"main.tf": local}, Options{Workspace: "x", Environ: []string{"TF_WORKSPACE=y"}}, "x  w/x/terraform.tfstate"},
		{fixture.Files{"main.tf": partial, ".terraform/terraform.tfstate": stub}, Options{}, "default  given.tfstate"},
		{fixture.Files{"main.tf": partial, "override.tf.json": `{"terraform": {"backend": {"s3": {}}}}`}, Options{}, "default s3 "},
		{fixture.Files{"main.tf.json": `{"terraform": {"cloud": {"workspaces": {"name": "prod"}}}}`}, Options{}, "prod cloud "},
	} {
		p := loadFiles(t, test.module, test.options)
		assertDiagnostics(t, append(p.Diagnostics, p.Root.Diagnostics...))
		state := filepath.ToSlash(strings.TrimPrefix(p.StatePath, p.Dir+string(filepath.Separator)))
		assertEqual(t, "workspace, backend and state", p.Workspace+" "+p.Backend+" "+state, test.expected)
	}
}

func TestLockFile(t *testing.T) {
	p := loadFiles(t, fixture.Files{".terraform.lock.hcl": "provider \"registry.opentofu.org/hashicorp/aws\" {\n version = \"5.1.0\"\n}\n"}, Options{})
	assertEqual(t, "version", p.Locked[addr.ParseProvider("aws")], "5.1.0")
	p = loadFiles(t, fixture.Files{".terraform.lock.hcl": "<<<<<<< HEAD\n", ".terraform/modules/modules.json": "{"}, Options{})
	assertDiagnostics(t, p.Diagnostics, ".terraform/modules/modules.json:1 Failed to read module manifest",
		".terraform.lock.hcl:1 Failed to read dependency lock file")
}

func TestEncodings(t *testing.T) {
	utf16 := func(text string) string {
		encoded, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		if err != nil {
			t.Fatal(err)
		}
		return encoded
	}
	p := loadFiles(

		t, fixture.Files{
			"a é.tf": "\ufeffvariable \"v\" {}\r\n", "b.tf": utf16("locals {\r\n b = \"é\"\r\n}\r\n"), "c.tf.json": "\ufeff" + `{"locals": {"c": 1}}`,
		}, Options{})

	file := p.ParseVariableFile("terraform.tfvars", []byte(utf16("v = \"é\"\r\n")))
	const rejected = ":1 Terraform cannot read this file"
	assertDiagnostics(t, append(p.Root.Diagnostics, file.Diagnostics...), "b.tf"+rejected, "c.tf.json"+rejected, "terraform.tfvars"+rejected)
	assertEqual(t, "errors", p.Root.Diagnostics.HasErrors(), false)
	assertEqual(t, "values", evaluateToJSON(t, p.Root.Locals["b"].Expr)+evaluateToJSON(t, p.Root.Locals["c"].Expr)+
		evaluateToJSON(t, file.Assignments[0].Expr), `"é"1"é"`)
}

func TestTofuFilesReplaceTerraformFiles(t *testing.T) {
	module := fixture.Files{"a.tf": "locals { a = 1 }", "a.tofu": "locals { a = 2 }", "a.tf.json": `{"locals": {"b": 1}}`}
	root := loadFiles(t, module, Options{}).Root
	assertDiagnostics(t, root.Diagnostics)
	assertEqual(t, "either", evaluateToJSON(t, root.Locals["a"].Expr)+evaluateToJSON(t, root.Locals["b"].Expr), "21")
	root = loadFiles(t, module, Options{Dialect: TerraformOnly}).Root
	assertDiagnostics(t, root.Diagnostics, "OpenTofu files are ignored")
	assertEqual(t, "Terraform", evaluateToJSON(t, root.Locals["a"].Expr), "1")
}

func BenchmarkTiny(b *testing.B) {
	dir := fixture.Files{"main.tf": "variable \"a\" { default = 1 }\nlocals { b = var.a + 1 }\noutput \"c\" { value = local.b }\n"}.Extract(b)
	for b.Loop() {
		mustLoad(b, Options{Dir: dir})
	}
}

// BenchmarkLarge loads the directory in HCLCONSOLE_BENCH_DIR, or else 100 generated files.
func BenchmarkLarge(b *testing.B) {
	dir := os.Getenv("HCLCONSOLE_BENCH_DIR")
	if dir == "" {
		module := fixture.Files{}
		for i := range 1000 {
			module[fmt.Sprintf("m%d/%d.tf", i%10, i%100)] += fmt.Sprintf(
				"variable \"v%[1]d\" {\n  type = map(string)\n  default = {}\n}\n"+
					"resource \"a_b\" \"r%[1]d\" {\n  count = length(var.v%[1]d) > 0 ? 1 : 0\n  tags = merge(var.v%[1]d, { Name = \"r-${count.index}\" })\n}\n", i)
		}
		for i := range 10 {
			module["main.tf"] += fmt.Sprintf("module \"m%[1]d\" { source = \"./m%[1]d\" }\n", i)
		}
		dir = module.Extract(b)
	}
	for b.Loop() {
		for tree := range mustLoad(b, Options{Dir: dir}).Root.All() {
			if tree.Diagnostics.HasErrors() {
				b.Fatal(tree.Diagnostics)
			}
		}
	}
}
