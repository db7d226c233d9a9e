package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A module is the directory of a workload: dir, a copy of copyOf, or else generated files.
type module struct {
	dir string
	// copyOf is for work that edits the module or needs it in a Git commit.
	copyOf string
	files  files
	// committed, if there are any, go into a Git commit before files replace them.
	committed files
}

// prepare returns the module's directory.
func (m module) prepare(scratch string) (string, error) {
	if m.dir != "" {
		return m.dir, nil
	}
	dir, err := os.MkdirTemp(scratch, "module")
	if err == nil && m.copyOf != "" {
		err = os.CopyFS(dir, os.DirFS(m.copyOf))
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, ".git")), writeFiles(dir, files{".gitignore": text(".terraform\n")}), commit(dir))
	}
	if err == nil && m.committed != nil {
		err = errors.Join(writeFiles(dir, m.committed), commit(dir))
	}
	if err != nil {
		return "", err
	}
	return dir, writeFiles(dir, m.files)
}

func writeFiles(dir string, all files) error {
	for name, write := range all {
		path := filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		f, err := os.Create(path)
		if err != nil {
			return err
		}
		w := bufio.NewWriter(f)
		write(w)
		if err := errors.Join(w.Flush(), f.Close()); err != nil {
			return err
		}
	}
	return nil
}

func commit(dir string) error {
	for _, args := range []string{"init", "add .", "-c user.name=bench -c user.email= commit --no-gpg-sign -m base"} {
		cmd := exec.Command("git", strings.Fields(args)...)
		cmd.Dir = dir
		if output, err := cmd.CombinedOutput(); err != nil {
			return fmt.Errorf("%s: %w\n%s", cmd, err, output)
		}
	}
	return nil
}

func text(format string, args ...any) func(io.Writer) {
	return func(w io.Writer) { fmt.Fprintf(w, format, args...) }
}

// repeatLines writes line for each number below n, between head and tail.
func repeatLines(head, line, tail string, n int) func(io.Writer) {
	return func(w io.Writer) {
		fmt.Fprintln(w, head)
		for i := range n {
			fmt.Fprintf(w, line+"\n", i)
		}
		fmt.Fprintln(w, tail)
	}
}

func newTinyModule() module {
	return module{files: files{"main.tf": text(`variable "name" {
  default = "web"
}

locals {
  label = "${var.name}-1"
}
`)}}
}

// newChainModule has two resources of n instances, the second using the first.
func newChainModule(n int) module {
	return module{files: files{"main.tf": text(`resource "terraform_data" "first" {
  count = %[1]d
  input = count.index
}

resource "terraform_data" "second" {
  count = %[1]d
  input = element(terraform_data.first[*].id, count.index)
}
`, n)}}
}

// newStateModule has n applied instances. Instance i has the id "id-i", and holds
// the padding twice.
func newStateModule(n, padding int) module {
	input := strings.Repeat("x", padding)
	return module{files: files{
		"main.tf":           text("resource \"terraform_data\" \"item\" {\n  count = %d\n  input = %q\n}\n", n, input),
		"terraform.tfstate": state(stateResource{"item", n, func(int) string { return input }}),
	}}
}

// stateResource is a terraform_data that was applied with count.
type stateResource struct {
	name  string
	count int
	input func(index int) string
}

func state(resources ...stateResource) func(io.Writer) {
	return func(w io.Writer) {
		comma := func(n int) string { return strings.Repeat(",", min(n, 1)) }
		fmt.Fprint(w, stateHead)
		for n, r := range resources {
			fmt.Fprintf(w, comma(n)+stateResourceHead, r.name)
			for i := range r.count {
				fmt.Fprintf(w, comma(i)+stateInstance, i, r.input(i))
			}
			fmt.Fprint(w, "\n      ]\n    }")
		}
		fmt.Fprint(w, "\n  ]\n}\n")
	}
}

const (
	stateHead = `{
  "version": 4,
  "terraform_version": "1.15.5",
  "serial": 1,
  "lineage": "00000000-0000-0000-0000-000000000000",
  "outputs": {},
  "resources": [`
	stateResourceHead = `
    {
      "mode": "managed",
      "type": "terraform_data",
      "name": %q,
      "provider": "provider[\"terraform.io/builtin/terraform\"]",
      "instances": [`
	stateInstance = `
        {
          "index_key": %[1]d,
          "schema_version": 0,
          "attributes": {
            "id": "id-%[1]d",
            "input": {
              "value": %[2]q,
              "type": "string"
            },
            "output": {
              "value": %[2]q,
              "type": "string"
            },
            "triggers_replace": null
          },
          "sensitive_attributes": []
        }`
)

// itemLength is the length of each generated string.
const itemLength = len("item-00000")

// newTupleModule has local.items, a tuple of n distinct strings.
func newTupleModule(n int) module {
	return module{files: files{
		"main.tf": repeatLines("locals {\n  items = [", `    "item-%05d",`, "  ]\n}", n),
	}}
}

// newObjectModule has local.items, an object of n strings.
func newObjectModule(n int) module {
	return module{files: files{
		"main.tf": repeatLines("locals {\n  items = {", `    key%05[1]d = "item-%05[1]d"`, "  }\n}", n),
	}}
}

// newVariableModule has var.items, which converts a tuple of n strings to a list.
func newVariableModule(n int) module {
	return module{files: files{
		"main.tf":          text("variable \"items\" {\n  type = list(string)\n}\n"),
		"terraform.tfvars": repeatLines("items = [", `  "item-%05d",`, "]", n),
	}}
}
