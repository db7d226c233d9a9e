package bundled

import (
	"maps"
	"net/netip"
	"regexp"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/metadata"
	"github.com/hclconsole/hclconsole/internal/value"
)

// addGoogle describes the Google provider. Recorded in testdata/plans/google*.
func (r *rules) addGoogle(t *resourceType, name string) {
	r.identity = []string{"name", "project", "location", "region", "zone"}
	r.jsonAttributes = []string{"policy_data", "schema"}
	r.isReference = func(f *field) bool {
		return !slices.Contains([]string{"comment", "content", "description", "display_name", "name", "value"}, f.name)
	}
	for _, labels := range []string{"resource_labels", "labels"} {
		if t.schema.Attributes[labels] != nil {
			r.derived["terraform_labels"], r.derived["effective_labels"] = deriveLabels(labels, false), deriveLabels(labels, true)
		}
	}
	r.derived["effective_annotations"] = deriveEffectiveAnnotations
	if strings.HasPrefix(name, "google_compute_") || strings.HasPrefix(name, "google_container_") {
		for _, scopes := range []string{"service_account.scopes", "node_config.oauth_scopes", "node_pool.node_config.oauth_scopes"} {
			r.rewritten[scopes] = expandScope
		}
	}
	switch name {
	case "google_container_cluster":
		for _, managed := range []string{
			"autoscaling_profile", "resource_limits", "auto_provisioning_defaults.disk_size", "auto_provisioning_defaults.disk_type",
			"auto_provisioning_defaults.image_type",
		} {
			r.inapplicable["cluster_autoscaling."+managed] = func(p *planner) bool { return isTrue(p.lookupArgument("enable_autopilot")) }
		}
	case "google_compute_subnetwork":
		r.replaced["ip_cidr_range"] = func(c change) bool { return !isWiderPrefix(stringOrEmpty(c.before), stringOrEmpty(c.after)) }
	case "google_compute_firewall":
		r.comparators["allow.protocol"], r.comparators["deny.protocol"] = compareNormalized(strings.ToLower), compareNormalized(strings.ToLower)
	case "google_compute_instance":
		r.comparators["boot_disk.initialize_params.image"] = matchImage
	case "google_compute_disk":
		r.comparators["image"] = matchImage
	case "google_service_account":
		if t.major >= 6 {
			r.derived["email"], r.derived["member"] = deriveServiceEmail(""), deriveServiceEmail("serviceAccount:")
		}
	}
}

// resourcePath matches a self link or a relative path. Its group is the relative path.
var resourcePath = regexp.MustCompile(`^(?:(?:https:)?//[\w.-]+\.googleapis\.com/(?:[\w.]+/)*?)?(projects/[^/]+(?:/[^/]+)*)$`)

// matchSelfLink accepts a self link, its relative path and any trailing segments of that path for each other.
func matchSelfLink(configured, stored string) equivalence {
	endsWith := func(link, suffix string) bool {
		if match := resourcePath.FindStringSubmatch(suffix); match != nil {
			suffix = match[1]
		}
		return resourcePath.MatchString(link) && strings.HasSuffix("/"+link, "/"+suffix)
	}
	return max(likelySameIf(endsWith(stored, configured) || endsWith(configured, stored)), matchDigest(configured, stored))
}

// expandScope returns the URL for the short name of an OAuth scope.
func expandScope(scope string) string {
	const prefix = "https://www.googleapis.com/auth/"
	switch scope {
	case "bigquery", "cloud-platform", "datastore", "monitoring", "pubsub", "taskqueue":
		return prefix + scope
	case "logging-write", "monitoring-read", "monitoring-write", "userinfo-email":
		return prefix + strings.ReplaceAll(scope, "-", ".")
	}
	name, isShort := map[string]string{
		"cloud-source-repos": "source.full_control", "cloud-source-repos-ro": "source.read_only",
		"compute-ro": "compute.readonly", "compute-rw": "compute",
		"service-control": "servicecontrol", "service-management": "service.management.readonly",
		"sql": "sqlservice", "sql-admin": "sqlservice.admin",
		"storage-full": "devstorage.full_control", "storage-ro": "devstorage.read_only", "storage-rw": "devstorage.read_write",
		"trace": "trace.append", "useraccounts-ro": "cloud.useraccounts.readonly", "useraccounts-rw": "cloud.useraccounts",
	}[scope]
	if !isShort {
		return scope
	}
	return prefix + name
}

// matchImage accepts an image family for the stored image, which was the family's latest at the last apply.
func matchImage(configured, stored string) equivalence {
	family, image := strings.TrimSuffix(lastSegment(configured), "-lts"), lastSegment(stored)
	if family == image || strings.HasPrefix(image, family+"-") {
		return probablySame
	}
	return different
}

// isWiderPrefix reports whether the CIDR prefix to contains the prefix from.
func isWiderPrefix(from, to string) bool {
	before, errBefore := netip.ParsePrefix(from)
	now, errNow := netip.ParsePrefix(to)
	return errBefore == nil && errNow == nil && now.Bits() <= before.Bits() && now.Contains(before.Addr())
}

func deriveServiceEmail(prefix string) deriver {
	return func(p *planner) (derivation, bool) {
		project := newDerivation(p.lookupArgument("project"), "project")
		if inherited, ok := deriveFromSettings("project")(p); ok {
			project = inherited
		}
		if project.source.Kind == provider.Missing {
			return newMissingDerivation(cty.String, project.source.Reason), true
		}
		id := p.lookupArgument("account_id")
		d := newDerivation(cty.UnknownVal(cty.String), "account_id", "project")
		d.source.Settings = project.source.Settings
		if stringOrEmpty(id) != "" && stringOrEmpty(project.value) != "" {
			d.value = cty.StringVal(prefix+stringOrEmpty(id)+"@"+stringOrEmpty(project.value)+".iam.gserviceaccount.com").WithSameMarks(id, project.value)
		}
		return d, true
	}
}

// deriveEffectiveAnnotations copies the annotations of a new object. The service adds others later.
func deriveEffectiveAnnotations(p *planner) (derivation, bool) {
	annotations, known := mergeStrings(p.lookupArgument("annotations"))
	if p.Prior != cty.NilVal || known && len(annotations) == 0 {
		return derivation{}, false
	}
	d := newDerivation(cty.UnknownVal(cty.Map(cty.String)), "annotations")
	if known {
		d.value = cty.MapVal(annotations)
	}
	return d, true
}

const attributionLabel = "goog-terraform-provisioned"

// deriveLabels merges the provider's default labels with the resource's own. The effective ones also keep what others have added.
func deriveLabels(argument string, effective bool) deriver {
	return func(p *planner) (derivation, bool) {
		stringMap := cty.Map(cty.String)
		if !p.Settings.IsKnown() {
			return newMissingDerivation(stringMap, "the provider's default labels are in a configuration that is not available").withArguments(argument), true
		}
		d := newDerivation(cty.UnknownVal(stringMap), argument)
		d.isArgument = true
		defaults := lookupAttribute(p.Settings, "default_labels")
		if !defaults.IsNull() {
			d.source.Settings = []value.Path{{value.Name("default_labels")}}
		}
		labels, known := mergeStrings(defaults, p.lookupArgument(argument))
		if !known {
			return d, true
		}
		stored, _ := mergeStrings(lookupAttribute(p.Prior, "effective_labels"))
		if _, had := stored[attributionLabel]; addsAttribution(p, had) {
			labels[attributionLabel] = cty.StringVal("true")
		}
		if effective && stored != nil {
			for key := range value.Children(lookupAttribute(p.Prior, "terraform_labels")) {
				delete(stored, key.Name())
			}
			maps.Copy(stored, labels)
			labels = stored
		}
		if len(labels) == 0 && p.Prior == cty.NilVal {
			d.source = provider.AttributeSource{Kind: provider.Computed}
		} else {
			d.value = value.MappingLike(stringMap, labels)
		}
		return d, true
	}
}

func addsAttribution(p *planner, hasIt bool) bool {
	const flag = "add_terraform_attribution_label"
	// A few types, such as forwarding rules, never get the label.
	if f := p.root.field("terraform_labels"); f != nil && f.WhenUnset == metadata.Derived && !slices.Contains(f.VariesWithSettings, flag) {
		return false
	}
	setting := lookupAttribute(p.Settings, flag)
	if !isTrue(setting) && (!setting.IsNull() || p.major < 6) {
		return false
	}
	return p.Prior == cty.NilVal || hasIt || stringOrEmpty(lookupAttribute(p.Settings, "terraform_attribution_label_addition_strategy")) == "PROACTIVE"
}
