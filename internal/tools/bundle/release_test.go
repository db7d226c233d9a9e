package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/hclconsole/hclconsole/internal/provider/metadata/extract"
)

func TestParseReleases(t *testing.T) {
	const list = "aws 4.67.0\r\naws 6.46.0 facts\r\ntls 4.3.0 facts\r\n"
	old, aws, tls := release{"aws", "4.67.0", false}, release{"aws", "6.46.0", true}, release{"tls", "4.3.0", true}
	for only, want := range map[string][]release{"": {old, aws, tls}, "aws": {old, aws}, "tls aws=6.46.0": {aws, tls}} {
		if got, err := parseReleases(list, strings.Fields(only)); err != nil || !slices.Equal(got, want) {
			t.Errorf("%q: got %v, %v", only, got, err)
		}
	}
	if _, err := parseReleases(list, []string{"aws=6.46"}); err == nil || !strings.Contains(err.Error(), "does not list aws=6.46") {
		t.Errorf("got %v", err)
	}
	if _, err := parseReleases(list+"tls 5.0.0 fact", nil); err == nil || !strings.Contains(err.Error(), "line 4") {
		t.Errorf("got %v", err)
	}
}

func TestSeedsAreValid(t *testing.T) {
	if seeds, err := extract.ReadSeeds("../../../" + seedsFile); err != nil || len(seeds.Types) == 0 {
		t.Errorf("got %d seeds, %v", len(seeds.Types), err)
	}
}
