package plugin

import (
	"context"
	"errors"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/client"
	"github.com/hclconsole/hclconsole/internal/value"
)

// lookUpPureDataSource reports whether a data source is a pure function of its arguments and of the provider's settings, and
// names those settings. Working offline is not sufficient: aws_eks_cluster_auth would sign with the placeholder key, external
// runs programs, and archive_file writes files.
func lookUpPureDataSource(typeName string) (settings []string, ok bool) {
	switch typeName {
	case "aws_iam_policy_document", "aws_arn", "aws_ecr_lifecycle_policy_document", "aws_route53_traffic_policy_document",
		"aws_networkmanager_core_network_policy_document", "aws_cloudwatch_log_data_protection_policy_document",
		"google_iam_policy", "cloudinit_config", "template_cloudinit_config", "tls_public_key":
		return nil, true
	case "aws_partition", "aws_region", "aws_service_principal", "aws_elb_service_account", "aws_cloudtrail_service_account",
		"aws_billing_service_account", "aws_lb_hosted_zone_id", "aws_elb_hosted_zone_id":
		return []string{"region"}, true
	case "aws_default_tags":
		return []string{"default_tags", "ignore_tags"}, true
	default:
		return nil, false
	}
}

func (a *pluginProvider) Read(ctx context.Context, instance provider.Instance) (provider.Planned, bool) {
	settings, isPure := lookUpPureDataSource(instance.Addr.Resource.Type)
	if !isPure || !slices.Contains([]string{"hashicorp", "opentofu"}, a.name.Namespace) {
		return a.fallback.Read(ctx, instance)
	}
	r, ok := a.newRequest(instance)
	if !ok || !r.config.IsWhollyKnown() || slices.ContainsFunc(settings, r.lacksSetting) {
		return a.fallback.Read(ctx, instance)
	}
	var response client.Response
	err := a.withProcess(ctx, a.newConfiguredCall(r), func(ctx context.Context, p *process) (err error) {
		response, err = p.validate(ctx, r, r.config)
		if err != nil || response.Failed() || p.configRejected {
			return errors.Join(err, errNotPlannable)
		}
		response, err = requireOffline(p.ReadDataSource(ctx, r.typeName, r.block, r.config))
		return err
	})
	if err != nil || !response.Failed() && (response.Value.IsNull() || !response.Value.IsWhollyKnown()) {
		return a.fallback.Read(ctx, instance)
	}
	if response.Failed() {
		response.Value = cty.UnknownVal(r.block.Type())
	}
	return provider.Planned{
		Value:           r.restoreMarks(response.Value),
		AttributeSource: r.newDataSourceResolver(settings),
		Source:          provider.Plugin,
		Diagnostics:     sortDiagnostics(response),
	}, true
}

// lacksSetting reports whether the provider runs without the user's value of a setting.
func (r request) lacksSetting(name string) bool {
	return r.providerConfig.Placeholders[name] != "" || slices.Contains(r.providerConfig.Unknown, name)
}

// newDataSourceResolver returns a function that attributes every result to all arguments and settings that are set.
func (r request) newDataSourceResolver(settings []string) func(value.Path) provider.AttributeSource {
	derived := provider.AttributeSource{Kind: provider.Derived}
	for key, argument := range value.Children(r.config) {
		if !value.IsEmpty(argument) {
			derived.Arguments = append(derived.Arguments, value.Path{key})
		}
	}
	for _, name := range settings {
		if _, passed := r.providerConfig.Passed[name]; passed {
			derived.Settings = append(derived.Settings, value.Path{value.Name(name)})
		}
	}
	return func(path value.Path) provider.AttributeSource {
		if len(path) == 0 {
			return provider.AttributeSource{Kind: provider.Configured}
		}
		_, argument := path[:1].Follow(r.config)
		attr := r.block.Attributes[path[0].Name()]
		switch {
		case !value.IsEmpty(argument):
			return provider.AttributeSource{Kind: provider.Configured}
		case attr != nil && attr.Computed:
			return derived
		default:
			return provider.AttributeSource{Kind: provider.Unset}
		}
	}
}
