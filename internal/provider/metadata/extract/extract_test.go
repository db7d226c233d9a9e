package extract

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider/metadata"
	"github.com/hclconsole/hclconsole/internal/schema"
)

type values = map[string]cty.Value

// formatMetadata returns one line for each attribute.
func formatMetadata(prefix string, attributes metadata.Attributes) []string {
	plain := func(v cty.Value) string {
		if v == cty.NilVal {
			return ""
		}
		return strings.Trim(v.GoString()[strings.Index(v.GoString(), "("):], `(")`)
	}
	outcome := func(when metadata.WhenUnset, fallback cty.Value) string {
		return []string{"", "null", "=", "unknown", "derived"}[when] + plain(fallback)
	}
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		a := attributes[name]
		words := []string{outcome(a.WhenUnset, a.Default), []string{"", "replaces", "untested"}[a.OnChange]}
		for label, names := range map[string][]string{
			"with": a.VariesWith, "settings": a.VariesWithSettings, "unknown-after": a.UnknownAfter, "derived-after": a.DerivedAfter,
		} {
			if len(names) > 0 {
				words = append(words, label+":"+strings.Join(names, ","))
			}
		}
		for label, holds := range map[string]bool{"no-decrease": a.ReplacesOnDecrease, "unknown-after-any": a.UnknownOnAnyUpdate, "unprobed": a.NestedUnprobed} {
			if holds {
				words = append(words, label)
			}
		}
		for _, c := range a.Cases {
			words = append(words, fmt.Sprintf("%s(%s)%s", c.Argument, plain(c.Value), outcome(c.WhenUnset, c.Default)))
		}
		for _, t := range a.ReplacesFor {
			words = append(words, plain(t.From)+">"+plain(t.To))
		}
		slices.Sort(words)
		if text := strings.TrimSpace(strings.Join(words, " ")); text != "" {
			lines = append(lines, prefix+name+": "+text)
		}
		lines = append(lines, formatMetadata(prefix+name+".", a.Nested)...)
	}
	return lines
}

func assertMetadata(t *testing.T, h Extractor, block *schema.Block, expected ...string) {
	t.Helper()
	result := h.Extract(t.Context(), "acme_thing", block)
	if !result.Metadata.Probed {
		t.Fatalf("unprobed: %v", result.Rejection)
	}
	if got := formatMetadata("", result.Metadata.Attributes); !slices.Equal(got, expected) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(expected, "\n"))
	}
}

func TestDefaultsAndReplacementsAtEveryLevel(t *testing.T) {
	block := parseBlock("id?= name! note? size? zone?= gone=", map[string]*schema.NestedBlock{
		"disk": {Nesting: schema.List, Max: 1, Block: parseBlock("kind? label? size?", map[string]*schema.NestedBlock{
			"cache": {Nesting: schema.List, Max: 1, Block: parseBlock("mode?", nil)},
		})},
		"rule": {Nesting: schema.Set, Block: parseBlock("action? comment? port!", nil)},
	})
	provider := fake{
		sdkV2:    true,
		defaults: values{"size": cty.NumberIntVal(2), "disk.kind": cty.StringVal("ssd"), "disk.cache.mode": cty.StringVal("lazy")},
		forceNew: []string{"name", "zone", "disk.label", "rule.action"},
		customize: func(prior, planned values) ([]string, error) {
			if prior == nil {
				planned["gone"] = cty.NullVal(cty.String)
			}
			if prior == nil && planned["rule"].LengthInt() == 0 {
				planned["rule"] = cty.UnknownVal(planned["rule"].Type())
			}
			return nil, nil
		},
	}
	assertMetadata(t, Extractor{Provider: provider}, block,
		"disk: replaces", "disk.cache.mode: =lazy", "disk.kind: =ssd", "disk.label: replaces", "gone: null", "name: replaces",
		"rule: replaces unknown", "rule.action: replaces", "size: =2", "zone: replaces")
}

func TestArgumentsAreProbedIndependently(t *testing.T) {
	provider := fake{sdkV2: true, customize: func(prior, planned values) ([]string, error) {
		if planned["netmask"].IsNull() {
			return []string{"cidr"}, nil
		}
		return nil, nil
	}}
	assertMetadata(t, Extractor{Provider: provider}, parseBlock("cidr? netmask?", nil), "cidr: replaces")
}

func TestReplacementInOneDirection(t *testing.T) {
	provider := fake{sdkV2: true, enumerations: map[string][]string{"tier": {"basic", "smart", "advanced"}}}
	provider.customize = func(prior, planned values) (forcing []string, _ error) {
		if prior != nil && isText(prior["tier"], "advanced") && isText(planned["tier"], "basic") {
			forcing = append(forcing, "tier")
		}
		if prior != nil && isSet(prior["size"]) && isSet(planned["size"]) && planned["size"].LessThan(prior["size"]).True() {
			forcing = append(forcing, "size")
		}
		return forcing, nil
	}
	assertMetadata(t, Extractor{Provider: provider}, parseBlock("size? tier?", nil), "size: no-decrease", "tier: advanced>basic")
}

func TestDerivedAttributes(t *testing.T) {
	in := func(region string) fake {
		provider := fake{sdkV2: true, enumerations: map[string][]string{"method": {"email", "dns"}}}
		provider.customize = func(_, planned values) ([]string, error) {
			planned["region"] = cty.StringVal(region)
			planned["digest"] = cty.StringVal(planned["name"].AsString()[len(syntheticMarker):])
			planned["timeout"] = cty.StringVal("long")
			if isText(planned["method"], "dns") {
				planned["timeout"] = cty.StringVal("short")
			}
			if isText(planned["method"], "dns") && isSet(planned["domain"]) {
				planned["record"] = planned["domain"]
			}
			return nil, nil
		}
		return provider
	}
	h := Extractor{Provider: in("north"), Settings: []Setting{{Name: "region", Placeholder: "north", Varied: in("south")}, {Name: "other", Varied: in("north")}}}
	assertMetadata(t, h, parseBlock("digest= domain? method? name! note? record= region= timeout=", nil),
		"digest: derived with:name", "record: with:domain,method", "region: derived settings:region",
		"timeout: =long method(dns)=short method(email)=long with:method")
}

func TestWhatAnUpdateRecomputes(t *testing.T) {
	block := parseBlock("body? note? revision= stamp=", nil)
	assertMetadata(t, Extractor{Provider: fake{}}, block, "revision: unknown-after-any", "stamp: unknown-after-any")
	provider := fake{sdkV2: true, customize: func(prior, planned values) ([]string, error) {
		if prior != nil && !prior["body"].RawEquals(planned["body"]) {
			planned["revision"], planned["stamp"] = cty.UnknownVal(cty.String), cty.StringVal("later")
		}
		return nil, nil
	}}
	assertMetadata(t, Extractor{Provider: provider}, block, "revision: unknown-after:body", "stamp: derived-after:body")
}

func TestSuppressedAndRejectedChangesAreUntested(t *testing.T) {
	provider := fake{sdkV2: true, customize: func(prior, planned values) ([]string, error) {
		if prior != nil {
			planned["ignored"] = prior["ignored"]
		}
		if !planned["rejected"].IsNull() || planned["closed"].LengthInt() > 0 {
			return nil, errors.New("no")
		}
		return nil, nil
	}}
	block := parseBlock("ignored? note? rejected?", map[string]*schema.NestedBlock{"closed": {Nesting: schema.List, Block: parseBlock("a?", nil)}})
	assertMetadata(t, Extractor{Provider: provider}, block, "closed: unprobed untested", "ignored: untested", "rejected: untested")
}

func TestBaseIncludesRequiredArguments(t *testing.T) {
	provider := fake{sdkV2: true, forceNew: []string{"runtime"}, customize: func(_, planned values) ([]string, error) {
		if planned["handler"].IsNull() || planned["runtime"].IsNull() {
			return nil, errors.New(`"handler" and runtime must be set`)
		}
		return nil, nil
	}}
	assertMetadata(t, Extractor{Provider: provider}, parseBlock("handler? note? runtime?", nil), "runtime: replaces")
}

func readSeeds(t *testing.T, src string) (Seeds, error) {
	t.Helper()
	file := filepath.Join(t.TempDir(), "seeds.hcl")
	if err := os.WriteFile(file, []byte(src), 0o600); err != nil {
		t.Fatal(err)
	}
	return ReadSeeds(file)
}

func TestSeedsOverrideRejectedSamples(t *testing.T) {
	provider := fake{sdkV2: true, forceNew: []string{"engine"}, customize: func(_, planned values) ([]string, error) {
		if !isText(planned["engine"], "my") && !isText(planned["engine"], "pg") {
			return nil, errors.New("unsupported")
		}
		return nil, nil
	}}
	block := parseBlock("engine? id?=", nil)
	h := Extractor{Provider: provider}
	if got := h.Extract(t.Context(), "acme_thing", block); got.Metadata.Probed || !got.Metadata.SDKv2 || got.Rejection.Error() != "unsupported" {
		t.Errorf("without seeds, got %+v", got)
	}
	var err error
	h.Seeds, err = readSeeds(t, `seed "acme_*" {
		base    = ["engine", "not_in_this_release"]
		samples = { engine = ["my", "pg"] }
	}`)
	if err != nil {
		t.Fatal(err)
	}
	assertMetadata(t, h, block, "engine: replaces")
	if _, err := readSeeds(t, `seed "a" { samples = { b = ["c"] } }`); err == nil || !strings.Contains(err.Error(), "at least two samples for b") {
		t.Errorf("got %v", err)
	}
}

func TestPlanBudget(t *testing.T) {
	block := parseBlock("a? b?", nil)
	for range 12 {
		nested := &schema.NestedBlock{Nesting: schema.List, Block: block}
		block = parseBlock("name!", map[string]*schema.NestedBlock{"and": nested, "or": nested})
	}
	result := (&Extractor{Provider: fake{sdkV2: true}}).Extract(t.Context(), "acme_thing", block)
	if got := strings.Join(formatMetadata("", result.Metadata.Attributes), "\n"); result.PlanCount > 45 || !strings.Contains(got, "unprobed") {
		t.Errorf("%d plans gave %.200q", result.PlanCount, got)
	}
}

func TestSamplesFromDiagnostics(t *testing.T) {
	for diagnostic, expected := range map[string]string{
		`expected a to be one of ["x y" "z" "Z" ""], got probea`: "x y|z",
		`expected a to be one of [x z], got probea`:              "x|z",
		`Given Value: probea Valid Values: [ONLY]`:               "ONLY|probe",
		`"a" is not a valid CIDR block`:                          "10.1.0.0/16|10.2.0.0/16",
		`"a" is too short`:                                       "",
	} {
		generated, _ := newSampler().generateFromDiagnostic(cty.String, diagnostic)
		var got []string
		for _, v := range generated.values {
			got = append(got, v.AsString())
		}
		if strings.Join(got, "|") != expected {
			t.Errorf("%s: got %q", diagnostic, got)
		}
	}
}
