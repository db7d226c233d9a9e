package addr

import (
	"strings"
	"testing"
)

func TestParseInstance(t *testing.T) {
	for text, want := range map[string]string{
		`aws_vpc.main`:                               `aws_vpc.main`,
		`resource.aws_vpc.main[ 2 ]`:                 `aws_vpc.main[2]`,
		`module.a["x\"$${y}"].module.b[0]`:           `module.a["x\"$${y}"].module.b[0]`,
		`module.a.data.local_file.f["k"]`:            `module.a.data.local_file.f["k"]`,
		`module`:                                     "must be followed by",
		`var.x`:                                      "is a value",
		`aws_vpc.main.id`:                            "goes on into an attribute",
		`data.local_file`:                            "incomplete",
		`aws_vpc.main[count.index]`:                  "is not an address",
		`a.` + strings.Repeat("b", maxAddressLength): "too long",
	} {
		instance, err := ParseInstance(text)
		if err == nil && instance.String() != want || err != nil && !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %s, %v; want %s", text, instance, err, want)
		}
	}
}

func TestParseTarget(t *testing.T) {
	base := Module{{Name: "base"}}
	isOutput := func(_ Module, name string) bool { return name == "out" }
	for text, want := range map[string]Kind{
		"var.a[*].b":            VariableRef,
		"module.m.out.attr":     OutputRef,
		"module.m.aws_vpc.main": ResourceRef,
		"module.m[0].local.x":   LocalRef,
		"module.m":              OutputRef,
	} {
		target, err := ParseTarget(text, base, isOutput)
		if err != nil || target.Kind != want || target.String() != "module.base."+text {
			t.Errorf("%s: got %s of kind %d, %v", text, target, target.Kind, err)
		}
	}
}

func TestParseProvider(t *testing.T) {
	for source, want := range map[string]string{
		"aws": "hashicorp/aws", "-/aws": "hashicorp/aws", "example.com/Acme/Cloud": "acme/cloud",
		"opentofu/random": "hashicorp/random", "terraform": "builtin/terraform",
	} {
		if got := ParseProvider(source).String(); got != want {
			t.Errorf("%s: got %s, want %s", source, got, want)
		}
	}
}

// FuzzAddress checks that whatever parses is written in a form that parses to the same.
func FuzzAddress(f *testing.F) {
	for _, seed := range []string{`module.a["k"].data.b.c[0]`, "var.x[*].y", "module.m.out", "ephemeral.a.b", "self"} {
		f.Add(seed)
	}
	never := func(Module, string) bool { return false }
	f.Fuzz(func(t *testing.T, text string) {
		if instance, err := ParseInstance(text); err == nil {
			again, err := ParseInstance(instance.String())
			if err != nil || again.String() != instance.String() || again.Resource != instance.Resource {
				t.Errorf("%q is written %q, which reads as %q, %v", text, instance, again, err)
			}
		}
		if target, err := ParseTarget(text, nil, never); err == nil && len(target.Module) == 0 {
			again, err := ParseTarget(target.String(), nil, never)
			if err != nil || again.String() != target.String() {
				t.Errorf("%q is written %q, which reads as %q, %v", text, target, again, err)
			}
		}
	})
}
