package local

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
)

// policy is the intermediate form of an IAM policy, built from blocks or JSON and encoded as JSON.
type policy struct {
	version, id string
	statements  []statement
}

type statement struct {
	sid, effect string
	// These four are any JSON value: what a document holds there passes through unchecked.
	actions, notActions, resources, notResources any
	principals, notPrincipals                    principals
	// conditions holds the values by test and then by variable.
	conditions       map[string]map[string]conditionValues
	repeatsCondition bool
}

type conditionValues struct {
	values []string
	// wasList is true if releases before 5 write even a single value as a list.
	wasList bool
}

type principals []principal

type principal struct {
	kind        string
	identifiers []string
	// isBare is true if the single identifier is written without brackets.
	isBare bool
}

// encodeStrings returns the JSON form of a statement block's strings: absent, a bare string, or a list.
func encodeStrings(texts []string) any {
	switch len(texts) {
	case 0:
		return nil
	case 1:
		return texts[0]
	default:
		return texts
	}
}

// addCondition appends to the values of an earlier condition with the same test and variable.
func (s *statement) addCondition(test, variable string, values []string, wasList bool) {
	if s.conditions == nil {
		s.conditions = make(map[string]map[string]conditionValues)
	}
	if s.conditions[test] == nil {
		s.conditions[test] = make(map[string]conditionValues)
	}
	earlier, repeats := s.conditions[test][variable]
	s.repeatsCondition = s.repeatsCondition || repeats
	s.conditions[test][variable] = conditionValues{append(earlier.values, values...), wasList}
}

// merge applies the policy over to p. A statement replaces the first one with its Sid, or else is appended.
func (p *policy) merge(over policy) {
	p.version = max(p.version, over.version)
	if over.id != "" {
		p.id = over.id
	}
	positions := make(map[string]int, len(p.statements))
	for i, s := range slices.Backward(p.statements) {
		positions[s.sid] = i
	}
	for _, s := range over.statements {
		if i, found := positions[s.sid]; found && s.sid != "" {
			p.statements[i] = s
			continue
		}
		positions[s.sid] = len(p.statements)
		p.statements = append(p.statements, s)
	}
}

// policyJSON defines the names and the order of a document's keys. Decoding is case-insensitive.
type policyJSON struct {
	Version   string          `json:",omitempty"`
	ID        string          `json:"Id,omitempty"`
	Statement []statementJSON `json:",omitempty"`
}

type statementJSON struct {
	Sid          *string                   `json:",omitempty"`
	Effect       string                    `json:",omitempty"`
	Action       any                       `json:",omitempty"`
	NotAction    any                       `json:",omitempty"`
	Resource     any                       `json:",omitempty"`
	NotResource  any                       `json:",omitempty"`
	Principal    json.RawMessage           `json:",omitempty"`
	NotPrincipal json.RawMessage           `json:",omitempty"`
	Condition    map[string]map[string]any `json:",omitempty"`
}

// toJSON returns the value to encode. Releases before 5 write an empty Sid too.
func (p *policy) toJSON(isOld bool) policyJSON {
	document := policyJSON{Version: p.version, ID: p.id}
	for _, s := range p.statements {
		out := statementJSON{
			Effect: s.effect, Action: s.actions, NotAction: s.notActions, Resource: s.resources, NotResource: s.notResources,
			Principal: s.principals.toJSON(), NotPrincipal: s.notPrincipals.toJSON(), Condition: make(map[string]map[string]any),
		}
		if s.sid != "" || isOld {
			out.Sid = &s.sid
		}
		for test, variables := range s.conditions {
			out.Condition[test] = make(map[string]any)
			for variable, c := range variables {
				out.Condition[test][variable] = listOrBare(c.values, len(c.values) == 1 && (!isOld || !c.wasList))
			}
		}
		document.Statement = append(document.Statement, out)
	}
	return document
}

func listOrBare(texts []string, isBare bool) any {
	if isBare {
		return texts[0]
	}
	return append([]string{}, texts...)
}

func (all principals) toJSON() json.RawMessage {
	if len(all) == 0 {
		return nil
	}
	if len(all) == 1 && all[0].kind == "*" && slices.Equal(all[0].identifiers, []string{"*"}) {
		return json.RawMessage(`"*"`)
	}
	identifiers, byKind := make(map[string][]string), make(map[string]any)
	for _, p := range all {
		earlier, repeats := identifiers[p.kind]
		identifiers[p.kind] = append(earlier, sortDescending(slices.Clone(p.identifiers))...)
		byKind[p.kind] = listOrBare(identifiers[p.kind], p.isBare && !repeats)
	}
	// Strings always encode.
	encoded, _ := json.Marshal(byKind)
	return encoded
}

// parsePolicy reads a source or override document. The decoder bounds its nesting.
func parsePolicy(source string) (policy, error) {
	var document policyJSON
	if err := json.Unmarshal([]byte(source), &document); err != nil {
		return policy{}, describeJSONError(err)
	}
	p := policy{version: document.Version, id: document.ID}
	for _, given := range document.Statement {
		s, err := given.parse()
		if err != nil {
			return policy{}, err
		}
		p.statements = append(p.statements, s)
	}
	return p, nil
}

func describeJSONError(err error) error {
	mismatch, found := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case !found:
		return fmt.Errorf("it is not JSON (%w)", err)
	case mismatch.Field == "":
		return fmt.Errorf("it is a JSON %s, not an object", mismatch.Value)
	case mismatch.Field == "Statement":
		return errors.New("its Statement must be a list of objects, even if there is just one")
	default:
		return fmt.Errorf("its %s must not be a JSON %s", mismatch.Field, mismatch.Value)
	}
}

func (given statementJSON) parse() (statement, error) {
	s := statement{effect: given.Effect, actions: given.Action, notActions: given.NotAction, resources: given.Resource, notResources: given.NotResource}
	if given.Sid != nil {
		s.sid = *given.Sid
	}
	var err, notErr error
	s.principals, err = parsePrincipals(given.Principal)
	s.notPrincipals, notErr = parsePrincipals(given.NotPrincipal)
	if err != nil || notErr != nil {
		return s, errors.New(`a principal must be "*", or an object that holds strings and lists of strings`)
	}
	for test, variables := range given.Condition {
		for variable, values := range variables {
			// The provider silently drops a condition on a number, a null or an object.
			switch values := values.(type) {
			case string:
				s.addCondition(test, variable, []string{values}, true)
			case bool:
				s.addCondition(test, variable, []string{strconv.FormatBool(values)}, false)
			case []any:
				texts, ok := assertStrings(values)
				if !ok {
					return s, errors.New("a condition's list must hold only strings, or the provider crashes")
				}
				s.addCondition(test, variable, texts, true)
			}
		}
	}
	return s, nil
}

func parsePrincipals(source json.RawMessage) (principals, error) {
	if source == nil {
		return nil, nil
	}
	if source[0] == '"' {
		// The provider treats any string as "*".
		return principals{{kind: "*", identifiers: []string{"*"}}}, nil
	}
	var byKind map[string]any
	if err := json.Unmarshal(source, &byKind); err != nil || byKind == nil {
		return nil, errors.ErrUnsupported
	}
	var all principals
	for _, kind := range slices.Sorted(maps.Keys(byKind)) {
		list, isList := byKind[kind].([]any)
		if !isList {
			list = []any{byKind[kind]}
		}
		identifiers, ok := assertStrings(list)
		if !ok {
			return nil, errors.ErrUnsupported
		}
		all = append(all, principal{kind: kind, identifiers: identifiers, isBare: !isList})
	}
	return all, nil
}

func assertStrings(values []any) ([]string, bool) {
	texts := make([]string, len(values))
	for i, v := range values {
		text, ok := v.(string)
		if !ok {
			return nil, false
		}
		texts[i] = text
	}
	return texts, true
}
