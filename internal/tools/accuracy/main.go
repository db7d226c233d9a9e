// Accuracy compares hclconsole's plans, made with no provider installed, against
// recorded plans of Terraform's, and prints a Markdown table.
//
//	go run ./internal/tools/accuracy [-v] [DIR...]
//	go run ./internal/tools/accuracy -record terraform DIR...
//
// The cases are the directories in testdata/plans. Each has a main.tf whose variable
// edit is 0 for the configuration as it was applied, a lock file, the state, and in
// plans.jsonl the plan from scratch and that of each edit, without a refresh.
// A case without that variable has no state, and only the plan from scratch.
// Recording starts the real providers: cut it off from the network, as with unshare -n.
// Some cases need a loopback service: moto at AWS_ENDPOINT_URL with the DynamoDB table for aws-services, a proxy at HTTPS_PROXY
// that rejects every request for google*, and the token endpoint that the provider block names for azurerm*.
//
// # Columns
//
//   - Attributes: the top-level attributes and nested block types of the plan from scratch, with their content. Null equals
//     empty, and order is ignored.
//   - Falsely known: attributes that have a value in hclconsole and are unknown in the recorded plan.
//   - Untouched instances: the actions in the plan of the configuration as it was applied.
//   - Changes: over all edits, the instances that either side changes. The action must agree, and so must one of the arguments
//     that cause it.
//   - Wrong yet certain: actions that differ, although hclconsole reports them as certain.
//
// # States
//
//   - aws-network, aws-others and aws-services were applied against the moto mock of AWS. Four objects of aws-services that moto
//     stores differently from their configuration were corrected in the state.
//   - google and azurerm are synthesized from the plan from scratch, with ids and self links in the services' format, so they
//     do not show how a service normalizes values.
//   - utility was applied with the null, random, time and tls providers. One certificate's dates were moved into the past.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	terraform := flag.String("record", "", "record the plans anew with this Terraform `program`")
	verbose := flag.Bool("v", false, "list each difference")
	flag.Parse()
	if err := run(flag.Args(), *terraform, *verbose, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func run(dirs []string, terraform string, verbose bool, out io.Writer) error {
	if len(dirs) == 0 {
		dirs, _ = filepath.Glob(filepath.Join("testdata", "plans", "*"))
	}
	if len(dirs) == 0 {
		return errors.New("there is no testdata/plans here: run it from the root of the repository, or name the cases")
	}
	if terraform != "" {
		for _, dir := range dirs {
			if err := record(terraform, dir); err != nil {
				return err
			}
		}
		return nil
	}

	var table strings.Builder
	table.WriteString("| Case | Attributes that agree | Falsely known | Untouched instances that agree | Changes that agree | Wrong yet certain |\n" +
		"|---|--:|--:|--:|--:|--:|\n")
	for _, dir := range dirs {
		t, err := compare(context.Background(), dir)
		if err != nil {
			return err
		}
		if verbose {
			for _, difference := range t.differences {
				fmt.Fprintln(out, filepath.Base(dir), difference)
			}
		}
		table.WriteString(fmt.Sprintf("| `%s` | %d of %d | %d | %d of %d | %d of %d | %d |\n", filepath.Base(dir),
			t.attributesAgreed, t.attributes, t.falselyKnown, t.untouchedAgreed, t.untouched, t.changesAgreed, t.changes, t.wrongAndCertain))
	}
	fmt.Fprint(out, table.String())
	return nil
}
