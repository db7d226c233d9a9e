package plugin

import (
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider/plugin/client"
	"github.com/hclconsole/hclconsole/internal/schema"
)

// schemaTimeoutFactor multiplies the timeout for GetSchema, which is the slowest call.
const schemaTimeoutFactor = 3

// manyTypes is the type count above which a process is restarted after GetSchema, because it retains the memory of that call.
const manyTypes = 1000

type typeKey struct {
	mode addr.ResourceMode
	name string
}

// bundledSchema is the catalog's schema of exactly the installed release. It avoids GetSchema, which costs aws 1.7 seconds and
// 270 MB.
type bundledSchema struct {
	catalog   *schema.Catalog
	settings  *schema.Resource
	functions map[string]client.Signature
}

// findBundledSchema returns nil unless catalog has the complete schema of the release, and the release works without GetSchema.
func findBundledSchema(catalog *schema.Catalog, name addr.Provider, version string) *bundledSchema {
	isExact := func(origin schema.Origin) bool { return origin.Exact && origin.Version == version }
	if origin, _ := catalog.Provider(name, nil); !isExact(origin) || !catalog.SchemaOptional(name) {
		return nil
	}
	settings := catalog.Settings(name, nil)
	functions, _ := catalog.Functions(name, nil)
	if settings == nil || !isExact(settings.Origin) || !isExact(functions.Origin) {
		return nil
	}
	b := &bundledSchema{catalog: catalog, settings: settings, functions: map[string]client.Signature{}}
	parameterOf := func(p schema.Parameter) function.Parameter {
		return function.Parameter{Name: p.Name, Type: p.Type, AllowNull: p.AllowNull}
	}
	for name, declared := range functions.ByName {
		signature := client.Signature{Result: declared.Return}
		for _, p := range declared.Parameters {
			signature.Parameters = append(signature.Parameters, parameterOf(p))
		}
		if declared.Variadic != nil {
			signature.Variadic = new(parameterOf(*declared.Variadic))
		}
		b.functions[name] = signature
	}
	return b
}

// loadSchema returns the provider's own schema, from the cache if possible. It returns nil if the provider cannot be run.
func (r *release) loadSchema() *client.Schema {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.schema != nil || r.failure() != nil || r.lifetime.Err() != nil {
		return r.schema
	}
	hash, err := r.Verify(r.lifetime, r.pool.cache)
	if err != nil {
		_ = r.fail(r.lifetime, err)
		return nil
	}
	if kept := r.pool.cache.Load(hash); kept != nil {
		r.schema, _ = client.ParseSchema(kept)
	}
	if r.schema == nil {
		started, err := r.startVerified(r.lifetime, hash, false)
		if err != nil {
			_ = r.fail(r.lifetime, err)
			return nil
		}
		if r.schema.Optional && len(r.schema.Types(addr.Managed)) > manyTypes {
			started.Close()
		} else {
			r.processes = append(r.processes, &process{Client: started})
		}
	}
	return r.schema
}

func (r *release) origin() schema.Origin {
	return schema.Origin{Exact: true, Near: true, Description: "installed " + r.Version, Version: r.Version}
}

// decodeResource decodes a type once. It returns false if the provider's schema for it is malformed.
func (r *release) decodeResource(declared *client.Schema, key typeKey) (*schema.Resource, bool) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.types[key] == nil {
		block, version, err := declared.Block(key.mode, key.name)
		if block == nil {
			return nil, err == nil
		}
		r.types[key] = &schema.Resource{Block: block, Origin: r.origin(), SchemaVersion: version, HasSchemaVersion: true}
	}
	return r.types[key], true
}

// Origin implements provider.Provider, as do the other exported methods of pluginProvider.
func (a *pluginProvider) Origin() (schema.Origin, bool) {
	switch {
	case a.bundled != nil:
		return a.bundled.catalog.Provider(a.name, nil)
	case a.loadSchema() != nil:
		return a.origin(), true
	default:
		return a.fallback.Origin()
	}
}

func (a *pluginProvider) Schema(mode addr.ResourceMode, typeName string) *schema.Resource {
	if resource, ok := a.exactSchema(mode, typeName); ok {
		return resource
	}
	return a.fallback.Schema(mode, typeName)
}

// exactSchema returns false if the schema of the installed release is not available, and nil if it has no such type.
func (a *pluginProvider) exactSchema(mode addr.ResourceMode, typeName string) (*schema.Resource, bool) {
	if a.bundled != nil {
		resource := a.bundled.catalog.Resource(a.name, nil, mode, typeName)
		if resource != nil && !resource.Origin.Exact {
			return nil, false
		}
		return resource, true
	}
	if declared := a.loadSchema(); declared != nil {
		return a.decodeResource(declared, typeKey{mode, typeName})
	}
	return nil, false
}

func (a *pluginProvider) Types(mode addr.ResourceMode) []string {
	if a.bundled != nil {
		return a.bundled.catalog.Types(a.name, nil, mode)
	}
	if declared := a.loadSchema(); declared != nil {
		return declared.Types(mode)
	}
	return a.fallback.Types(mode)
}

func (a *pluginProvider) SettingsSchema() *schema.Resource {
	if a.bundled != nil {
		return a.bundled.settings
	}
	if declared := a.loadSchema(); declared != nil {
		return &schema.Resource{Block: declared.Settings, Origin: a.origin()}
	}
	return a.fallback.SettingsSchema()
}
