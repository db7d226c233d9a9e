package assumption

import (
	"strings"
	"testing"
)

func TestWidthCoversEveryAssumption(t *testing.T) {
	if end != 1<<Width {
		t.Errorf("Width is %d, but the assumptions end at %b", Width, end)
	}
}

func TestWeakestAssumptionDecides(t *testing.T) {
	for s, expected := range map[Set]Confidence{None: Certain, StoredResult | OtherRelease: Likely, StoredResult | NoSchema: Guess} {
		if got := s.Confidence(); got != expected {
			t.Errorf("%b is %s, expected %s", s, got, expected)
		}
	}
}

func TestUncertaintyNamesEachAssumptionOnce(t *testing.T) {
	if uncertainty := None.FormatUncertainty(); uncertainty != "" {
		t.Errorf("the empty set has the uncertainty %q", uncertainty)
	}
	seen := map[string]bool{}
	for s := Set(1); s < end; s <<= 1 {
		if seen[s.describe()] || !strings.Contains((s|StoredResult).FormatUncertainty(), s.describe()) {
			t.Errorf("%b has no description of its own: %q", s, s.FormatUncertainty())
		}
		seen[s.describe()] = true
	}
	if descriptions := (NoSchema | NoMetadata).Descriptions(); len(descriptions) != 1 {
		t.Errorf("NoSchema implies NoMetadata, yet both are described: %q", descriptions)
	}
}
