package bundled

import (
	"strings"

	"github.com/hclconsole/hclconsole/internal/value"
)

// addAzure describes the AzureRM provider. Recorded in testdata/plans/azurerm*.
func (r *rules) addAzure(name string) {
	r.identity = []string{"name", "resource_group_name", "location"}
	r.jsonAttributes = []string{"body", "metadata", "parameters", "parameters_content", "policy_rule", "settings", "template_content"}
	switch name {
	case "azurerm_storage_account":
		r.replaced["account_replication_type"] = func(c change) bool {
			return strings.HasSuffix(stringOrEmpty(c.before), "ZRS") != strings.HasSuffix(stringOrEmpty(c.after), "ZRS")
		}
	case "azurerm_cosmosdb_account":
		isUnbounded := func(p *planner) bool {
			level := stringOrEmpty(lookupAttribute(lookupChild(p.lookupArgument("consistency_policy"), value.Index(0)), "consistency_level"))
			return level != "" && level != "BoundedStaleness"
		}
		r.inapplicable["consistency_policy.max_interval_in_seconds"], r.inapplicable["consistency_policy.max_staleness_prefix"] = isUnbounded, isUnbounded
	case "azurerm_network_security_group":
		r.comparators["security_rule.protocol"] = compareNormalized(strings.ToLower)
	}
}
