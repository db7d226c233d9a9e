// Package addr defines and parses the addresses of modules, resources and named values. It checks only their syntax, not whether
// they exist.
package addr

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"
)

// Key is an instance key of a resource or module call. The zero Key is the key of a block that has neither count nor for_each.
// Keys are comparable.
type Key struct {
	kind  keyKind
	index int
	name  string
}

type keyKind uint8

const (
	noKey keyKind = iota
	intKey
	stringKey
)

// IntKey is the key of an instance made by count.
func IntKey(index int) Key { return Key{kind: intKey, index: index} }

// StringKey is the key of an instance made by for_each.
func StringKey(name string) Key { return Key{kind: stringKey, name: name} }

// KeyOf converts a known, unmarked string or whole number.
func KeyOf(v cty.Value) (Key, bool) {
	switch {
	case v.IsMarked() || !v.IsKnown() || v.IsNull():
	case v.Type() == cty.String:
		return StringKey(v.AsString()), true
	case v.Type() == cty.Number:
		if index, accuracy := v.AsBigFloat().Int64(); accuracy == big.Exact && index >= 0 {
			return IntKey(int(index)), true
		}
	}
	return Key{}, false
}

// IsNone reports whether k is the zero Key.
func (k Key) IsNone() bool { return k.kind == noKey }

// Index returns the position that an IntKey holds.
func (k Key) Index() (int, bool) { return k.index, k.kind == intKey }

// Name returns the string that a StringKey holds.
func (k Key) Name() (string, bool) { return k.name, k.kind == stringKey }

// Value returns the key as a number or string, and the zero Key as null.
func (k Key) Value() cty.Value {
	switch k.kind {
	case intKey:
		return cty.NumberIntVal(int64(k.index))
	case stringKey:
		return cty.StringVal(k.name)
	default:
		return cty.NullVal(cty.DynamicPseudoType)
	}
}

// Compare orders the zero Key, then numbers, then strings.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.kind, other.kind), cmp.Compare(k.index, other.index), cmp.Compare(k.name, other.name))
}

// String returns the key as it follows a name: nothing, [0] or ["a"].
func (k Key) String() string {
	switch k.kind {
	case intKey:
		return "[" + strconv.Itoa(k.index) + "]"
	case stringKey:
		if !strings.ContainsFunc(k.name, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\$%`, r) }) {
			return `["` + k.name + `"]`
		}
		return "[" + string(hclwrite.TokensForValue(cty.StringVal(k.name)).Bytes()) + "]"
	default:
		return ""
	}
}

// ModuleStep is one instance of one module call.
type ModuleStep struct {
	Name string
	Key  Key
}

// Module is the path from the root module to a module instance; the root's is empty.
type Module []ModuleStep

// Child returns the address of an instance called from m.
func (m Module) Child(name string, key Key) Module {
	return append(m[:len(m):len(m)], ModuleStep{name, key})
}

func (m Module) String() string {
	steps := make([]string, len(m))
	for i, step := range m {
		steps[i] = "module." + step.Name + step.Key.String()
	}
	return strings.Join(steps, ".")
}

// Qualify puts m in front of an address that is relative to it.
func (m Module) Qualify(relative string) string {
	if len(m) == 0 {
		return relative
	}
	return m.String() + "." + relative
}

// ResourceMode distinguishes managed resources, data sources and ephemeral resources.
type ResourceMode uint8

// The resource modes.
const (
	Managed ResourceMode = iota
	Data
	Ephemeral
)

// Resource names a resource block within its module. Resources are comparable.
type Resource struct {
	Mode       ResourceMode
	Type, Name string
}

func (r Resource) String() string {
	switch r.Mode {
	case Data:
		return "data." + r.Type + "." + r.Name
	case Ephemeral:
		return "ephemeral." + r.Type + "." + r.Name
	default:
		return r.Type + "." + r.Name
	}
}

// Compare orders resources by mode, type and name.
func (r Resource) Compare(other Resource) int {
	return cmp.Or(cmp.Compare(r.Mode, other.Mode), cmp.Compare(r.Type, other.Type), cmp.Compare(r.Name, other.Name))
}

// Instance is the full address of a resource instance. As the endpoint of a move it may name a whole resource, or a module, in
// which case Resource is zero.
type Instance struct {
	Module   Module
	Resource Resource
	Key      Key
}

// IsModule reports whether the address stops at a module.
func (i Instance) IsModule() bool { return i.Resource == Resource{} }

// Equal reports whether i and other are the same address.
func (i Instance) Equal(other Instance) bool {
	return i.Resource == other.Resource && i.Key == other.Key && slices.Equal(i.Module, other.Module)
}

func (i Instance) String() string {
	if i.IsModule() {
		return i.Module.String()
	}
	return i.Module.Qualify(i.Resource.String() + i.Key.String())
}

// Provider is a provider's source address without its registry, in lower case:
// Terraform's and OpenTofu's registries serve the same providers.
type Provider struct {
	Namespace, Type string
}

// ParseProvider reads "aws", "hashicorp/aws", "HOST/hashicorp/aws" and 0.12's "-/aws".
func ParseProvider(source string) Provider {
	parts := strings.Split(strings.ToLower(source), "/")
	provider := Provider{Namespace: "hashicorp", Type: parts[len(parts)-1]}
	if len(parts) > 1 && parts[len(parts)-2] != "-" && parts[len(parts)-2] != "opentofu" {
		provider.Namespace = parts[len(parts)-2]
	} else if provider.Type == "terraform" {
		provider.Namespace = "builtin"
	}
	return provider
}

func (p Provider) String() string { return p.Namespace + "/" + p.Type }
