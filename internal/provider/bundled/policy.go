package bundled

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hclconsole/hclconsole/internal/provider/normalize"
)

// matchPolicy compares two IAM policies by meaning, and any other JSON by content.
func matchPolicy(configured, stored string) equivalence {
	left, leftOK := normalize.DecodeJSON(configured)
	right, rightOK := normalize.DecodeJSON(stored)
	return sameIf(leftOK && rightOK && normalize.EncodeJSON(canonicalizePolicy(left)) == normalize.EncodeJSON(canonicalizePolicy(right)))
}

// canonicalizePolicy normalizes the forms that IAM treats as equivalent: one element or a list of it, any order of statements and values, an
// empty Sid or none, an AWS account ID or its root user.
func canonicalizePolicy(document any) any {
	policy, ok := document.(map[string]any)
	if !ok || policy["Statement"] == nil {
		return document
	}
	var statements []string
	for _, element := range asList(policy["Statement"]) {
		statement, _ := element.(map[string]any)
		for key, content := range statement {
			if content == nil || content == "" {
				delete(statement, key)
			} else {
				statement[key] = canonicalizeElement(key, content)
			}
		}
		statements = append(statements, normalize.EncodeJSON(element))
	}
	slices.Sort(statements)
	policy["Statement"] = statements
	return policy
}

var rootUser = regexp.MustCompile(`^arn:[^:]+:iam::(\d{12}):root$`)

func canonicalizeElement(key string, content any) any {
	if object, ok := content.(map[string]any); ok {
		for inner := range object {
			object[inner] = canonicalizeElement(inner, object[inner])
		}
		return object
	}
	var all []string
	for _, element := range asList(content) {
		written := fmt.Sprint(element)
		switch key {
		case "AWS":
			written = rootUser.ReplaceAllString(written, "$1")
		case "Effect":
			written = strings.ToLower(written)
		}
		all = append(all, written)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

func asList(content any) []any {
	if list, ok := content.([]any); ok {
		return list
	}
	return []any{content}
}
