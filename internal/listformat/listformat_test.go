package listformat

import "testing"

func TestAbbreviate(t *testing.T) {
	for maxItems, expected := range map[int]string{1: "a and 2 more", 2: "a, b and 1 more", 3: "a, b, c", 4: "a, b, c"} {
		if actual := Abbreviate([]string{"a", "b", "c"}, maxItems); actual != expected {
			t.Errorf("Abbreviate with maxItems = %d returned %q, expected %q", maxItems, actual, expected)
		}
	}
}
