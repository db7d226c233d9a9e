package syntax

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/value"
)

// checkPlainTemplate compares parsePlainTemplate with hcl, and reports whether it accepted the text.
func checkPlainTemplate(t *testing.T, text string) bool {
	t.Helper()
	if got, expected := value.ValidIdentifier(text), hclsyntax.ValidIdentifier(text); got != expected {
		t.Fatalf("%q is an identifier: %t", text, got)
	}
	got, ok := input{[]byte(text), "t", hcl.InitialPos}.parsePlainTemplate()
	if !ok {
		return false
	}
	expected, diags := hclsyntax.ParseTemplate([]byte(text), "t", hcl.InitialPos)
	if len(diags) > 0 || !reflect.DeepEqual(got, expected) {
		t.Fatalf("%q:\n got %#v\nexpected %#v %v", text, got, expected, diags)
	}
	return true
}

func TestPlainTemplatesAreParsedAsHCLDoes(t *testing.T) {
	pieces := []string{
		"\n", "\n", "\n", "\r\n", "a", "_b-1", " ", "{", "}", `"`, `\n`, "$", "%", "~", "é", "e\u0301", "\u0301", "世", "\t", "#",
		"${a}", "${a}", "${ f(a.b[0], 2) }", "${a}${b}", "${", "${}", `${"x"}`, "$${a}", "%{ if a }", "${~a}", "\r",
	}
	random := rand.New(rand.NewPCG(1, 2))
	accepted := 0
	for range 20_000 {
		var text strings.Builder
		for range random.IntN(9) {
			text.WriteString(pieces[random.IntN(len(pieces))])
		}
		if checkPlainTemplate(t, text.String()) {
			accepted++
		}
	}
	if accepted < 2_000 {
		t.Errorf("only %d templates were accepted", accepted)
	}
}

func FuzzPlainTemplate(f *testing.F) {
	f.Add("{\n  \"scope\": \"${root}/é$x\"\r\n} 5%\n")
	f.Fuzz(func(t *testing.T, text string) {
		if len(text) < 200 && utf8.ValidString(text) {
			checkPlainTemplate(t, text)
		}
	})
}
