package service

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/value"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

// Match is a part of a value whose key or content contains the text of a search.
type Match struct {
	// Expression evaluates to the part in the scope of the search.
	Expression string
	provenance.TracedValue
	// Offset is the byte offset of the text in a string, and 0 if only the key matches.
	Offset int
	// IsPlanned is true if the part is from the result in mode plan, because no state is loaded.
	IsPlanned bool
}

// Search holds the matches of a text, and counts what could not be searched.
type Search struct {
	Matches []Match
	// Caveats and Overrides are those of the values that have a match.
	Caveats, Overrides []string
	// SecretCount and UnknownCount count parts of values, and FailureCount the names that fail to evaluate.
	SecretCount, UnknownCount, FailureCount int
}

// compileSubstring returns a pattern for the literal text, which ignores case unless text has an upper-case letter.
func compileSubstring(text string) (*regexp.Regexp, error) {
	if text == strings.ToLower(text) {
		return regexp.Compile("(?i)" + regexp.QuoteMeta(text))
	}
	return regexp.Compile(regexp.QuoteMeta(text))
}

// SearchValue finds text in the keys and primitive values of query. It never enters a secret, unless ShowsSensitive is true.
func (v *View) SearchValue(text string, query Query) (Search, error) {
	pattern, err := compileSubstring(text)
	if err != nil {
		return Search{}, err
	}
	parsed, err := v.parseQuery(query)
	if err != nil {
		return Search{}, err
	}
	result := v.evaluateParsed(parsed)
	if result.Failed() {
		return Search{}, &DiagnosticError{*result.Err()}
	}
	s := searcher{view: v, pattern: pattern, module: query.Scope.Module}
	s.searchResult(formatOperand(query), result, v.evaluateFallback(parsed, result), false)
	return s.Search, nil
}

// formatOperand returns the text of query, which must parse, without the comments around it and so that an index or attribute can follow.
func formatOperand(query Query) string {
	expr, _ := syntax.ParseExpression([]byte(query.Text), query.Filename)
	text := string(expr.Range().SliceBytes([]byte(query.Text)))
	switch expr.(type) {
	case *hclsyntax.ConditionalExpr, *hclsyntax.SplatExpr:
		return "(" + text + ")"
	default:
		return text
	}
}

// SearchScope is SearchValue for every declaration, scratch name and iteration symbol in scope. It matches their names too.
func (v *View) SearchScope(text string, at EvalContext) (Search, error) {
	pattern, err := compileSubstring(text)
	if err != nil {
		return Search{}, err
	}
	if _, err := v.findModule(at.Scope.Module); err != nil {
		return Search{}, err
	}
	s := searcher{view: v, pattern: pattern, module: at.Scope.Module}
	redactResult := v.newListingRedactor()
	for _, name := range v.listValueNames(at.Scope) {
		parsed, err := v.parseQuery(Query{EvalContext: at, Text: name})
		if err != nil {
			s.FailureCount++
		} else if result := v.evaluator.EvaluateWithoutSteps(parsed); result.Failed() {
			s.FailureCount++
		} else {
			fallback := v.evaluateFallback(parsed, result)
			if fallback != nil {
				fallback = new(redactResult(*fallback))
			}
			s.searchResult(name, redactResult(result), fallback, pattern.MatchString(name[strings.LastIndex(name, ".")+1:]))
		}
	}
	return s.Search, nil
}

// listValueNames returns each name in scope once, other than the built-in ones that have the same value in every module.
func (v *View) listValueNames(scope addr.Instance) []string {
	names := slices.DeleteFunc(v.listReferences(scope), func(name string) bool { return strings.HasPrefix(name, "path.") || name == "terraform.workspace" })
	var added []string
	for _, override := range v.ListOverrides() {
		if override.IsScratch {
			added = append(added, override.Address)
		}
	}
	for _, binding := range v.bindings {
		added = append(added, binding.Name)
	}
	return appendMissing(names, added)
}

func appendMissing(items, added []string) []string {
	for _, item := range added {
		if !slices.Contains(items, item) {
			items = append(items, item)
		}
	}
	return items
}

// searcher accumulates a Search.
type searcher struct {
	Search
	view    *View
	pattern *regexp.Regexp
	module  addr.Module

	// The remaining fields describe the value that is being searched.
	base   string
	origin provenance.Origin
	// hasInstanceKeys is true if the first key needs brackets, because base is a resource or module call with for_each.
	hasInstanceKeys bool
	steps           []searchStep
	// plannedPaths holds, by Path.ID, the unknowns that fallback replaces.
	plannedPaths map[string]bool
	fallback     *Result
	isPlanned    bool
}

// searchStep leads from a container to one of its children.
type searchStep struct {
	containerType cty.Type
	key           value.Key
	// isPartlyKnownSet is true if the container is a set with an unknown member.
	isPartlyKnownSet bool
}

func (s *searcher) searchResult(base string, result Result, fallback *Result, isNameMatch bool) {
	s.base, s.origin, s.fallback, s.plannedPaths = base, result.Origin, fallback, map[string]bool{}
	_, s.hasInstanceKeys = s.view.classifyBlock(s.module, base)
	for _, path := range s.view.ListPlannedPaths(result, fallback) {
		s.plannedPaths[path.ID()] = true
	}
	firstMatch := len(s.Matches)
	s.searchPart(result.Value, isNameMatch)
	for _, match := range s.Matches[firstMatch:] {
		if match.IsPlanned {
			s.Caveats, s.Overrides = appendMissing(s.Caveats, fallback.Caveats), appendMissing(s.Overrides, fallback.Overrides)
			break
		}
	}
	if len(s.Matches) > firstMatch {
		s.Caveats, s.Overrides = appendMissing(s.Caveats, result.Caveats), appendMissing(s.Overrides, result.Overrides)
	}
}

// searchPart searches the part at s.steps.
func (s *searcher) searchPart(part cty.Value, isKeyMatch bool) {
	if !s.isPlanned && s.fallback != nil && value.IsUnknownLeaf(part) {
		if path := s.buildPath(); len(path) == len(s.steps) && s.plannedPaths[path.ID()] {
			_, part = path.Follow(s.fallback.Value)
			s.isPlanned = true
			defer func() { s.isPlanned = false }()
		}
	}
	isRedacted := s.view.isRedactedValue(part)
	var location []int
	switch plain, _ := part.Unmark(); {
	case isRedacted:
		s.SecretCount++
	case !plain.IsKnown():
		s.UnknownCount++
	case plain.IsNull():
	case plain.Type() == cty.String:
		location = s.pattern.FindStringIndex(plain.AsString())
	case plain.Type() == cty.Number:
		location = s.pattern.FindStringIndex(fastcty.NumberText(plain))
	case plain.Type() == cty.Bool:
		location = s.pattern.FindStringIndex(strconv.FormatBool(plain.True()))
	}
	if location != nil {
		s.addMatch(part, location[0])
	} else if isKeyMatch {
		s.addMatch(part, 0)
	}
	if isRedacted {
		return
	}
	isUnknownLeaf := value.IsUnknownLeaf(part)
	for key, child := range value.Children(part) {
		s.steps = append(s.steps, searchStep{part.Type(), key, isUnknownLeaf})
		s.searchPart(child, key.IsName() && s.pattern.MatchString(key.Name()))
		s.steps = s.steps[:len(s.steps)-1]
	}
}

// isRedactedValue reports whether part is a secret that must not be entered.
func (v *View) isRedactedValue(part cty.Value) bool {
	return !v.ShowsSensitive() && redact.IsSecret(part)
}

func (s *searcher) addMatch(part cty.Value, offset int) {
	origin := s.origin
	if s.isPlanned {
		origin = s.fallback.Origin
	}
	traced := provenance.TracedValue{Value: part, Origin: provenance.Under(origin, s.buildPath())}
	s.Matches = append(s.Matches, Match{s.formatExpression(), traced, offset, s.isPlanned})
}

// buildPath returns the keys of s.steps up to the first set, whose members have no paths.
func (s *searcher) buildPath() value.Path {
	var path value.Path
	for _, step := range s.steps {
		if step.containerType.IsSetType() {
			break
		}
		path = append(path, step.key)
	}
	return path
}

// formatExpression returns the expression of the part at s.steps.
func (s *searcher) formatExpression() string {
	text := s.base
	for index, step := range s.steps {
		ty, name := step.containerType, step.key.Name()
		switch {
		case ty.IsSetType() && !step.isPartlyKnownSet:
			text = "tolist(" + text + ")[" + name + "]"
		case ty.IsSetType():
			// tolist is unknown for a set with an unknown member.
			text = "[for member in " + text + " : member][" + name + "]"
		case !step.key.IsName():
			text += "[" + name + "]"
		case ty.IsObjectType() && value.ValidIdentifier(name) && (index > 0 || !s.hasInstanceKeys):
			text += "." + name
		default:
			text += addr.StringKey(name).String()
		}
	}
	return text
}

// classifyBlock reports whether address, relative to module, is one instance of a resource or module call, or else a whole one with for_each.
func (v *View) classifyBlock(module addr.Module, address string) (isInstance, hasForEach bool) {
	instance, err := addr.ParseInstance(address)
	if err != nil || instance.IsModule() && len(instance.Module) == 0 {
		return false, false
	}
	path, key := slices.Concat(module, instance.Module), instance.Key
	var count, forEach hclsyntax.Expression
	if last := len(path) - 1; instance.IsModule() {
		tree := v.evaluator.Tree(path[:last])
		if tree == nil || tree.Calls[path[last].Name] == nil {
			return false, false
		}
		count, forEach, key = tree.Calls[path[last].Name].Count, tree.Calls[path[last].Name].ForEach, path[last].Key
	} else {
		tree := v.evaluator.Tree(path)
		if tree == nil || tree.Resources[instance.Resource] == nil {
			return false, false
		}
		count, forEach = tree.Resources[instance.Resource].Count, tree.Resources[instance.Resource].ForEach
	}
	return !key.IsNone() || count == nil && forEach == nil, key.IsNone() && forEach != nil
}
