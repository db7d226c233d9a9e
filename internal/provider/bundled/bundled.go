// Package bundled plans resource instances without an installed provider, from a schema, the extracted provider metadata and a small table of
// rules. Without metadata or a schema it uses heuristics, and records them in the result's assumptions.
//
// Metadata describes behaviour that is independent of the values. Rules describe behaviour that depends on them: attributes that are derived
// at plan time, equivalent strings, and conditional replacement.
package bundled

import (
	"cmp"
	"context"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/provider/metadata"
	"github.com/hclconsole/hclconsole/internal/schema"
)

type bundled struct {
	name        addr.Provider
	schemas     *schema.Catalog
	constraints []string
	locked      string

	version   func() string
	release   func() *metadata.Release
	functions func() provider.Functions

	mu    sync.Mutex
	types map[string]*resourceType
}

// New returns the provider called name. constraints are the configuration's version constraints, and locked is the version in the lock file,
// or "".
func New(name addr.Provider, schemas *schema.Catalog, constraints []string, locked string) provider.Provider {
	b := &bundled{name: name, schemas: schemas, constraints: constraints, locked: locked, types: map[string]*resourceType{}}
	b.release = sync.OnceValue(func() *metadata.Release { return metadata.Open(name, b.version()) })
	b.version = sync.OnceValue(b.chooseVersion)
	b.functions = sync.OnceValue(b.loadFunctions)
	return b
}

// chooseVersion returns the release that the module would install, as far as is known, or "".
func (b *bundled) chooseVersion() string {
	origin, _ := b.Origin()
	if b.locked == "" && origin.Version == "" {
		// A schema file names no version, but the constraints still choose among the bundled ones.
		if catalog, err := schema.Open(schema.Options{}); err == nil {
			origin, _ = catalog.Provider(b.name, b.constraints)
		}
	}
	return cmp.Or(b.locked, origin.Version)
}

func (b *bundled) Origin() (schema.Origin, bool) {
	if b.schemas == nil {
		return schema.Origin{}, false
	}
	return b.schemas.Provider(b.name, b.constraints)
}

func (b *bundled) Schema(mode addr.ResourceMode, typeName string) *schema.Resource {
	if b.schemas == nil {
		return nil
	}
	return b.schemas.Resource(b.name, b.constraints, mode, typeName)
}

func (b *bundled) Types(mode addr.ResourceMode) []string {
	if b.schemas == nil {
		return nil
	}
	return b.schemas.Types(b.name, b.constraints, mode)
}

func (b *bundled) SettingsSchema() *schema.Resource {
	if b.schemas == nil {
		return nil
	}
	return b.schemas.Settings(b.name, b.constraints)
}

func (b *bundled) Functions(context.Context) provider.Functions { return b.functions() }

func (b *bundled) Read(context.Context, provider.Instance) (provider.Planned, bool) {
	return provider.Planned{}, false
}

func (b *bundled) Validate(_ context.Context, instance provider.Instance) []diag.Diagnostic {
	if instance.Addr.Resource.Mode != addr.Managed {
		return nil
	}
	if validate := b.resourceType(instance.Addr.Resource.Type).rules.validate; validate != nil {
		return validate(instance.Config)
	}
	return nil
}

func (b *bundled) Plan(_ context.Context, instance provider.Instance) provider.Planned {
	p := newPlanner(b.resourceType(instance.Addr.Resource.Type), instance)
	if instance.Prior == cty.NilVal {
		return p.planCreate()
	}
	return p.planUpdate()
}

func (b *bundled) resourceType(name string) *resourceType {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.types[name] == nil {
		b.types[name] = b.loadResourceType(name)
	}
	return b.types[name]
}

// CompleteSkippedRead is Unread for a data source that Terraform would read at plan time. One that is built on SDKv2, which an optional id
// identifies, may also set an unset primitive argument, as google_project does for project_id.
func CompleteSkippedRead(instance provider.Instance) provider.Planned {
	id := instance.Schema.Attributes["id"]
	t := &resourceType{verbatim: true, unread: true, fillsArguments: id != nil && id.Optional}
	instance.Prior = cty.NilVal
	return newPlanner(t, instance).planCreate()
}

// Archive names the arguments of a data source that packs a file or a directory into an output file when it is read.
type Archive struct{ File, Dir, Output string }

// ArchiveOf returns the arguments of an archive data source, or false for any other resource.
func ArchiveOf(resource addr.Resource) (Archive, bool) {
	return Archive{File: "source_file", Dir: "source_dir", Output: "output_path"}, resource.Mode == addr.Data && resource.Type == "archive_file"
}

// Unread completes the configuration of a data source or an ephemeral resource that has not been read: what
// is computed is unknown. For a managed resource, which is then one to be imported, so is all that is unset.
func Unread(instance provider.Instance) provider.Planned {
	t := &resourceType{verbatim: true, unread: true, imported: instance.Addr.Resource.Mode == addr.Managed}
	instance.Prior = cty.NilVal
	return newPlanner(t, instance).planCreate()
}
