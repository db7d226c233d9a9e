package funcs

import (
	"slices"
	"strings"
	"unicode/utf8"

	unicode15 "github.com/apparentlymart/go-textseg/v15/textseg"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/lang/release"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

// withGraphemeRules makes a function that counts characters follow the release's version of Unicode. go-cty follows
// Unicode 17, which joins an Indic conjunct into one grapheme cluster where Unicode 15 has one for each consonant.
// So each cluster of Unicode 15 is replaced by one private-use character for the duration of the call.
func withGraphemeRules(build builder) builder {
	return func(t *Table) function.Function {
		f := build(t)
		if t.has(release.Unicode17Graphemes) {
			return f
		}
		return wrapFunction(f, func(args []cty.Value) (cty.Value, error) {
			if !slices.ContainsFunc(args, containsNonLatinText) {
				return fastcty.Call(f, args, t.memo)
			}
			clusters := clusterTable{characters: map[string]rune{}}
			encoded := mapStrings(cty.TupleVal(args), clusters.encode).AsValueSlice()
			result, err := fastcty.Call(f, encoded, t.memo)
			if err != nil || len(clusters.clusters) > maxClusters {
				// An error must quote the real arguments.
				return fastcty.Call(f, args, t.memo)
			}
			return mapStrings(result, clusters.decode), nil
		})
	}
}

// firstAffectedRune starts the Devanagari block. The two versions of Unicode agree on all text below it.
const firstAffectedRune = 0x900

// containsNonLatinText reports whether v is a string with a rune from firstAffectedRune on, or a list or tuple that holds one.
func containsNonLatinText(v cty.Value) bool {
	switch v, _ = v.Unmark(); {
	case !v.IsKnown() || v.IsNull():
		return false
	case v.Type() == cty.String:
		return strings.ContainsFunc(v.AsString(), func(r rune) bool { return r >= firstAffectedRune })
	default:
		return value.IsIndexed(v.Type()) && slices.ContainsFunc(v.AsValueSlice(), containsNonLatinText)
	}
}

// mapStrings replaces each known string in v, keeping its marks.
func mapStrings(v cty.Value, replace func(string) string) cty.Value {
	switch plain, marks := v.Unmark(); {
	case !plain.IsKnown() || plain.IsNull():
		return v
	case plain.Type() == cty.String:
		return cty.StringVal(replace(plain.AsString())).WithMarks(marks)
	case value.IsIndexed(plain.Type()):
		return value.MapChildren(v, func(_ value.Key, element cty.Value) cty.Value { return mapStrings(element, replace) })
	default:
		return v
	}
}

// Plane 15 of Unicode holds only private-use characters, each of which is a grapheme cluster by itself.
const (
	firstPrivateRune = 0xF0000
	maxClusters      = 0xFFFE
)

// clusterTable assigns a private-use character to each distinct grapheme cluster outside ASCII.
type clusterTable struct {
	characters map[string]rune
	clusters   []string
}

func (c *clusterTable) encode(text string) string {
	var encoded strings.Builder
	for rest := []byte(text); len(rest) > 0; {
		size, cluster, _ := unicode15.ScanGraphemeClusters(rest, true)
		rest = rest[size:]
		if cluster[0] < utf8.RuneSelf {
			encoded.Write(cluster)
			continue
		}
		character, found := c.characters[string(cluster)]
		if !found {
			character = firstPrivateRune + rune(len(c.clusters))
			c.characters[string(cluster)], c.clusters = character, append(c.clusters, string(cluster))
		}
		encoded.WriteRune(character)
	}
	return encoded.String()
}

func (c *clusterTable) decode(text string) string {
	var decoded strings.Builder
	for _, character := range text {
		if index := int(character - firstPrivateRune); index >= 0 && index < len(c.clusters) {
			decoded.WriteString(c.clusters[index])
		} else {
			decoded.WriteRune(character)
		}
	}
	return decoded.String()
}
