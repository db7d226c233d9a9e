// Package local computes what providers compute without a remote system: some data sources, such as aws_iam_policy_document, and
// the functions of the built-in, aws, time and local providers.
//
// The rules are derived from the observed behaviour of the providers. testdata holds their recorded results, one file for each
// release.
package local

import (
	"context"
	"io/fs"
	"maps"

	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider"
)

// Backend implements Read and Functions, and delegates every other method to the fallback.
type Backend struct {
	// Stat describes a file for provider::local::direxists. A relative path is resolved from the root module. If Stat is nil,
	// that function's result is unknown.
	Stat func(path string) (fs.FileInfo, error)
}

// Over returns fallback itself for a provider that has nothing local.
func (b Backend) Over(name addr.Provider, fallback provider.Provider) provider.Provider {
	p := &localProvider{Provider: fallback}
	switch name.String() {
	case "builtin/terraform":
		p.functions, p.isBuiltin = builtinFunctions, true
	case "hashicorp/aws":
		p.functions = awsFunctions
		p.readers = map[string]reader{
			"aws_arn":                 readARN,
			"aws_default_tags":        readDefaultTags,
			"aws_iam_policy_document": readPolicyDocument,
			"aws_partition":           readPartition,
			"aws_region":              readRegion,
			"aws_service_principal":   readServicePrincipal,
		}
	case "hashicorp/cloudinit":
		p.readers = map[string]reader{"cloudinit_config": readCloudinitConfig}
	case "hashicorp/google", "hashicorp/google-beta":
		p.readers = map[string]reader{"google_iam_policy": readGooglePolicy}
	case "hashicorp/local":
		p.functions = b.localFunctions
		p.readers = map[string]reader{"local_file": readFile, "local_sensitive_file": readFile}
	case "hashicorp/time":
		p.functions = timeFunctions
	default:
		return fallback
	}
	return p
}

type localProvider struct {
	provider.Provider
	readers   map[string]reader
	functions func() map[string]function.Function
	isBuiltin bool
}

func (p *localProvider) Read(ctx context.Context, instance provider.Instance) (provider.Planned, bool) {
	resource := instance.Addr.Resource
	read := p.readers[resource.Type]
	if read == nil || resource.Mode != addr.Data {
		return p.Provider.Read(ctx, instance)
	}
	described := p.Schema(addr.Data, resource.Type)
	if described == nil {
		return p.Provider.Read(ctx, instance)
	}
	r := newReadOperation(instance, described.Origin)
	read(r)
	if r.declined {
		return p.Provider.Read(ctx, instance)
	}
	return r.buildResult(), true
}

// Functions replaces those in the fallback's list that can be run here. A complete list gains none, since
// the release that it describes does not have them.
func (p *localProvider) Functions(ctx context.Context) provider.Functions {
	if p.isBuiltin {
		return provider.Functions{ByName: p.functions(), Complete: true}
	}
	list := p.Provider.Functions(ctx)
	if p.functions == nil {
		return list
	}
	byName := make(map[string]function.Function)
	maps.Copy(byName, list.ByName)
	list.Unrunnable = maps.Clone(list.Unrunnable)
	for name, f := range p.functions() {
		if _, listed := byName[name]; listed || !list.Complete {
			byName[name] = f
			delete(list.Unrunnable, name)
		}
	}
	list.ByName = byName
	return list
}
