package listformat

import "testing"

func TestFormatOmittedNouns(t *testing.T) {
	for omittedCount, expected := range map[int]string{1: "and 1 more line", 2: "and 2 more lines"} {
		if actual := FormatOmittedNouns(omittedCount, "line"); actual != expected {
			t.Errorf("FormatOmittedNouns(%d) = %q, expected %q", omittedCount, actual, expected)
		}
	}
}
