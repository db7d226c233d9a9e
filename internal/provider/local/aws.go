package local

import (
	"errors"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/value"
)

// newestAWS is the release that the tables of regions and partitions describe.
const newestAWS = "6.46.0"

// resolveRegion returns the first of arguments that is set, or else the provider block's region.
func (r *readOperation) resolveRegion(arguments ...string) (string, provider.AttributeSource, bool) {
	source := r.deriveFrom(arguments...)
	if !r.requireKnown(source) {
		return "", source, false
	}
	for _, name := range arguments {
		if region := getString(r.config, name); region != "" {
			return region, source, true
		}
	}
	if !r.settings.IsKnown() {
		r.markMissing("the provider block, which gives the region, is not available")
		return "", source, false
	}
	source = provider.AttributeSource{Kind: provider.Derived, Settings: []value.Path{{value.Name("region")}}}
	if getAttribute(r.settings, "region").IsKnown() && getString(r.settings, "region") == "" {
		r.markMissing("the provider block sets no region, so it comes from the environment or the profile where Terraform runs")
		return "", source, false
	}
	known := r.requireKnown(source)
	return getString(r.settings, "region"), source, known
}

func readRegion(r *readOperation) {
	region, source, known := r.resolveRegion("region", "name", "endpoint")
	if !known {
		return
	}
	if !getAttribute(r.config, "region").IsNull() && !getAttribute(r.config, "name").IsNull() {
		r.reject(value.Path{value.Name("name")}, "Invalid Attribute Combination", "name is the deprecated name of region. Set only one of them.")
		return
	}
	if endpoint := getString(r.config, "endpoint"); endpoint != "" {
		served, _, _ := strings.Cut(strings.TrimPrefix(endpoint, "ec2."), ".")
		if endpoint != ec2Endpoint(served) || region != endpoint && region != served {
			r.markMissing("its endpoint is not that of the region, or of any that is known here")
			return
		}
		region = served
	}
	description, listed := regionDescriptions()[region]
	if !listed {
		// A later release may have the region, so this is not an error.
		r.markMissing("its region is not one that is known here")
		return
	}
	if isRecentRegion(region) || getAttribute(r.config, "name").RawEquals(cty.StringVal("")) {
		// Earlier releases reject these.
		source.Assumptions = r.assumptionsFor(newestAWS)
	}
	r.setStrings(source, map[string]string{"id": region, "name": region, "region": region, "description": description, "endpoint": ec2Endpoint(region)})
}

func ec2Endpoint(region string) string {
	return "ec2." + region + "." + findPartition(region).dnsSuffix
}

func readPartition(r *readOperation) {
	region, source, known := r.resolveRegion()
	if !known {
		return
	}
	p := findPartition(region)
	labels := strings.Split(p.dnsSuffix, ".")
	slices.Reverse(labels)
	r.setStrings(source, map[string]string{"id": p.name, "partition": p.name, "dns_suffix": p.dnsSuffix, "reverse_dns_prefix": strings.Join(labels, ".")})
}

func readServicePrincipal(r *readOperation) {
	region, source, known := r.resolveRegion("region")
	if !known {
		return
	}
	if _, listed := regionDescriptions()[region]; !listed {
		r.markMissing("its region is not one that is known here")
		return
	}
	r.setStrings(source, map[string]string{"region": region})
	source.Arguments = append(source.Arguments, value.Path{value.Name("service_name")})
	if !r.requireKnown(source) {
		return
	}
	service, p, suffix := getString(r.config, "service_name"), findPartition(region), "amazonaws.com"
	// In China, ec2 and s3 got principals of their own after release 5.
	isLater := p.name == "aws-cn" && (service == "ec2" || service == "s3")
	if slices.Contains(p.ownPrincipals, service) && (!isLater || r.majorVersion() != 5) {
		suffix = p.dnsSuffix
	}
	if p.dnsSuffix != "amazonaws.com" {
		source.Assumptions = r.assumptionsFor("5.100.0", newestAWS)
	}
	r.setStrings(source, map[string]string{"id": service + "." + region + "." + suffix, "name": service + "." + suffix, "suffix": suffix})
}

func readDefaultTags(r *readOperation) {
	if !r.settings.IsKnown() {
		r.markMissing("the provider block, which gives the tags, is not available")
		return
	}
	region, regionSource, known := r.resolveRegion()
	if known {
		r.setStrings(regionSource, map[string]string{"id": findPartition(region).name})
	}
	source := provider.AttributeSource{Kind: provider.Derived}
	for _, name := range []string{"default_tags", "ignore_tags"} {
		if !getAttribute(r.settings, name).IsNull() {
			source.Settings = append(source.Settings, value.Path{value.Name(name)})
		}
	}
	r.set("tags", defaultTags(r.settings), source)
}

func defaultTags(settings cty.Value) cty.Value {
	if !getAttribute(settings, "default_tags").IsWhollyKnown() || !getAttribute(settings, "ignore_tags").IsWhollyKnown() {
		return cty.UnknownVal(cty.Map(cty.String))
	}
	ignoredKeys, ignoredPrefixes := []string(nil), []string{"aws:"}
	for _, block := range getElements(settings, "ignore_tags") {
		ignoredKeys = append(ignoredKeys, getStrings(block, "keys")...)
		ignoredPrefixes = append(ignoredPrefixes, getStrings(block, "key_prefixes")...)
	}
	tags := make(map[string]cty.Value)
	for _, block := range getElements(settings, "default_tags") {
		for key, tag := range value.Children(getAttribute(block, "tags")) {
			startsKey := func(prefix string) bool { return strings.HasPrefix(key.Name(), prefix) }
			if !tag.IsNull() && !slices.Contains(ignoredKeys, key.Name()) && !slices.ContainsFunc(ignoredPrefixes, startsKey) {
				tags[key.Name()] = cty.StringVal(toString(tag))
			}
		}
	}
	return value.MappingLike(cty.Map(cty.String), tags)
}

type arn struct{ partition, service, region, accountID, resource string }

func parseARN(s string) (arn, error) {
	parts := strings.SplitN(s, ":", 6)
	if len(parts) < 6 || parts[0] != "arn" {
		return arn{}, errors.New("an ARN is written arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE")
	}
	return arn{parts[1], parts[2], parts[3], parts[4], parts[5]}, nil
}

func (a arn) object() cty.Value {
	return cty.ObjectVal(map[string]cty.Value{
		"partition":  cty.StringVal(a.partition),
		"service":    cty.StringVal(a.service),
		"region":     cty.StringVal(a.region),
		"account_id": cty.StringVal(a.accountID),
		"resource":   cty.StringVal(a.resource),
	})
}

func readARN(r *readOperation) {
	source := r.deriveFrom("arn")
	if !r.requireKnown(source) {
		return
	}
	given := getString(r.config, "arn")
	parsed, err := parseARN(given)
	if err != nil {
		r.reject(value.Path{value.Name("arn")}, "Invalid ARN Value", "An ARN is written arn:PARTITION:SERVICE:REGION:ACCOUNT:RESOURCE.")
		return
	}
	r.setStrings(source, map[string]string{
		"id": given, "partition": parsed.partition, "service": parsed.service,
		"region": parsed.region, "account": parsed.accountID, "resource": parsed.resource,
	})
}
