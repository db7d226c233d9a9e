package main

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
)

// findInstalledProgram finds a real program, skipping the fake of the same name that comes first on PATH.
func findInstalledProgram(t *testing.T, name string) string {
	t.Helper()
	for _, dir := range filepath.SplitList(os.Getenv("PATH"))[1:] {
		if path, err := exec.LookPath(filepath.Join(dir, name)); err == nil {
			return path
		}
	}
	t.Skip(name + " is not installed")
	return ""
}

// TestGet runs the real programs against a registry on the loopback interface and a Git repository on the disk.
func TestGet(t *testing.T) {
	for name, version := range map[string]string{"terraform": "latest", "tofu": "tofu-latest"} {
		t.Run(name, func(t *testing.T) {
			binary, work := findInstalledProgram(t, name), t.TempDir()
			write := func(name, content string) { fixture.WriteFile(t, filepath.Join(work, name), content) }
			repo := "git::file://" + filepath.ToSlash(filepath.Join(work, "repo"))
			write("repo/leaf/main.tf", `output "o" { value = "leaf" }`)
			write("repo/1.0.0/main.tf", fmt.Sprintf("variable \"v\" {}\nmodule \"leaf\" { source = %q }\n",
				repo+"//leaf")+`output "o" { value = "${var.v} ${module.leaf.o}" }`)
			write("repo/2.0.0/main.tf", "variable \"v\" {}\n"+`output "o" { value = "two" }`)
			fixture.CommitAll(t, filepath.Join(work, "repo"))
			registry := http.NewServeMux()
			registry.HandleFunc("/a/b/c/versions", func(w http.ResponseWriter, _ *http.Request) {
				_, _ = io.WriteString(w, `{"modules": [{"versions": [{"version": "1.0.0"}, {"version": "2.0.0"}]}]}`)
			})
			registry.HandleFunc("/a/b/c/{version}/download", func(w http.ResponseWriter, r *http.Request) {
				w.Header().Set("X-Terraform-Get", repo+"//"+r.PathValue("version"))
				w.WriteHeader(http.StatusNoContent)
			})
			server := httptest.NewServer(registry)
			defer server.Close()
			write("cli.tfrc", fmt.Sprintf(`host "registry.test" { services = { "modules.v1" = "%s/" } }`, server.URL))
			call := func(constraint string) {
				write("root/main.tf", fmt.Sprintf("module \"a\" { source = %q }\n", repo+"-absent")+
					fmt.Sprintf("module \"m\" {\n source = \"registry.test/a/b/c\"\n version = %q\n v = \"one\"\n}\n", constraint))
			}
			expect := func(expected string, args ...string) {
				t.Helper()
				cmd := newCommand(t, work, append(args, "--terraform-version", version, "root")...)
				cmd.Env = append(cmd.Env, "HOME="+work, "XDG_CACHE_HOME="+filepath.Join(work, "cache"), "TF_CLI_CONFIG_FILE="+filepath.Join(work, "cli.tfrc"),
					"PATH="+filepath.Dir(binary)+string(filepath.ListSeparator)+os.Getenv("PATH"))
				if output, _ := cmd.CombinedOutput(); !strings.Contains(string(output), expected) {
					t.Fatalf("%v: expected %q in:\n%s", args, expected, output)
				}
			}

			call("~> 1.0")
			expect("repo-absent: "+name+" failed", "get")
			expect(`"one leaf"`, "-e", "module.m.o")
			expect("downloaded registry.test/a/b/c ~> 1.0", "get", "--update")
			call("~> 2.0")
			expect("unknown: missing", "-e", "module.m.o")
			expect("downloaded registry.test/a/b/c ~> 2.0", "get")
			expect(`"two"`, "-e", "module.m.o")
			if entries, _ := os.ReadDir(filepath.Join(work, "root")); len(entries) != 1 {
				t.Errorf("the module's directory contains %v", entries)
			}
		})
	}
}
