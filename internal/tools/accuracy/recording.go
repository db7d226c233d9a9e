package main

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
)

const (
	recordingFile = "plans.jsonl"
	// fromScratch names the plan without the state. The others are named by the value of var.edit.
	fromScratch = "scratch"
	// unknown stands for an unknown value in a recording.
	unknown = "(known after apply)"
)

// change is what one plan does with one managed instance. It is a line of a recording.
type change struct {
	Plan    string `json:"plan"`
	Address string `json:"address"`
	// Action is Terraform's list of actions, joined by commas.
	Action string `json:"action"`
	// Forcing holds the top-level arguments that force a replacement.
	Forcing []string `json:"forcing,omitempty"`
	// After holds the attributes of a creation, and those that an update changes. Null and empty ones are left out of a creation.
	After map[string]any `json:"after,omitempty"`

	// certain and attributes exist only for hclconsole's plans: whether the action is certain, and the names of all attributes.
	certain    bool
	attributes []string
}

// planJSON is the part of Terraform's JSON form of a plan that is compared. hclconsole writes the same form.
type planJSON struct {
	ResourceChanges []struct {
		Address, Mode string
		Change        struct {
			Actions       []string
			Before, After map[string]any
			AfterUnknown  map[string]any `json:"after_unknown"`
			ReplacePaths  [][]any        `json:"replace_paths"`
		}
		Own struct{ Certain bool } `json:"hclconsole"`
	} `json:"resource_changes"`
}

// parseChanges extracts from a JSON plan the changes that a recording stores.
func parseChanges(plan string, text []byte) ([]change, error) {
	var whole planJSON
	if err := json.Unmarshal(text, &whole, json.MatchCaseInsensitiveNames(true)); err != nil {
		return nil, fmt.Errorf("plan %s: %w", plan, err)
	}
	var changes []change
	for _, entry := range whole.ResourceChanges {
		if entry.Mode != "managed" {
			continue
		}
		c := change{Plan: plan, Address: entry.Address, Action: strings.Join(entry.Change.Actions, ","), certain: entry.Own.Certain}
		for _, path := range entry.Change.ReplacePaths {
			c.Forcing = append(c.Forcing, fmt.Sprint(path[0]))
		}
		slices.Sort(c.Forcing)
		c.Forcing = slices.Compact(c.Forcing)
		if c.Action == "create" || c.Action == "update" {
			c.After, _ = withUnknowns(entry.Change.After, entry.Change.AfterUnknown).(map[string]any)
			c.attributes = slices.Sorted(maps.Keys(c.After))
			maps.DeleteFunc(c.After, func(name string, after any) bool {
				return reflect.DeepEqual(normalize(after), normalize(entry.Change.Before[name]))
			})
		}
		changes = append(changes, c)
	}
	return changes, nil
}

// withUnknowns substitutes the unknown placeholder in value wherever afterUnknown is true.
func withUnknowns(value, afterUnknown any) any {
	switch afterUnknown := afterUnknown.(type) {
	case bool:
		if afterUnknown {
			return unknown
		}
	case map[string]any:
		if object, ok := value.(map[string]any); ok && object != nil {
			for name, inner := range afterUnknown {
				object[name] = withUnknowns(object[name], inner)
			}
		}
	case []any:
		list, _ := value.([]any)
		for n := range min(len(list), len(afterUnknown)) {
			list[n] = withUnknowns(list[n], afterUnknown[n])
		}
	}
	return value
}

// normalize removes the difference between null and empty, and sorts elements, because JSON does not distinguish lists from sets.
func normalize(value any) any {
	switch value := value.(type) {
	case string:
		if value == "" {
			return nil
		}
	case map[string]any:
		object := map[string]any{}
		for name, inner := range value {
			if kept := normalize(inner); kept != nil {
				object[name] = kept
			}
		}
		if len(object) == 0 {
			return nil
		}
		return object
	case []any:
		var elements []any
		for _, inner := range value {
			elements = append(elements, normalize(inner))
		}
		if len(elements) == 0 {
			return nil
		}
		slices.SortFunc(elements, func(a, b any) int { return strings.Compare(formatJSON(a), formatJSON(b)) })
		return elements
	}
	return value
}

// formatJSON encodes a value that was decoded from JSON, and so cannot fail.
func formatJSON(value any) string {
	text, _ := json.Marshal(value, json.Deterministic(true), json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true), jsontext.EscapeForHTML(true))
	return string(text)
}

func readRecording(dir string) ([]change, error) {
	path := filepath.Join(dir, recordingFile)
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var changes []change
	for line := range bytes.Lines(text) {
		var c change
		if err := json.Unmarshal(line, &c); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", path, len(changes)+1, err)
		}
		changes = append(changes, c)
	}
	return changes, nil
}

func writeRecording(dir string, changes []change) error {
	var text bytes.Buffer
	for _, c := range changes {
		text.WriteString(formatJSON(c) + "\n")
	}
	return os.WriteFile(filepath.Join(dir, recordingFile), text.Bytes(), 0o644)
}
