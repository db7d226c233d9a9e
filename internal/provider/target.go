package provider

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"

	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/symbolic"
	"github.com/hclconsole/hclconsole/internal/value"
)

// Target identifies what a provider block or a backend connects to: an account, a region, an endpoint, a state.
// It maps the path of each argument that could select that, joined by dots, to the term of its value. A term may contain a secret.
type Target map[string]symbolic.Term

// neutralArgument matches the arguments and nested blocks that never select a target. Every other name is assumed to.
var neutralArgument = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(` + strings.Join([]string{
		// Defaults for resources, and switches of the provider's behaviour.
		`(default|ignore|s3_bucket|dynamodb_table|gcs_bucket|transitive)_(tags|tag_keys|labels|annotations)`, `\w*attribution_label\w*`, `tag_policy_compliance`,
		`features`, `experiments`, `preview_features_enabled`, `validate`, `superuser`, `expected_version`, `(skip|disable|forbidden)_\w+`,
		`resource_provider\w+`, `storage_use_azuread`, `user_project_override`, `billing_project`, `s3_(use|force)_path_style`, `(use|force)_path_style`,
		// Transport and diagnostics.
		`\w*(retry|retries|timeout|backoff|rate_limit|user_agent)\w*`, `(https?_|no_)?proxy(_url)?`, `insecure\w*`, `sslmode`, `custom_ca_bundle`,
		`batching`, `parallel\w*`, `max_connections`, `burst_limit`, `qps`, `rps`, `(read|write)_delay_ms`, `debug`, `log_level`, `request_reason`, `partner_id`,
		// Properties of a session whose identity other arguments select.
		`session_name`, `duration(_seconds)?`, `external_id`, `source_identity`, `(client_certificate_)?password`, `client_secret`, `secret_key`, `api_version`,
		// Locking, encryption and bucket setup of a backend.
		`dynamodb_table`, `lock_table`, `use_lockfile`, `lock`, `encrypt`, `kms_key_id`, `acl`, `snapshot`, `accesslogging_\w+`, `enable_lock_table_ssencryption`,
	}, "|") + `)$`)
})

// IsTargetArgument reports whether an argument or nested block called name could select a target.
func IsTargetArgument(name string) bool { return !neutralArgument().MatchString(name) }

// Add records the argument at path. A null equals an absent argument, and a primitive equals its string form.
func (t Target) Add(path string, v cty.Value, origin provenance.Origin) {
	v, _ = v.Unmark()
	switch {
	case !IsTargetArgument(path[strings.LastIndex(path, ".")+1:]), v.IsKnown() && v.IsNull():
	case v.IsKnown() && value.IsMapping(v.Type()):
		for key, child := range value.Children(v) {
			t.Add(path+"."+key.Name(), child, provenance.Under(origin, value.Path{key}))
		}
	default:
		if text, err := convert.Convert(v, cty.String); err == nil && v.IsKnown() {
			v = text
		}
		t[path] = provenance.TermOf(v, origin)
	}
}

// Diff is DiffFunc under the assumption that no unmodelled dependency has changed.
func (t Target) Diff(other Target) []string {
	return t.DiffFunc(other, func(string) bool { return false })
}

// DiffFunc returns the sorted names of the top-level arguments that are not certainly equal in t and other.
// mayHaveChanged is as for [symbolic.Compare].
func (t Target) DiffFunc(other Target, mayHaveChanged func(label string) bool) []string {
	names := map[string]bool{}
	for _, pair := range [][2]Target{{t, other}, {other, t}} {
		for path, term := range pair[0] {
			name, _, _ := strings.Cut(path, ".")
			otherTerm, isSet := pair[1][path]
			// Adding or removing a guard selects nothing, while an edit of it shows that the credentials are for another account.
			if isSet && symbolic.Compare(term, otherTerm, mayHaveChanged) != value.Equal || !isSet && name != "allowed_account_ids" {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}
