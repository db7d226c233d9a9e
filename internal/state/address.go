package state

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
)

// resourceKey is the address of a resource in a form that can key a map.
type resourceKey struct {
	module   string
	resource addr.Resource
}

// newResourceKey avoids Module.String, which is slow for string keys.
func newResourceKey(module addr.Module, resource addr.Resource) resourceKey {
	var text []byte
	for _, step := range module {
		text = append(append(text, step.Name...), '.')
		if index, ok := step.Key.Index(); ok {
			text = strconv.AppendInt(text, int64(index), 10)
		} else if name, ok := step.Key.Name(); ok {
			text = strconv.AppendQuote(text, name)
		}
		text = append(text, '.')
	}
	return resourceKey{string(text), resource}
}

func parseModule(text string) (addr.Module, bool) {
	if module, ok := parsePlainModule(text); ok {
		return module, true
	}
	instance, err := addr.ParseInstance(text)
	return instance.Module, err == nil && instance.IsModule()
}

// parsePlainModule reads the usual module addresses, those in ASCII and without
// escapes. A state may hold thousands, and HCL's parser takes 20 times as long.
func parsePlainModule(text string) (addr.Module, bool) {
	var module addr.Module
	for prefix := "module."; text != ""; prefix = ".module." {
		rest, found := strings.CutPrefix(text, prefix)
		text = strings.TrimLeftFunc(rest, func(r rune) bool { return isLetter(r) || r == '-' || '0' <= r && r <= '9' })
		name := rest[:len(rest)-len(text)]
		if !found || name == "" || !isLetter(rune(name[0])) {
			return nil, false
		}
		var key addr.Key
		if bracketed, keyed := strings.CutPrefix(text, "["); keyed {
			inner, after, closed := strings.Cut(bracketed, "]")
			key, found = parsePlainKey(inner)
			if !found || !closed {
				return nil, false
			}
			text = after
		}
		module = append(module, addr.ModuleStep{Name: name, Key: key})
	}
	return module, true
}

func isLetter(r rune) bool {
	return r == '_' || 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z'
}

func parsePlainKey(text string) (addr.Key, bool) {
	if index, err := strconv.ParseUint(text, 10, 31); err == nil {
		return addr.IntKey(int(index)), true
	}
	name, opened := strings.CutPrefix(text, `"`)
	name, closed := strings.CutSuffix(name, `"`)
	special := strings.ContainsFunc(name, func(r rune) bool { return r < ' ' || r > '~' || strings.ContainsRune(`"\$%`, r) })
	return addr.StringKey(name), opened && closed && !special
}

func parseKey(node gjson.Result) (addr.Key, bool) {
	switch node.Type {
	case gjson.Null:
		return addr.Key{}, true
	case gjson.String:
		return addr.StringKey(cty.NormalizeString(node.Str)), true
	case gjson.Number:
		index := int(node.Num)
		return addr.IntKey(index), index >= 0 && float64(index) == node.Num
	default:
		return addr.Key{}, false
	}
}

func parseMode(text string) (addr.ResourceMode, bool) {
	switch text {
	case "managed":
		return addr.Managed, true
	case "data":
		return addr.Data, true
	case "ephemeral":
		return addr.Ephemeral, true
	}
	return addr.Managed, false
}

// parseProvider reads a provider configuration's address in a state file:
// provider["HOST/NAMESPACE/aws"] or 0.12's provider.aws, each perhaps with a
// module before it and an alias after it.
func parseProvider(text string) addr.Provider {
	if _, rest, found := strings.Cut(text, `provider["`); found {
		source, _, _ := strings.Cut(rest, `"`)
		return addr.ParseProvider(source)
	}
	names := strings.Split(text, ".")
	for len(names) > 2 && names[0] == "module" {
		names = names[2:]
	}
	return addr.ParseProvider(names[min(1, len(names)-1)])
}

// parseShownProvider reads provider_name, which is a source address or 0.12's aws.ALIAS.
func parseShownProvider(text string) addr.Provider {
	if !strings.Contains(text, "/") {
		text, _, _ = strings.Cut(text, ".")
	}
	return addr.ParseProvider(text)
}
