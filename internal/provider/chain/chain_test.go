package chain_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/provider/chain"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/loader"
)

func TestAChildsConstraintChoosesTheReleaseForAll(t *testing.T) {
	dir := fixture.Files{
		"main.tf":       `module "c" { source = "./child" }`,
		"child/main.tf": "terraform {\n required_providers {\n aws = { version = \"~> 4.0\" }\n}\n}"}.Extract(t)
	project, err := loader.Load(loader.Options{Dir: dir})
	if err != nil {
		t.Fatal(err)
	}
	aws := addr.ParseProvider("aws")
	if got := chain.Constraints(project, aws); !slices.Equal(got, []string{"~> 4.0"}) {
		t.Errorf("the constraints are %q", got)
	}
	schemas, err := schema.Open(schema.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if origin, ok := chain.New(project, schemas, nil).For(aws).Origin(); !ok || !strings.HasPrefix(origin.Version, "4.") {
		t.Errorf("the schemas are from %v", origin)
	}
}
