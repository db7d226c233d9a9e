package evalmode

import (
	"strings"
	"testing"
)

func TestParseAcceptsEveryName(t *testing.T) {
	if len(List()) != Count {
		t.Errorf("List returns %d modes, expected %d", len(List()), Count)
	}
	for _, expected := range List() {
		if actual, err := Parse(expected.String()); err != nil || actual != expected {
			t.Errorf("Parse(%q) = %v, %v", expected, actual, err)
		}
	}
}

func TestParseSuggestsTheNearestName(t *testing.T) {
	if _, err := Parse("validat"); err == nil || !strings.Contains(err.Error(), `"validate"?`) {
		t.Errorf(`Parse("validat") returns the error %v, expected a suggestion of "validate"`, err)
	}
}
