package value

import (
	"fmt"
	"slices"
	"testing"
)

func TestParseErrorPath(t *testing.T) {
	for message, expected := range map[string]Path{
		`element "a": list of string required`:                {Name("a")},
		`element 2: attribute "b": number required`:           {Index(2), Name("b")},
		`element "a": attribute "name" is required`:           {Name("a")},
		`element 1 is null; cannot concatenate null values`:   {Index(1)},
		`all map elements must have the same type, element 1`: nil,
	} {
		if actual := ParseErrorPath(message); !slices.Equal(actual, expected) {
			t.Errorf("%q has the path %s, expected %s", message, actual, expected)
		}
	}
}

func FuzzParseErrorPath(f *testing.F) {
	f.Add(`a": element "b`, `element 99999999999999999999: `)
	f.Fuzz(func(t *testing.T, key, rest string) {
		if path := ParseErrorPath(fmt.Sprintf("element %q: %s", key, rest)); len(path) == 0 || path[0] != Name(key) {
			t.Errorf("the path %s does not start with %q", path, key)
		}
	})
}
