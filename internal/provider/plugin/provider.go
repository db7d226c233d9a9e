package plugin

import (
	"cmp"
	"context"
	"slices"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/client"
	"github.com/hclconsole/hclconsole/internal/schema"
)

// pluginProvider implements provider.Provider with an installed release.
type pluginProvider struct {
	*release
	fallback provider.Provider
	// bundled is nil if the schema must be requested from the provider.
	bundled *bundledSchema
}

// request is a resource instance in the form that the plugin accepts.
type request struct {
	provider.Instance
	typeName string
	block    *schema.Block
	// config is Config without marks, converted to the type of block.
	config         cty.Value
	providerConfig client.ProviderConfig
}

// newRequest returns false if the provider lacks the type of instance, or its configuration does not conform to the schema.
func (a *pluginProvider) newRequest(instance provider.Instance) (request, bool) {
	resource, _ := a.exactSchema(instance.Addr.Resource.Mode, instance.Addr.Resource.Type)
	config, _ := instance.Config.UnmarkDeep()
	if resource == nil || !config.IsKnown() || config.IsNull() {
		return request{}, false
	}
	if !config.Type().Equals(resource.Type()) {
		conformed, err := client.Conform(resource.Block, config)
		if err != nil || config.LengthInt() > conformed.LengthInt() {
			return request{}, false
		}
		config = conformed
	}
	return request{instance, instance.Addr.Resource.Type, resource.Block, config, client.NewProviderConfig(a.name.Type, instance.Settings)}, true
}

// newUnconfiguredCall returns the options of a call that any process can serve.
func (a *pluginProvider) newUnconfiguredCall(subject string) callOptions {
	return callOptions{subject: subject, skipSchema: a.bundled != nil}
}

func (a *pluginProvider) newConfiguredCall(r request) callOptions {
	opts := a.newUnconfiguredCall(r.typeName)
	opts.providerConfig, opts.settings = &r.providerConfig, a.SettingsSchema().Block
	return opts
}

// requireOffline returns errNetwork if the provider attempted network access, because a blocked request can silently change a
// response.
func requireOffline(response client.Response, err error) (client.Response, error) {
	if response.Attempts > 0 && err == nil {
		return response, errNetwork
	}
	return response, err
}

func (p *process) validate(ctx context.Context, r request, config cty.Value) (client.Response, error) {
	return requireOffline(p.Validate(ctx, r.Addr.Resource.Mode, r.typeName, r.block, config))
}

func (a *pluginProvider) Validate(ctx context.Context, instance provider.Instance) []diag.Diagnostic {
	r, ok := a.newRequest(instance)
	if !ok {
		return a.fallback.Validate(ctx, instance)
	}
	var response client.Response
	err := a.withProcess(ctx, a.newUnconfiguredCall(r.typeName), func(ctx context.Context, p *process) (err error) {
		response, err = p.validate(ctx, r, r.config)
		return err
	})
	if err != nil {
		return a.fallback.Validate(ctx, instance)
	}
	return sortDiagnostics(response)
}

// sortDiagnostics returns the diagnostics of response, sorted, because SDKv2 produces them in map order.
func sortDiagnostics(response client.Response) []diag.Diagnostic {
	diagnostics := slices.Clone(response.Diagnostics)
	slices.SortStableFunc(diagnostics, func(a, b diag.Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Path.ID(), b.Path.ID()), cmp.Compare(a.Summary, b.Summary), cmp.Compare(a.Detail, b.Detail))
	})
	return diagnostics
}
