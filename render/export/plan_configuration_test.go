package export

import (
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

func TestExpandReference(t *testing.T) {
	for reference, expected := range map[string]string{
		`var.name`:             `var.name`,
		`local.map["a"].b`:     `local.map["a"].b local.map["a"] local.map`,
		`aws_vpc.main[0].id`:   `aws_vpc.main[0].id aws_vpc.main[0] aws_vpc.main`,
		`module.child.out`:     `module.child.out module.child`,
		`module.child["a"]`:    `module.child["a"] module.child`,
		`module.child[1].out`:  `module.child[1].out module.child[1]`,
		`incomplete_reference`: ``,
	} {
		traversal, diags := hclsyntax.ParseTraversalAbs([]byte(reference), "", hcl.InitialPos)
		if diags.HasErrors() {
			t.Fatal(diags)
		}
		if actual := strings.Join(expandReference(traversal), " "); actual != expected {
			t.Errorf("%s expands to %q, expected %q", reference, actual, expected)
		}
	}
}

func TestNormalizeConstraints(t *testing.T) {
	for constraints, expected := range map[string]string{
		"": "", "=5": "5.0.0", "~>5": "~> 5.0", "~> 5.1.2": "~> 5.1.2", ">=5, != 5.1": ">= 5.0.0, != 5.1.0", "1.0.0-beta1": "1.0.0-beta1",
	} {
		if actual := normalizeConstraints(constraints); actual != expected {
			t.Errorf("%q is normalized to %q, expected %q", constraints, actual, expected)
		}
	}
}
