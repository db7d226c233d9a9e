package loader

import (
	"strings"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/redact"
)

// DescribeFile returns a loaded configuration file with the declarations that decide its secrets, and the first call of its module.
// The tree is nil for any other file. It may load child modules.
func (p *Project) DescribeFile(filename string) (redact.File, *Tree) {
	source := p.workDirectory.findSource(filename)
	if source == nil || source.module == nil {
		return redact.File{}, nil
	}
	for tree := range p.Root.All() {
		if tree.Dir == source.module.Dir {
			return redact.File{
				Name: filename, Text: source.text, Format: redact.Module,
				IsSecretVariable: tree.MayBeSecretVariable,
				IsSecretOutput: func(name string) bool {
					output := tree.Outputs[name]
					return output != nil && (output.Sensitive || output.Ephemeral)
				},
				IsSecretModuleArgument: func(call, name string) bool {
					child := tree.findChild(call)
					return child == nil && tree.Incomplete || child != nil && child.MayBeSecretVariable(name)
				},
			}, tree
		}
	}
	return redact.File{}, nil
}

// findChild returns nil for a call that is not declared, or whose module is not available.
func (t *Tree) findChild(name string) *Tree {
	if t.Calls[name] == nil {
		return nil
	}
	child, _ := t.Child(name)
	return child
}

// MayBeSecretVariable reports whether the named variable is sensitive or ephemeral, or unparsed text may declare it so.
func (m *Module) MayBeSecretVariable(name string) bool {
	v := m.Variables[name]
	if v != nil && (v.Sensitive || v.Ephemeral) {
		return true
	}
	return (v == nil || v.Failure != nil) && (findMention(m.unparsed, "sensitive") != nil || findMention(m.unparsed, "ephemeral") != nil)
}

// FindProvider returns the provider of a resource, or the one that its type implies if the block did not load.
func (m *Module) FindProvider(resource addr.Resource) addr.Provider {
	if r := m.Resources[resource]; r != nil && r.Failure == nil {
		return r.Provider
	}
	name, _, _ := strings.Cut(resource.Type, "_")
	return m.ProviderFor(name)
}
