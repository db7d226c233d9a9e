package local

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/value"
)

const (
	policyVersion = "2012-10-17"
	// oldPolicyVersion has no policy variables.
	oldPolicyVersion = "2008-10-17"
	policyFailure    = "writing IAM Policy Document"
)

// readPolicyDocument reads aws_iam_policy_document. It merges the source documents, the statement blocks and the override
// documents, in that order.
func readPolicyDocument(r *readOperation) {
	r.setDefault("version", cty.StringVal(policyVersion))
	r.setBlocks("statement", map[string]string{"effect": "Allow"})
	for _, name := range []string{"policy_id", "source_json", "override_json", "source_policy_documents", "override_policy_documents"} {
		// SDKv2 gives back null for an empty top-level argument.
		if given := getAttribute(r.config, name); given.RawEquals(makeZeroValue(given.Type())) && !given.IsNull() {
			r.set(name, cty.NullVal(given.Type()), provider.AttributeSource{Kind: provider.Configured})
		}
	}
	source := r.deriveFrom("source_json", "source_policy_documents", "statement", "policy_id", "version", "override_policy_documents", "override_json")
	if !r.requireKnown(source) {
		return
	}
	b := policyBuilder{readOperation: r, isOld: r.hasOldPolicies()}
	if !b.checkArguments() || !b.addSources() || !b.addStatements() || !b.addOverrides() {
		return
	}
	written := b.policy.toJSON(b.isOld)
	// Neither can fail: all that is not a string has come out of the JSON decoder.
	indented, _ := json.MarshalIndent(written, "", "  ")
	minified, _ := json.Marshal(written)
	source.Assumptions = r.assumptionsFor("4.67.0", "5.100.0", newestAWS)
	r.setStrings(source, map[string]string{"json": string(indented), "minified_json": string(minified), "id": checksum(string(indented))})
}

// hasOldPolicies reports whether the release is before 5. A schema from a file has no version, but
// only those releases have source_json without minified_json.
func (r *readOperation) hasOldPolicies() bool {
	if major := r.majorVersion(); major != 0 {
		return major < 5
	}
	return r.Schema.Attributes["source_json"] != nil && r.Schema.Attributes["minified_json"] == nil
}

// policyBuilder builds a policy in steps. A step returns false after it has recorded why there is no result.
type policyBuilder struct {
	*readOperation
	isOld  bool
	policy policy
}

func (b *policyBuilder) checkArguments() bool {
	if version := getAttribute(b.config, "version"); !version.IsNull() && toString(version) != policyVersion && toString(version) != oldPolicyVersion {
		b.reject(value.Path{value.Name("version")}, "Invalid policy version", fmt.Sprintf("version must be %q or %q.", policyVersion, oldPolicyVersion))
	}
	if !getAttribute(b.config, "id").IsNull() {
		b.reject(value.Path{value.Name("id")}, "Invalid or unknown key", "id cannot be set. The policy's own Id is policy_id.")
	}
	for _, name := range []string{"source_json", "override_json"} {
		if !b.isOld && getString(b.config, name) != "" {
			b.reject(value.Path{value.Name(name)}, "Unsupported argument",
				fmt.Sprintf("Since release 5 of the provider, %s_policy_documents replaces %s.", strings.TrimSuffix(name, "_json"), name))
		}
	}
	for i, block := range getElements(b.config, "statement") {
		if effect := getAttribute(block, "effect"); !effect.IsNull() && toString(effect) != "Allow" && toString(effect) != "Deny" {
			b.reject(statementPath(i).With(value.Name("effect")), "Invalid statement effect", `effect must be "Allow" or "Deny", with a capital letter.`)
		}
	}
	for name, argument := range value.Children(b.config) {
		if at, found := findNullElement(argument, value.Path{name}); found {
			b.reject(at, "Null value found in list", "The provider takes no null in a list or set. compact() leaves them out.")
		}
	}
	return len(b.diagnostics) == 0
}

func statementPath(i int) value.Path { return value.Path{value.Name("statement"), value.Index(i)} }

// findNullElement returns the path of a list or set that holds a null.
func findNullElement(v cty.Value, at value.Path) (value.Path, bool) {
	for key, child := range value.Children(v) {
		if child.IsNull() && value.IsSequence(v.Type()) {
			return at, true
		}
		if inner, found := findNullElement(child, at.With(key)); found {
			return inner, true
		}
	}
	return nil, false
}

// parse reads one source or override document. An empty string is an empty document.
func (b *policyBuilder) parse(at value.Path) (policy, bool) {
	_, given := at.Follow(b.config)
	if toString(given) == "" {
		return policy{}, true
	}
	parsed, err := parsePolicy(toString(given))
	if err != nil {
		b.reject(nil, policyFailure, fmt.Sprintf("%s is not a policy that the provider can merge: %v.", at.String()[1:], err))
	}
	return parsed, err == nil
}

// documents returns the paths of the documents in a list.
func (b *policyBuilder) documents(name string) []value.Path {
	var paths []value.Path
	for key := range value.Children(getAttribute(b.config, name)) {
		paths = append(paths, value.Path{value.Name(name), key})
	}
	return paths
}

func (b *policyBuilder) addSources() bool {
	first, ok := b.parse(value.Path{value.Name("source_json")})
	if !ok {
		return false
	}
	b.policy = first
	for _, at := range b.documents("source_policy_documents") {
		source, ok := b.parse(at)
		if !ok {
			return false
		}
		if sid, _ := findDuplicateSid(slices.Concat(b.policy.statements, source.statements)); sid != "" {
			b.reject(nil, policyFailure+": duplicate Sid",
				fmt.Sprintf("%s repeats the Sid %q. Only a statement block or an override document may repeat one.", at.String()[1:], sid))
			return false
		}
		b.policy.merge(source)
	}
	return true
}

func (b *policyBuilder) addStatements() bool {
	own := policy{version: cmp.Or(getString(b.config, "version"), policyVersion), id: getString(b.config, "policy_id")}
	for i, block := range getElements(b.config, "statement") {
		s, usesVariables := convertStatement(block)
		if usesVariables && own.version == oldPolicyVersion {
			b.reject(nil, policyFailure, fmt.Sprintf("statement[%d] has a policy variable, written &{...}, which needs version %q.", i, policyVersion))
			return false
		}
		if b.isOld && s.repeatsCondition {
			b.markMissing("two of its conditions have the same test and variable, which releases before 5 merge in different ways or crash on")
			return false
		}
		own.statements = append(own.statements, s)
	}
	if sid, i := findDuplicateSid(own.statements); sid != "" {
		b.reject(nil, policyFailure+": duplicate Sid", fmt.Sprintf("statement[%d] has the sid %q, as an earlier one does.", i, sid))
		return false
	}
	b.policy.merge(own)
	return true
}

func (b *policyBuilder) addOverrides() bool {
	for _, at := range append(b.documents("override_policy_documents"), value.Path{value.Name("override_json")}) {
		override, ok := b.parse(at)
		if !ok {
			return false
		}
		b.policy.merge(override)
	}
	return true
}

// findDuplicateSid returns the first duplicate Sid and its index.
func findDuplicateSid(statements []statement) (string, int) {
	seen := make(map[string]bool)
	for i, s := range statements {
		if s.sid != "" && seen[s.sid] {
			return s.sid, i
		}
		seen[s.sid] = true
	}
	return "", 0
}

// convertStatement converts a statement block, and reports whether it has a policy variable.
func convertStatement(block cty.Value) (statement, bool) {
	usesVariables := false
	withVariables := func(texts []string) []string {
		for i, s := range texts {
			texts[i] = strings.ReplaceAll(s, "&{", "${")
			usesVariables = usesVariables || texts[i] != s
		}
		return texts
	}
	principalsOf := func(name string) principals {
		var all principals
		for _, p := range sortInSDKOrder(getElements(block, name)) {
			identifiers := withVariables(sortDescending(getStrings(p, "identifiers")))
			all = append(all, principal{kind: getString(p, "type"), identifiers: identifiers, isBare: len(identifiers) == 1})
		}
		return all
	}
	s := statement{
		sid:           getString(block, "sid"),
		effect:        cmp.Or(getString(block, "effect"), "Allow"),
		actions:       encodeStrings(sortDescending(getStrings(block, "actions"))),
		notActions:    encodeStrings(sortDescending(getStrings(block, "not_actions"))),
		resources:     encodeStrings(withVariables(sortDescending(getStrings(block, "resources")))),
		notResources:  encodeStrings(withVariables(sortDescending(getStrings(block, "not_resources")))),
		principals:    principalsOf("principals"),
		notPrincipals: principalsOf("not_principals"),
	}
	for _, c := range sortInSDKOrder(getElements(block, "condition")) {
		s.addCondition(getString(c, "test"), getString(c, "variable"), withVariables(getStrings(c, "values")), false)
	}
	return s, usesVariables
}

func sortDescending(texts []string) []string {
	slices.Sort(texts)
	slices.Reverse(texts)
	return texts
}
