package main

import (
	"fmt"
	"io"
)

// A repository compares check --recursive with one run for each of its root modules.
type repository struct{ roots int }

func (r repository) title() string { return fmt.Sprintf("`check --recursive`, %d roots", r.roots) }

func rootDir(n int) string { return fmt.Sprintf("stacks/s%03d", n) }

// module gives each root files of its own, and calls of the same AWS modules, as a monorepo has.
func (r repository) module() module {
	const shared, perRoot, perModule = 4, 15, 25
	resources := func(w io.Writer, name string, count int) {
		for n := range count {
			fmt.Fprintf(w, `
resource "aws_sqs_queue" "%[1]s_%[2]d" {
  name = "${var.name}-%[1]s-%[2]d"
  tags = merge({ Name = upper(var.name) }, { for k in ["team", "tier"] : k => "${k}-%[2]d" })
}

resource "aws_ssm_parameter" "%[1]s_%[2]d" {
  name  = "/${var.name}/%[1]s/%[2]d"
  type  = "String"
  value = aws_sqs_queue.%[1]s_%[2]d.url
}
`, name, n)
		}
	}
	all := files{}
	for m := range shared {
		all[fmt.Sprintf("modules/m%d/main.tf", m)] = func(w io.Writer) {
			fmt.Fprintln(w, `variable "name" { type = string }`)
			resources(w, fmt.Sprint("m", m), perModule)
		}
	}
	for n := range r.roots {
		all[rootDir(n)+"/main.tf"] = func(w io.Writer) {
			fmt.Fprintf(w, "provider \"aws\" { region = \"eu-west-1\" }\nvariable \"name\" { default = \"s%d\" }\n", n)
			for m := range shared {
				fmt.Fprintf(w, "module \"m%[1]d\" {\n  source = \"../../modules/m%[1]d\"\n  name   = var.name\n}\n", m)
			}
			resources(w, fmt.Sprint("s", n), perRoot)
		}
	}
	return module{files: all}
}

func (r repository) measure(b bench) ([]row, error) {
	dir, err := r.module().prepare(b.scratch)
	if err != nil {
		return nil, err
	}
	measured := row{name: r.title(), baseline: "one run for each root, in all"}
	for range b.runs {
		summary := fmt.Sprintf("No errors found in %d root modules.", r.roots)
		_, s, err := b.execute(b.binary, dir, command{args: []string{"check", "--recursive"}, verify: hasLines(summary)})
		if err != nil {
			return nil, err
		}
		var sum sample
		for n := range r.roots {
			_, one, err := b.execute(b.binary, dir, command{args: []string{"check", rootDir(n)}, verify: containsText("230 create")})
			if err != nil {
				return nil, err
			}
			sum = sample{sum.elapsed + one.elapsed, sum.cpu + one.cpu, max(sum.memory, one.memory)}
		}
		measured.ours, measured.theirs = append(measured.ours, s), append(measured.theirs, sum)
	}
	return []row{measured}, nil
}
