package schema

import (
	"encoding/json/v2"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/schema/archive"
)

// format is shared by the bundle and the cache. The package comment describes it.
const format archive.Format = "hclconsole schemas 1"

// The keys that are not types. The dot prevents an older reader from taking them for resource types.
const (
	providerPrefix            = "provider."
	settingsKey       typeKey = providerPrefix + "block"
	functionsKey              = providerPrefix + "functions"
	schemaOptionalKey         = providerPrefix + "get_provider_schema_optional"
)

// packedTypes is one release of one provider in an archive.
type packedTypes struct {
	*archive.Archive
}

func (p packedTypes) resource(key typeKey) (*Resource, error) {
	text, err := p.Line(string(key))
	if text == nil {
		return nil, err
	}
	return decodeTable(text)
}

func (p packedTypes) keys() ([]typeKey, error) {
	lines, err := p.Lines()
	var keys []typeKey
	for _, key := range slices.Sorted(maps.Keys(lines)) {
		if !strings.HasPrefix(key, providerPrefix) {
			keys = append(keys, typeKey(key))
		}
	}
	return keys, err
}

func (p packedTypes) functions() (map[string]*Function, error) {
	text, err := p.Line(functionsKey)
	if text == nil {
		return nil, err
	}
	if err := syntax.CheckJSON(text); err != nil {
		return nil, err
	}
	return decodeFunctions(gjson.ParseBytes(text))
}

func (p packedTypes) schemaOptional() bool {
	text, _ := p.Line(schemaOptionalKey)
	return string(text) == "true"
}

// pack encodes types as an archive. The output is deterministic.
func pack(types typeSet) ([]byte, error) {
	keys, err := types.keys()
	if err != nil {
		return nil, err
	}
	lines := make(map[string][]byte)
	for _, key := range append(keys, settingsKey) {
		resource, err := types.resource(key)
		if resource != nil {
			lines[string(key)], err = encodeTable(resource)
		}
		if err != nil {
			return nil, err
		}
	}
	functions, err := types.functions()
	if functions != nil {
		lines[functionsKey], err = json.Marshal(functions, json.Deterministic(true))
	}
	if err != nil {
		return nil, err
	}
	if types.schemaOptional() {
		lines[schemaOptionalKey] = []byte("true")
	}
	return format.Pack(lines)
}

// ConvertForBundle adds to a cache file what terraform providers schema does not report: whether the release sets
// get_provider_schema_optional, and that a release without a list of functions has none.
func ConvertForBundle(cached []byte, schemaOptional bool) ([]byte, error) {
	opened, err := format.OpenChecked(cached)
	if err != nil {
		return nil, err
	}
	lines, err := opened.Lines()
	if err != nil {
		return nil, err
	}
	if lines[functionsKey] == nil {
		lines[functionsKey] = []byte("{}")
	}
	if schemaOptional {
		lines[schemaOptionalKey] = []byte("true")
	}
	return format.Pack(lines)
}
