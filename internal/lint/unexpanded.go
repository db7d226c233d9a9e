package lint

import (
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/listformat"
	"github.com/hclconsole/hclconsole/internal/provenance"
)

// findUnexpandedBlocks returns one note for all blocks whose count or for_each depends on missing values.
func findUnexpandedBlocks(p *eval.Pass) []diag.Diagnostic {
	blocks := p.ListUnexpanded()
	if len(blocks) == 0 {
		return nil
	}
	return []diag.Diagnostic{describeUnexpanded(blocks)}
}

func describeUnexpanded(blocks []provenance.UnknownCause) diag.Diagnostic {
	const maxAddresses = 5
	var addresses []string
	var causes []provenance.UnknownCause
	seen := map[string]bool{}
	for _, block := range blocks {
		addresses = append(addresses, block.Address)
		for _, cause := range block.Because {
			if cause.Kind == provenance.Missing && !seen[cause.Address] {
				seen[cause.Address], cause.Steps = true, nil
				causes = append(causes, cause)
			}
		}
	}
	list := listformat.Abbreviate(addresses, maxAddresses)
	return diag.Diagnostic{
		Severity:   diag.Note,
		Code:       code.InstancesNotPlanned,
		Summary:    code.InstancesNotPlanned.Title(),
		Detail:     "The count or for_each of " + list + " depends on missing values, so only the validate pass checked the contents.",
		Suggestion: "Supply the values with --var, --var-file, --state or --pull, or with a stand_in in .hclconsole.hcl.",
		Subject:    blocks[0].Range,
		Causes:     causes,
	}
}
