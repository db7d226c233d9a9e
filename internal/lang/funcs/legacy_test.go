package funcs

import (
	"path/filepath"
	"testing"

	"github.com/hclconsole/hclconsole/internal/fixture"
	"github.com/hclconsole/hclconsole/internal/lang/release"
)

// The results without each behaviour are those of Terraform 1.15.5.
func TestLibraryUpgradesAreBehaviours(t *testing.T) {
	directory := t.TempDir()
	for _, name := range []string{"a.txt", "b.txt", "c.txt", "!.txt"} {
		fixture.WriteFile(t, filepath.Join(directory, name), "")
	}
	const fails, nullObject = "", `(true ? null : {a = 1})`
	for _, test := range []struct {
		behaviour                 release.Behaviour
		expression, without, with string
	}{
		{release.SignumTakesAnyNumber, `signum(0.5)`, fails, `1`},
		{release.SignumTakesAnyNumber, `signum(-1e30)`, fails, `-1`},
		{release.ContainsTakesNull, `contains(["a", tostring(null)], tostring(null))`, fails, `true`},
		{release.MergeTakesNullObject, `merge(` + nullObject + `)`, fails, `{}`},
		{release.MergeTakesNullObject, `merge(` + nullObject + `, {})`, `{}`, `{}`},
		{release.NegativeSubnetRejected, `cidrsubnet("10.0.0.0/16", 4, -1)`, `"0.0.16.0/20"`, fails},
		{release.NegativeSubnetRejected, `cidrsubnet("10.0.0.0/16", 4, -16)`, fails, fails},
		{release.YAMLMergesLists, `yamldecode("a: &a {x: 1}\nb: {<<: [*a]}").b`, fails, `{x = 1}`},
		{release.YAMLMergesLists, `yamldecode("a: &a [{x: 1}]\nb: {<<: *a}").b`, fails, `{x = 1}`},
		{release.YAMLMergesLists, `yamldecode("a: &a {x: 1}\nb: {<<: *a}").b`, `{x = 1}`, `{x = 1}`},
		{release.YAMLMergesLists, `yamldecode("é: {'<<': {x: 1}}")["é"]`, `{"<<" = {x = 1}}`, `{x = 1}`},
		{release.ExtendedGlobs, `fileset(".", "{a,{b,c}}.txt")`, `toset(["b.txt"])`, `toset(["a.txt", "b.txt", "c.txt"])`},
		{release.ExtendedGlobs, `fileset(".", "[!a].txt")`, `toset(["!.txt", "a.txt"])`, `toset(["!.txt", "b.txt", "c.txt"])`},
		{release.Unicode17Graphemes, `length("क्षत्रिय")`, `5`, `3`},
		{release.Unicode17Graphemes, `substr("aक्षb", 1, 1)`, `"क्"`, `"क्ष"`},
		{release.Unicode17Graphemes, `strrev("क्ष")`, `"षक्"`, `"क्ष"`},
		{release.Unicode17Graphemes, `formatlist("%3s", ["क्ष"])[0]`, `" क्ष"`, `"  क्ष"`},
	} {
		for chosen, expectedText := range map[release.Release]string{{}: test.without, release.Release{}.With(test.behaviour): test.with} {
			ctx := contextFor(Options{Release: chosen, BaseDir: directory})
			actual, diags := evaluate(ctx, test.expression)
			expected, _ := evaluate(ctx, expectedText)
			if diags.HasErrors() != (expectedText == fails) || expectedText != fails && !actual.RawEquals(expected) {
				t.Errorf("%s with %s = %t: got %#v %v, expected %q", test.expression, test.behaviour.Name(), chosen.Has(test.behaviour), actual, diags, expectedText)
			}
		}
	}
}
