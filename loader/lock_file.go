package loader

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/schema"
)

const (
	lockFileName = ".terraform.lock.hcl"
	// The hosts that each program gives a provider whose source names none.
	terraformRegistry = "registry.terraform.io/"
	openTofuRegistry  = "registry.opentofu.org/"
)

func (p *Project) readLockFile() {
	p.Locked, p.lockedSources = map[addr.Provider]string{}, map[addr.Provider]string{}
	text, ok := p.readIfPresent(lockFileName)
	if !ok {
		return
	}
	body, diags := syntax.ParseConfig(text, lockFileName)
	if diags.HasErrors() {
		p.report(newWarning(*diags[0].Subject, code.FailedToReadDependencyLockFile, "%s is ignored because of a syntax error (%s).", lockFileName, diags[0].Summary))
	}
	for _, block := range body.Blocks {
		if attr := block.Body.Attributes["version"]; attr != nil && block.Type == "provider" && len(block.Labels) == 1 {
			if locked, ok := extractStringLiteral(attr.Expr); ok {
				provider := addr.ParseProvider(block.Labels[0])
				p.Locked[provider], p.lockedSources[provider] = locked, strings.ToLower(block.Labels[0])
			}
		}
	}
	if p.isLockFileFromOpenTofu(text) {
		p.OpenTofuFeature = lockFileName
	}
}

// isLockFileFromOpenTofu reads the comment in which each program names itself. Without that comment,
// OpenTofu's registry identifies the writer, unless the root module names that host itself.
func (p *Project) isLockFileFromOpenTofu(text []byte) bool {
	firstLine, _, _ := bytes.Cut(text, []byte("\n"))
	if isOpenTofu := bytes.Contains(firstLine, []byte(`"tofu init"`)); isOpenTofu || bytes.Contains(firstLine, []byte(`"terraform init"`)) {
		return isOpenTofu
	}
	implied := maps.Clone(p.lockedSources)
	for _, requirement := range p.Root.RequiredProviders {
		if strings.EqualFold(requirement.source, implied[requirement.Provider]) {
			delete(implied, requirement.Provider)
		}
	}
	return slices.ContainsFunc(slices.Collect(maps.Values(implied)), func(source string) bool { return strings.HasPrefix(source, openTofuRegistry) })
}

// qualifySource returns the requirement's source address with its host, in lower case, as a lock file writes it.
func (p *Project) qualifySource(requirement *Requirement) string {
	switch {
	case strings.Count(requirement.source, "/") == 2:
		return strings.ToLower(requirement.source)
	case p.options.Dialect == OpenTofu:
		return openTofuRegistry + requirement.Provider.String()
	default:
		return terraformRegistry + requirement.Provider.String()
	}
}

// CheckProviderVersions returns an error for each provider whose version constraints no release can meet,
// and for each constraint that excludes the locked version. It reads every child module.
func (p *Project) CheckProviderVersions() hcl.Diagnostics {
	bySource := map[string][]*Requirement{}
	isListed := map[*Requirement]bool{}
	for tree := range p.Root.All() {
		for _, name := range slices.Sorted(maps.Keys(tree.RequiredProviders)) {
			if requirement := tree.RequiredProviders[name]; requirement.Versions != "" && !isListed[requirement] {
				source := p.qualifySource(requirement)
				bySource[source], isListed[requirement] = append(bySource[source], requirement), true
			}
		}
	}
	var diags hcl.Diagnostics
	for _, source := range slices.Sorted(maps.Keys(bySource)) {
		if conflict := findConstraintConflict(bySource[source]); conflict != nil {
			diags = append(diags, conflict)
			continue
		}
		for _, requirement := range bySource[source] {
			locked := p.Locked[requirement.Provider]
			// The releases that allow the removed syntax include those that have no lock file.
			if p.lockedSources[requirement.Provider] == source && !p.options.AllowsRemovedSyntax && !schema.MeetsConstraint(locked, requirement.Versions) {
				diags = append(diags, newError(requirement.Range, code.InconsistentDependencyLockFile,
					"%s selects %s %s, which does not meet %q. Run init -upgrade to select another version.",
					lockFileName, requirement.Provider, locked, requirement.Versions))
			}
		}
	}
	return diags
}

// findConstraintConflict returns an error at the first of one provider's requirements that no version can meet together with those before it, or nil.
func findConstraintConflict(requirements []*Requirement) *hcl.Diagnostic {
	var constraints, descriptions []string
	for _, requirement := range requirements {
		if slices.Contains(constraints, requirement.Versions) {
			continue
		}
		constraints = append(constraints, requirement.Versions)
		descriptions = append(descriptions, fmt.Sprintf("%q (%s)", requirement.Versions, formatPosition(requirement.Range)))
		if !schema.CanMeetConstraints(constraints) {
			return newError(requirement.Range, code.FailedToQueryProviderPackages,
				"No version of %s meets %s, so init fails.", requirement.Provider, strings.Join(descriptions, " and "))
		}
	}
	return nil
}

// ListPrivateRegistries returns the sorted hosts, other than the default registries, from which the modules require provider.
func (p *Project) ListPrivateRegistries(provider addr.Provider) []string {
	var hosts []string
	for tree := range p.Root.All() {
		for _, requirement := range tree.RequiredProviders {
			parts := strings.Split(strings.ToLower(requirement.source), "/")
			if requirement.Provider == provider && len(parts) == 3 && parts[0]+"/" != terraformRegistry && parts[0]+"/" != openTofuRegistry {
				hosts = append(hosts, parts[0])
			}
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}
