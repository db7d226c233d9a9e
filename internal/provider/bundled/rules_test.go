package bundled

import (
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/state"
)

func TestComparators(t *testing.T) {
	statement := func(members string) string { return `{"Statement":` + members + `}` }
	for _, test := range []struct {
		comparator         comparator
		configured, stored string
		expected           equivalence
	}{
		{matchPolicy, statement(`{"Sid":"","Action":["b","a"]}`), statement(`[{"Action":["a","b"]}]`), same},
		{matchPolicy, statement(`{"Principal":{"AWS":"123456789012"}}`), statement(`{"Principal":{"AWS":["arn:aws:iam::123456789012:root"]}}`), same},
		{matchPolicy, statement(`{"Condition":{"Bool":{"k":true}}}`), statement(`{"Condition":{"Bool":{"k":"true"}}}`), same},
		{matchPolicy, statement(`{"Action":"a"}`), statement(`{"NotAction":"a"}`), different},
		{matchPolicy, statement(`[1]`), statement(`[2]`), different},
		{matchPolicy, `{"a":[1,2]}`, `{"a":[2,1]}`, different},
		{matchContainers, `[{"name":"a","portMappings":[{"containerPort":80}]}]`,
			`[{"name":"a","cpu":0,"essential":true,"mountPoints":[],"portMappings":[{"containerPort":80,"hostPort":80,"protocol":"tcp"}]}]`, same},
		{matchContainers, `[{"name":"a","essential":false}]`, `[{"name":"a","essential":true}]`, different},
		{matchUserData, "a", "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8", same},
		{matchUserData, "b", "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8", different},
		{matchJSON, "[9007199254740993]", "[9007199254740992]", different},
		{matchSelfLink, "base", "https://www.googleapis.com/compute/v1/projects/p/global/networks/base", probablySame},
		{matchSelfLink, "projects/q/global/networks/base", "https://www.googleapis.com/compute/v1/projects/p/global/networks/base", different},
	} {
		if got := test.comparator(test.configured, test.stored); got != test.expected {
			t.Errorf("%s against %s: got %d, expected %d", test.configured, test.stored, got, test.expected)
		}
	}
}

func TestStringDiffersUnlessItsAttributeIsNormalized(t *testing.T) {
	const (
		function = "arn:aws:lambda:eu-west-1:123456789012:function:f"
		network  = "https://www.googleapis.com/compute/v1/projects/p/global/networks/n"
	)
	for _, test := range []struct {
		resourceType, attribute, configured, stored string
		expectsChange                               bool
	}{
		{"aws_cloudwatch_log_group", "name", "/shop/Orders", "/shop/orders", true},
		{"aws_cloudwatch_log_group", "name", "/shop/jobs", "/shop/jobs/", true},
		{"aws_cloudwatch_log_group", "name", "jobs.", "jobs", true},
		{"aws_s3_object", "key", "a ", "a", true},
		{"aws_s3_object", "website_redirect", "https://example.com", "example.com", true},
		{"aws_ecs_service", "cluster", "web", "arn:aws:ecs:eu-west-1:123456789012:cluster/web", true},
		{"aws_cloudwatch_event_target", "input", `{"a": 1}`, `{"a":1}`, true},
		{"azurerm_resource_group", "name", "Shop", "shop", true},
		{"google_compute_network", "name", "Main", "main", true},
		{"google_storage_bucket_object", "name", "b", "projects/a/b", true},
		{"google_storage_bucket_object", "source", "new/projects/a", "old/projects/a", true},
		{"google_compute_subnetwork", "network", "N", network, true},
		{"google_compute_subnetwork", "network", "n", network, false},
		{"google_compute_subnetwork", "network", "projects/p/global/networks/n", network, false},
		{"azurerm_resource_group", "location", "West Europe", "westeurope", false},
		{"aws_route53_resolver_rule", "domain_name", "example.com.", "example.com", false},
		{"aws_route53_zone", "name", "Example.com.", "example.com", false},
		{"aws_iam_openid_connect_provider", "url", "https://example.com", "example.com", false},
		{"aws_lambda_event_source_mapping", "function_name", "f", function, false},
		{"aws_lambda_event_source_mapping", "function_name", "F", function, true},
		{"aws_cloudwatch_dashboard", "dashboard_body", `{"a": 1}`, `{"a":1}`, false},
	} {
		object := func(text string) string { return fmt.Sprintf("{%s = %q}", test.attribute, text) }
		planned := request{resourceType: test.resourceType, config: object(test.configured), prior: object(test.stored)}.plan(t)
		if slices.Contains(planned.Changed, test.attribute) != test.expectsChange {
			t.Errorf("%+v: changed attributes are %v", test, planned.Changed)
		}
	}
}

func TestDefaultsAreCertainOnlyAtTheLockedRelease(t *testing.T) {
	for locked, expected := range map[string]assumption.Set{"6.46.0": assumption.None, "6.1.0": assumption.OtherRelease, "": assumption.OtherRelease} {
		planned := request{resourceType: "aws_vpc", config: `{}`, locked: locked}.plan(t)
		if planned.AttributeSource(parsePath("instance_tenancy")).Assumptions != expected ||
			planned.AttributeSource(parsePath("arn")).Assumptions != assumption.None {
			t.Errorf("with %q locked: %+v", locked, planned.AttributeSource(parsePath("instance_tenancy")))
		}
	}
}

func TestFileIsGoneIfAbsentOrEdited(t *testing.T) {
	p, instance := request{
		resourceType: "local_file", config: `{filename = "f", content = "a"}`,
		prior: `{filename = "f", content = "a", id = "86f7e437faa5a7fce15d1ddcb9eaeaea377667b8"}`,
	}.instance(t)
	instance.Stored = &state.Instance{}
	for _, test := range []struct {
		content string
		err     error
		gone    bool
	}{{"a", nil, false}, {"b", nil, true}, {"", fs.ErrNotExist, true}, {"", errors.New("too large"), false}} {
		instance.Host.ReadFile = func(string) ([]byte, error) { return []byte(test.content), test.err }
		if reason := p.Plan(t.Context(), instance).Gone; (reason != "") != test.gone {
			t.Errorf("%+v: %q", test, reason)
		}
	}
}

func TestEquivalent(t *testing.T) {
	for pair, expected := range map[[2]string]bool{
		{`{a = null, b = "1"}`, `{a = "filled", b = 1, c = 2}`}: true,
		{`[unknown, secret]`, `["x", "hunter2"]`}:               true,
		{`"{\"a\": 1}"`, `"{\"a\":1}"`}:                         true,
		{`{a = []}`, `{a = ["x"]}`}:                             false,
		{`["a", "b"]`, `["b", "a"]`}:                            false,
		{`"A"`, `"a"`}:                                          false,
	} {
		if Equivalent(evaluateExpression(t, pair[0]), evaluateExpression(t, pair[1])) != expected {
			t.Errorf("%s against %s: expected %t", pair[0], pair[1], expected)
		}
	}
}
