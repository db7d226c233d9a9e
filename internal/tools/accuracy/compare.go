package main

import (
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
)

// comparison counts the agreements between hclconsole's and Terraform's plans of one case.
type comparison struct {
	// attributes counts the top-level attributes and types of nested block in the plan from scratch.
	attributes, attributesAgreed, falselyKnown int
	// changes counts the instances that either side changes, over all edits.
	changes, changesAgreed, wrongAndCertain int
	// untouched counts the instances in the plan of the configuration as it was applied.
	untouched, untouchedAgreed int
	differences                []string
}

func compare(ctx context.Context, dir string) (comparison, error) {
	var t comparison
	recorded, err := readRecording(dir)
	if err != nil {
		return t, err
	}
	planned := map[string]map[string]change{}
	for _, expected := range recorded {
		if planned[expected.Plan] == nil {
			planned[expected.Plan], err = planByAddress(ctx, dir, expected.Plan)
			if err != nil {
				return t, err
			}
		}
		got := planned[expected.Plan][expected.Address]
		delete(planned[expected.Plan], expected.Address)
		if expected.Plan == fromScratch {
			t.addCreation(expected, got)
		} else {
			t.addChange(expected, got)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(planned)) {
		for _, address := range slices.Sorted(maps.Keys(planned[name])) {
			t.addChange(change{Plan: name, Address: address}, planned[name][address])
		}
	}
	return t, nil
}

func planByAddress(ctx context.Context, dir, name string) (map[string]change, error) {
	text, err := runPlan(ctx, dir, name)
	if err != nil {
		return nil, err
	}
	changes, err := parseChanges(name, text)
	indexed := map[string]change{}
	for _, c := range changes {
		indexed[c.Address] = c
	}
	return indexed, err
}

func (t *comparison) addCreation(expected, got change) {
	for _, name := range union(slices.Collect(maps.Keys(expected.After)), got.attributes) {
		t.attributes++
		if reflect.DeepEqual(normalize(expected.After[name]), normalize(got.After[name])) {
			t.attributesAgreed++
			continue
		}
		if isFalselyKnown(expected.After[name], got.After[name]) {
			t.falselyKnown++
		}
		t.addDifference(expected, "%s is %s, not %s", name, formatJSON(normalize(expected.After[name])), formatJSON(normalize(got.After[name])))
	}
}

func isFalselyKnown(expected, got any) bool {
	return expected == unknown && got != unknown || strings.Contains(formatJSON(expected), unknown) && !strings.Contains(formatJSON(got), unknown)
}

// addChange compares an action, the arguments that require replacement, and the attributes that an update changes or makes
// unknown.
func (t *comparison) addChange(expected, got change) {
	expectedNames, gotNames := slices.Sorted(maps.Keys(expected.After)), slices.Sorted(maps.Keys(got.After))
	agreed := false
	switch {
	case expected.Action != got.Action:
		t.addDifference(expected, "%s %v, not %s %v",
			expected.Action, slices.Concat(expected.Forcing, expectedNames), got.Action, slices.Concat(got.Forcing, gotNames))
	case len(expected.Forcing) > 0 && !overlap(expected.Forcing, got.Forcing):
		t.addDifference(expected, "replaced for %v, not %v", expected.Forcing, got.Forcing)
	case len(expectedNames) > 0 && !overlap(expectedNames, gotNames):
		t.addDifference(expected, "changes %v, not %v", expectedNames, gotNames)
	default:
		agreed = true
		if !slices.Equal(expectedNames, gotNames) {
			t.addDifference(expected, "(not counted) changes %v, not %v", expectedNames, gotNames)
		}
	}

	count, countAgreed := &t.changes, &t.changesAgreed
	if expected.Plan == "0" {
		count, countAgreed = &t.untouched, &t.untouchedAgreed
	} else if agreed && expected.Action == "no-op" {
		return
	}
	*count++
	if agreed {
		*countAgreed++
	} else if got.certain {
		t.wrongAndCertain++
	}
}

func (t *comparison) addDifference(c change, format string, args ...any) {
	t.differences = append(t.differences, fmt.Sprintf("[%s] %s: ", c.Plan, c.Address)+fmt.Sprintf(format, args...))
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

func union(a, b []string) []string {
	all := slices.Concat(a, b)
	slices.Sort(all)
	return slices.Compact(all)
}
