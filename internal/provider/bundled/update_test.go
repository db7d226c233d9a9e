package bundled

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
)

func TestUpdateFindsChangedAndForcingArguments(t *testing.T) {
	const rule = `from_port = 443, to_port = 443, protocol = "tcp", security_groups = ["sg-1"]`
	for _, test := range []struct {
		resourceType, config, prior, settings string
		changed, forcing                      string
	}{
		{"terraform_data", `{input = "a"}`, `{id = "x", input = "a", output = "a"}`, "", "[]", "[]"},
		{"terraform_data", `{input = "a"}`, `{id = "x", input = "b", output = "b"}`, "", "[input]", "[]"},
		{"terraform_data", `{triggers_replace = 1}`, `{id = "x", triggers_replace = "1"}`, "", "[triggers_replace]", "[.triggers_replace]"},
		{"null_resource", `{triggers = {a = null}}`, `{id = "x"}`, "", "[triggers]", "[]"},
		{"null_resource", `{triggers = {a = "b"}}`, `{id = "x"}`, "", "[triggers]", "[.triggers]"},
		{"random_pet", `{}`, `{id = "x", length = 3, separator = "-"}`, "", "[length]", "[.length]"},
		{"aws_vpc", `{tags = {new = ""}}`, `{id = "x", tags = {old = ""}, tags_all = {old = ""}}`, "", "[tags tags_all]", "[]"},
		{"aws_vpc", `{}`, `{id = "x", tags = {}, tags_all = {a = "b"}}`, `{default_tags = [{tags = {a = "b"}}]}`, "[]", "[]"},
		{"aws_vpc", `{}`, `{id = "x", tags = {}, tags_all = {a = "b"}}`, `{default_tags = [{tags = {a = "c"}}]}`, "[tags_all]", "[]"},
		{"aws_vpc", `{}`, `{id = "x", region = "eu-west-1"}`, `{region = "eu-west-2"}`, "[region]", "[.region]"},
		{"aws_vpc", `{}`, `{id = "x", region = "eu-west-1"}`, `{}`, "[]", "[]"},
		{"aws_ssm_parameter", `{insecure_value = "[9007199254740993]"}`, `{insecure_value = "[9007199254740992]"}`, "", "[insecure_value]", "[]"},
		{"aws_security_group", `{ingress = [{` + rule + `, cidr_blocks = []}]}`, `{ingress = [{` + rule + `, cidr_blocks = ["::/0"]}]}`, "", "[ingress]", "[]"},
		{"aws_security_group", `{ingress = [{` + rule + `}]}`, `{ingress = [{` + rule + `, cidr_blocks = [], self = false}]}`, "", "[]", "[]"},
		{"aws_sqs_queue", `{sqs_managed_sse_enabled = true}`, `{sqs_managed_sse_enabled = true, kms_data_key_reuse_period_seconds = 300}`, "", "[]", "[]"},
		{"aws_dynamodb_table", `{server_side_encryption = [{enabled = false}]}`, `{id = "x"}`, "", "[]", "[]"},
		{"aws_dynamodb_table", `{server_side_encryption = [{enabled = true}]}`, `{id = "x"}`, "", "[server_side_encryption]", "[]"},
		{"aws_ecs_task_definition", `{container_definitions = jsonencode([{entrypoint = ["sh"]}])}`,
			`{container_definitions = jsonencode([{entryPoint = ["sh"]}])}`, "", "[]", "[]"},
		{"google_compute_instance", `{service_account = [{scopes = ["sql"]}]}`,
			`{service_account = [{scopes = ["https://www.googleapis.com/auth/sqlservice"]}]}`, "", "[]", "[]"},
	} {
		planned := request{resourceType: test.resourceType, config: test.config, prior: test.prior, settings: test.settings}.plan(t)
		if fmt.Sprint(planned.Changed) != test.changed || fmt.Sprint(planned.Forcing) != test.forcing {
			t.Errorf("%s %s from %s: %v change, forced by %v", test.resourceType, test.config, test.prior, planned.Changed, planned.Forcing)
		}
	}
}

func TestMissingValueIsAssumedUnchanged(t *testing.T) {
	r := request{resourceType: "random_pet", config: `{prefix = unknown}`, prior: `{id = "x", prefix = "a", length = 2, separator = "-"}`}
	if planned := r.plan(t); len(planned.Forcing) != 1 || planned.ActionAssumptions != assumption.None {
		t.Errorf("an unknown gives %+v", planned)
	}
	r.missing = true
	if planned := r.plan(t); len(planned.Changed) != 0 || planned.ActionAssumptions != assumption.Unchanged || planned.Value.GetAttr("prefix").IsKnown() {
		t.Errorf("a missing value gives %+v", planned)
	}
}

func TestMatchBipartiteReassignsElements(t *testing.T) {
	matches := [][]bool{{true, true, false}, {true, false, false}, {true, false, false}}
	if got := matchBipartite(3, 3, func(c, s int) bool { return matches[c][s] }); !slices.Equal(got, []int{1, 0, -1}) {
		t.Errorf("got %v", got)
	}
}
