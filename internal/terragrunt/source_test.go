package terragrunt

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/inputs"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/vfs"
	"github.com/hclconsole/hclconsole/loader"
)

func TestSourcesAsModuleCalls(t *testing.T) {
	for text, expected := range map[string]string{
		"git::https://host.test/a.git//b/c?ref=v1": "git::https://host.test/a.git//b/c?ref=v1 ",
		"git@host.test:a/b.git?ref=v1":             "git@host.test:a/b.git?ref=v1 ",
		"host.test/a/b//c":                         "host.test/a/b//c ",
		"tfr:///a/b/c?version=1.2.3":               "a/b/c 1.2.3",
		"tfr://host.test/a/b/c//d?version=1":       "host.test/a/b/c//d 1",
		"../a//b":                                  "local",
		"modules/a":                                "local",
		".":                                        "local",
	} {
		s := parseSource(text, t.TempDir())
		source, version := s.Call()
		if got := source + " " + version; s.IsLocal != (expected == "local") || !s.IsLocal && got != expected {
			t.Errorf("%s gives %+v and %q", text, s, got)
		}
	}
}

func TestDownloadInTerragruntCacheIsUsed(t *testing.T) {
	const address = "git::https://host.test/a.git"
	c := Extract(t, "-- live/unit/terragrunt.hcl --\nterraform { source = \""+address+"//app?ref=${get_env(\"REF\")}\" }")
	cached := filepath.Join(c.Unit, cacheName, hashCacheKey(filepath.ToSlash(c.Unit)), hashCacheKey(address))
	if err := os.MkdirAll(filepath.Join(cached, "app"), 0o755); err != nil {
		t.Fatal(err)
	}
	// What Terragrunt wrote for ref=v1.
	if err := os.WriteFile(filepath.Join(cached, ".terragrunt-source-version"), []byte("vN4PpUkEyKNU3wFbbsRUcBD8YLI"), 0o644); err != nil {
		t.Fatal(err)
	}
	u, err := Open(t.Context(), Options{Dir: c.Unit, Files: vfs.Disk{}, Environ: []string{"REF=v1"}})
	if err != nil || u.ModuleDir != filepath.Join(cached, "app") {
		t.Errorf("the download is not used: %v", err)
	}
	if _, err := Open(t.Context(), Options{Dir: c.Unit, Files: vfs.Disk{}, Environ: []string{"REF=v2"}}); err == nil {
		t.Error("the download of another version is used")
	}
}

func TestStateInCacheSubdirectoryIsRead(t *testing.T) {
	c := Extract(t, `
-- modules/net/main.tf --
terraform {
  backend "local" {}
}
-- live/net/terragrunt.hcl --
terraform { source = "../../modules/net" }
remote_state {
  backend = "local"
  config  = { path = "live/net/terraform.tfstate" }
}
-- live/unit/terragrunt.hcl --
dependency "net" { config_path = "../net" }
inputs = { id = dependency.net.outputs.id }
`)
	net, files := filepath.Join(c.Root, "live", "net"), vfs.NewOverlay(vfs.Disk{})
	cached := filepath.Join(net, cacheName, hashCacheKey(filepath.ToSlash(net)), hashCacheKey(parseSource("../../modules/net", net).expandAddress()))
	files.Add(filepath.Join(cached, "live", "net", "terraform.tfstate"), []byte(`{"version":4,"outputs":{"id":{"value":"real","type":"string"}},"resources":[]}`))
	u, err := Open(t.Context(), Options{Dir: c.Unit, Files: files})
	if err != nil {
		t.Fatal(err)
	}
	if given, _ := u.mergeIncludes().findInput(u.configuration, "id"); given.asStringOr("") != "real" {
		t.Errorf("the input is %#v: %s", given.value, given.describeCause())
	}
}

func TestNestedReadLimit(t *testing.T) {
	files, root := vfs.NewOverlay(vfs.Disk{}), Extract(t, "").Root
	dir := root
	for range maxNestedReads + 1 {
		files.Add(filepath.Join(dir, configName), []byte(`locals { a = try(read_terragrunt_config("d"), 1) }`))
		dir = filepath.Join(dir, "d")
	}
	if u, err := Open(t.Context(), Options{Dir: root, Files: files}); err != nil || limit.FindError(u.Diagnostics) == nil {
		t.Errorf("no limit was reached: %v", err)
	}
}

func FuzzUnit(f *testing.F) {
	for _, archive := range fixture.LoadAll(f, "testdata/*.txtar") {
		f.Add(archive.Files["live/unit/terragrunt.hcl"])
	}
	f.Add(`generate "a" {` + "\npath = \"a.tf\"\nif_exists = \"skip\"\ncontents = \"locals { a = ${run_cmd()} }\"\n}")
	root := Extract(f, "").Root
	f.Fuzz(func(t *testing.T, text string) {
		files := vfs.NewOverlay(vfs.Disk{})
		files.Add(filepath.Join(root, configName), []byte(text))
		files.Add(filepath.Join(root, "root.hcl"), []byte("inputs = { a = { b = [1] } }"))
		files.Add(filepath.Join(root, "main.tf"), []byte("variable \"a\" { type = any }\nvariable \"b\" { sensitive = true }"))
		u, err := Open(t.Context(), Options{Dir: root, Files: files, Mocks: true})
		if err != nil {
			return
		}
		staging := &loader.Staging{Dir: u.ModuleDir, FileName: u.FileName}
		project, err := loader.Load(loader.Options{Dir: root, Files: u.Files, Staging: staging, ResolveInputs: inputs.Sources{Supply: u.Supply}.Resolve})
		if err != nil {
			return
		}
		u.SetModule(project.Root.Module)
		expr, _ := syntax.ParseExpression([]byte("[inputs, local]"), "probe")
		_, _, diags := u.Evaluate(t.Context(), expr)
		if diags.HasErrors() && !u.Diagnostics.HasErrors() {
			t.Errorf("the console finds an error that loading did not: %v", diags)
		}
		if file, isPrintable := u.DescribeFile(configName); isPrintable && len(redact.Source(file).Bytes()) != len(file.Text) {
			t.Errorf("redaction changed the length of %q", file.Text)
		}
	})
}
