// Package remotestate reads a terraform_remote_state whose backend is local, as Terraform does in every plan.
package remotestate

import (
	"context"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/state"
	"github.com/hclconsole/hclconsole/internal/value"
)

// Backend implements provider.Backend.
type Backend struct{}

// Over implements provider.Backend.
func (Backend) Over(name addr.Provider, fallback provider.Provider) provider.Provider {
	if !provider.IsBuiltIn(name) {
		return fallback
	}
	return reader{fallback}
}

type reader struct{ provider.Provider }

func (r reader) Read(ctx context.Context, instance provider.Instance) (provider.Planned, bool) {
	config := instance.Config
	if instance.Addr.Resource.Type != "terraform_remote_state" || !config.IsWhollyKnown() || getSetting(config, "", "backend") != "local" {
		return r.Provider.Read(ctx, instance)
	}
	file := getSetting(config, "terraform.tfstate", "config", "path")
	if workspace := getSetting(config, "default", "workspace"); workspace != "default" {
		file = filepath.Join(getSetting(config, "terraform.tfstate.d", "config", "workspace_dir"), workspace, "terraform.tfstate")
	}

	source := provider.AttributeSource{Kind: provider.Derived, Arguments: []value.Path{{value.Name("defaults")}}, Reason: "it is an output in another state"}
	outputs, err := readOutputs(instance.Host, file)
	var secrets []value.Path
	if err == nil {
		for name, output := range value.Children(outputs) {
			if output.IsMarked() {
				secrets = append(secrets, value.Path{value.Name("outputs"), name})
			}
		}
		outputs, _ = outputs.UnmarkDeep()
	}
	if err != nil {
		// The file may exist where Terraform runs, so this is not an error.
		outputs, source = cty.DynamicVal, provider.AttributeSource{Kind: provider.Missing, Reason: "its own state file cannot be read"}
	}
	switch {
	case config.ContainsMarked():
	case err != nil:
		source.Reason += ": " + err.Error()
	default:
		source.Reason = "it is an output in " + filepath.ToSlash(file)
	}
	if err == nil {
		outputs = withDefaults(outputs, config.GetAttr("defaults"))
	}
	object := value.WithEntry(config, "outputs", outputs)
	return provider.Planned{Value: object, Secrets: secrets, Source: provider.Bundled, AttributeSource: func(path value.Path) provider.AttributeSource {
		if len(path) > 0 && path[0].Name() == "outputs" {
			return source
		}
		return provider.AttributeSource{Kind: provider.Configured}
	}}, true
}

// getSetting returns the string at the path names in config, or fallback.
func getSetting(config cty.Value, fallback string, names ...string) string {
	var path value.Path
	for _, name := range names {
		path = append(path, value.Name(name))
	}
	walked, found := path.Follow(config)
	found, _ = found.Unmark()
	if len(walked) < len(path) || found.IsNull() || found.Type() != cty.String {
		return fallback
	}
	return found.AsString()
}

func readOutputs(host provider.Host, file string) (cty.Value, error) {
	src, err := host.ReadFile(file)
	if err != nil {
		return cty.NilVal, err
	}
	remote, err := state.Parse(src, file)
	if err != nil {
		return cty.NilVal, err
	}
	return remote.MarkedOutputs()
}

func withDefaults(outputs, defaults cty.Value) cty.Value {
	for name, fallback := range value.Children(defaults) {
		if _, output, ok := value.Child(outputs, name); !ok || output.IsNull() {
			outputs = value.WithEntry(outputs, name.Name(), fallback.WithSameMarks(defaults))
		}
	}
	return outputs
}
