package graph

import (
	"slices"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/loader"
)

// providerName identifies a provider configuration independently of the module's local name for the provider.
type providerName struct {
	provider addr.Provider
	alias    string
}

func resolveProviderName(tree *loader.Tree, ref loader.ProviderRef) providerName {
	return providerName{tree.ProviderFor(ref.Name), ref.Alias}
}

// findPassedProvider returns the configuration that the module's caller passes as name.
func findPassedProvider(tree *loader.Tree, name providerName) (providerName, bool) {
	if tree.Call != nil {
		for _, passed := range tree.Call.Passed {
			if resolveProviderName(tree, passed.InChild) == name {
				return resolveProviderName(tree.Parent, passed.InCaller), true
			}
		}
	}
	return providerName{}, false
}

// ProviderBlock returns the module's own block for a provider and alias, or nil.
func ProviderBlock(tree *loader.Tree, provider addr.Provider, alias string) *loader.ProviderConfig {
	n := slices.IndexFunc(tree.Providers, func(c *loader.ProviderConfig) bool {
		return resolveProviderName(tree, c.Ref) == providerName{provider, alias}
	})
	if n < 0 {
		return nil
	}
	return tree.Providers[n]
}

// HasProvider reports whether a module has a block for ref or is passed one. What it merely inherits does not count.
func HasProvider(tree *loader.Tree, ref loader.ProviderRef) bool {
	name := resolveProviderName(tree, ref)
	_, isPassed := findPassedProvider(tree, name)
	return isPassed || ProviderBlock(tree, name.provider, name.alias) != nil
}

// ProviderConfig resolves ref in tree to a provider block and the module that holds it.
func ProviderConfig(tree *loader.Tree, ref loader.ProviderRef) (*loader.Tree, *loader.ProviderConfig) {
	for name := resolveProviderName(tree, ref); tree != nil; tree = tree.Parent {
		if inCaller, isPassed := findPassedProvider(tree, name); isPassed {
			name = inCaller
			continue
		}
		if config := ProviderBlock(tree, name.provider, name.alias); config != nil {
			return tree, config
		}
		if name.alias != "" {
			// Only a default configuration is inherited.
			break
		}
	}
	return nil, nil
}

// UsesProvider reports whether a resource or action in tree or in a module below it takes its provider from config.
func UsesProvider(tree *loader.Tree, config *loader.ProviderConfig) bool {
	uses := func(ref loader.ProviderRef) bool {
		_, used := ProviderConfig(tree, ref)
		return used == config
	}
	for _, r := range tree.Resources {
		if uses(r.ProviderRef) {
			return true
		}
	}
	for _, action := range tree.Actions {
		if uses(action.ProviderRef) {
			return true
		}
	}
	for name := range tree.Calls {
		if child, _ := tree.Child(name); child != nil && UsesProvider(child, config) {
			return true
		}
	}
	return false
}
