package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
)

// record has Terraform make every plan of a case, in a copy of its directory.
func record(terraform, dir string) error {
	source, err := os.ReadFile(filepath.Join(dir, "main.tf"))
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp("", "hclconsole-accuracy")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	if err := os.CopyFS(scratch, os.DirFS(dir)); err != nil {
		return err
	}
	if _, err := runCommand(scratch, terraform, "init", "-input=false"); err != nil {
		return err
	}
	var all []change
	for _, plan := range listPlans(source) {
		choice := "-var=edit=" + plan
		if plan == fromScratch {
			choice = "-state=absent.tfstate"
		}
		if _, err := runCommand(scratch, terraform, "plan", "-input=false", "-no-color", "-refresh=false", "-out=saved", choice); err != nil {
			return err
		}
		text, err := runCommand(scratch, terraform, "show", "-json", "saved")
		if err != nil {
			return err
		}
		changes, err := parseChanges(plan, text)
		if err != nil {
			return err
		}
		all = append(all, changes...)
	}
	return writeRecording(dir, all)
}

// listPlans names the plans of a case: from scratch, as applied, and each edit that source mentions. A case without edits has no
// state.
func listPlans(source []byte) []string {
	edits := []string{"0"}
	for _, match := range regexp.MustCompile(`var\.edit == (\d+)`).FindAllSubmatch(source, -1) {
		edits = append(edits, string(match[1]))
	}
	if len(edits) == 1 {
		return []string{fromScratch}
	}
	slices.Sort(edits)
	return append([]string{fromScratch}, slices.Compact(edits)...)
}

func runCommand(dir, program string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	command := exec.Command(program, args...)
	command.Dir, command.Stderr = dir, &stderr
	text, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s %v: %w\n%s", program, args, err, &stderr)
	}
	return text, nil
}
