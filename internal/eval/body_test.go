package eval

import (
	"testing"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/evalmode"
)

func TestSchemaViolations(t *testing.T) {
	checkModules(t, evalmode.Plan, []moduleCase{
		{"unknown argument", formatData("r", "inptu = 1"), code.UnsupportedArgument},
		{"unknown block", formatData("r", "input {}"), code.UnsupportedBlockType},
		{"computed attribute", formatData("r", `output = "x"`), code.ValueForUnconfigurableAttribute},
		{"ephemeral value", formatBlock(`variable "v"`, "ephemeral = true", "default = 1") + formatData("r", "input = var.v"), code.InvalidUseOfEphemeralValue},
		{"missing argument", formatBlock(`data "terraform_remote_state" "s"`), code.MissingRequiredArgument},
		{"wrong type", formatBlock(`data "terraform_remote_state" "s"`, "backend = []"), code.IncorrectAttributeValueType},
		{"unknown type", formatBlock(`resource "terraform_dat" "r"`), code.InvalidResourceType},
		{"no schema", formatBlock(`resource "acme_thing" "r"`, "anything = 1", "nested {}"), ""},
	})
}

func TestProviderCompletesObject(t *testing.T) {
	e := createEvaluator(t, formatBlock(`provider "aws"`, `region = "eu-west-1"`, formatBlock("default_tags", `tags = { team = "core" }`))+
		formatBlock(`resource "aws_vpc" "v"`, `cidr_block = "10.0.0.0/16"`, `tags = { name = "main" }`)+
		formatBlock(`resource "aws_security_group" "g"`, formatBlock("ingress", "from_port = 1", "to_port = 2", `protocol = "tcp"`, "description = aws_vpc.v.id")),
		Config{})
	checkQueries(t, e, evalmode.Plan, []queryCase{
		{"aws_vpc.v.tags_all", `{name = "main", team = "core"}`},
		{"aws_vpc.v.instance_tenancy", `"default"`},
		{"aws_vpc.v.arn", formatUnknown(code.Computed, "aws_vpc.v.arn")},
		{"aws_security_group.g.ingress[*].description", "[" + formatUnknown(code.Computed, "aws_vpc.v.id") + "]"},
	})
	checkSourceLines(t, e, evalmode.Plan, "aws_vpc.v.tags_all.team", 4)
	checkSourceLines(t, e, evalmode.Plan, "aws_vpc.v.tags_all.name", 10)
}
