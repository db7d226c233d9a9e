package local

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/zclconf/go-cty/cty"
)

type googlePolicy struct {
	AuditConfigs []auditConfig `json:"auditConfigs,omitempty"`
	Bindings     []binding     `json:"bindings,omitempty"`
}

type auditConfig struct {
	Logs    []auditLog `json:"auditLogConfigs,omitempty"`
	Service string     `json:"service,omitempty"`
}

type auditLog struct {
	Exempted []string `json:"exemptedMembers,omitempty"`
	Type     string   `json:"logType,omitempty"`
}

type binding struct {
	Condition bindingCondition `json:"condition,omitzero"`
	Members   []string         `json:"members,omitempty"`
	Role      string           `json:"role,omitempty"`
}

type bindingCondition struct {
	Description string `json:"description,omitempty"`
	Expression  string `json:"expression,omitempty"`
	Title       string `json:"title,omitempty"`
}

func readGooglePolicy(r *readOperation) {
	r.setBlocks("binding", nil)
	r.setBlocks("audit_config", nil)
	source := r.deriveFrom("binding", "audit_config")
	if !r.requireKnown(source) {
		return
	}
	// Strings always encode.
	data, _ := json.Marshal(googlePolicy{collectAuditConfigs(r.config), collectBindings(r.config)})
	source.Assumptions = r.assumptionsFor("7.33.0")
	r.setStrings(source, map[string]string{"policy_data": string(data), "id": checksum(string(data))})
}

// collectBindings merges the blocks that have the same role and condition.
func collectBindings(config cty.Value) []binding {
	var bindings []binding
	for _, block := range getElements(config, "binding") {
		b := binding{Role: getString(block, "role"), Members: getStrings(block, "members")}
		for _, c := range getElements(block, "condition") {
			b.Condition = bindingCondition{getString(c, "description"), getString(c, "expression"), getString(c, "title")}
		}
		bindings = append(bindings, b)
	}
	slices.SortFunc(bindings, compareBindings)
	var joined []binding
	for _, b := range bindings {
		if last := len(joined) - 1; last >= 0 && compareBindings(joined[last], b) == 0 {
			joined[last].Members = append(joined[last].Members, b.Members...)
		} else {
			joined = append(joined, b)
		}
	}
	for _, b := range joined {
		slices.Sort(b.Members)
	}
	return joined
}

func compareBindings(a, b binding) int {
	return cmp.Or(
		cmp.Compare(a.Role, b.Role),
		cmp.Compare(a.Condition.Expression, b.Condition.Expression),
		cmp.Compare(a.Condition.Title, b.Condition.Title),
		cmp.Compare(a.Condition.Description, b.Condition.Description),
	)
}

func collectAuditConfigs(config cty.Value) []auditConfig {
	var configs []auditConfig
	for _, block := range sortInSDKOrder(getElements(withZeros(config, nil), "audit_config")) {
		c := auditConfig{Service: getString(block, "service")}
		for _, logBlock := range sortInSDKOrder(getElements(block, "audit_log_configs")) {
			log := auditLog{Type: getString(logBlock, "log_type")}
			for _, member := range sortInSDKOrder(getElements(logBlock, "exempted_members")) {
				log.Exempted = append(log.Exempted, toString(member))
			}
			c.Logs = append(c.Logs, log)
		}
		configs = append(configs, c)
	}
	return configs
}
