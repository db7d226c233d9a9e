package metadata

import (
	"embed"
	"sync"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/schema"
	"github.com/hclconsole/hclconsole/internal/schema/archive"
)

// Metadata is stored separately from the schemas, because it also applies to a schema from a file or the cache.
//
//go:embed bundle
var bundle embed.FS

const (
	bundleDir                = "bundle"
	format    archive.Format = "hclconsole facts 1"
)

// Release holds the metadata of one provider release. It is safe for concurrent use.
type Release struct {
	// Version is that of the bundled release, which may differ from the requested version.
	Version string
	// IsFallback is true if the metadata is another provider's, such as google's for google-beta.
	IsFallback bool

	archive *archive.Archive
	mu      sync.Mutex
	decoded map[string]*Resource
}

// Open returns the bundled release that best matches version: the one of the same major version, else the nearest. An empty
// version selects the newest. It returns nil if the bundle has no metadata for provider.
func Open(provider addr.Provider, version string) *Release {
	model := schema.ResolveBundledProvider(provider)
	entries, _ := bundle.ReadDir(bundleDir)
	nearest := schema.FindNearestVersion(archive.Versions(entries, model), version)
	opened, err := format.OpenEmbedded(bundle, bundleDir+"/"+archive.FileName(model, nearest))
	if err != nil {
		return nil
	}
	return &Release{Version: nearest, IsFallback: model != provider, archive: opened, decoded: make(map[string]*Resource)}
}

// Resource returns the metadata of a managed resource type, which it decodes once. It returns nil if the release lacks the type,
// or if r is nil. The result must not be modified.
func (r *Release) Resource(typeName string) *Resource {
	if r == nil {
		return nil
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	resource, cached := r.decoded[typeName]
	if !cached {
		// Errors are ignored: the bundle is embedded, and a test decodes all of it.
		if text, _ := r.archive.Line(typeName); text != nil {
			resource, _ = decodeResource(text)
		}
		r.decoded[typeName] = resource
	}
	return resource
}

// Pack encodes the types of one release as a bundle file. The output is deterministic.
func Pack(types map[string]*Resource) ([]byte, error) {
	lines := make(map[string][]byte, len(types))
	for name, resource := range types {
		text, err := encodeResource(resource)
		if err != nil {
			return nil, err
		}
		lines[name] = text
	}
	return format.Pack(lines)
}
