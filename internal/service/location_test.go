package service

import "testing"

func TestParseLocation(t *testing.T) {
	for _, text := range []string{
		"a b/main.tf:5", "a b/main.tf:5:3", "a b/main.tf:5,3-9", "a b/main.tf:5,3-7,2.", "a b/main.tf line 5", "on a b/main.tf line 5:",
		`on a b/main.tf line 5, in resource "x" "y":`, "│   on a b/main.tf line 5, in resource …",
	} {
		if location, ok := ParseLocation(text); !ok || location != (Location{"a b/main.tf", 5}) {
			t.Errorf("%q is parsed as %v, %t", text, location, ok)
		}
	}
	for _, text := range []string{"var.a ? main.tf:5", "local.a # main.tf:5", "f(a ? b:5", "main.tf", "main.tf:x"} {
		if location, ok := ParseLocation(text); ok {
			t.Errorf("%q is parsed as %v", text, location)
		}
	}
}

func FuzzParseLocation(f *testing.F) {
	f.Add("on main.tf line 5, in locals:")
	f.Fuzz(func(t *testing.T, text string) {
		if location, ok := ParseLocation(text); ok && (location.Filename == "" || location.Line < 0) {
			t.Errorf("%q is parsed as %v", text, location)
		}
	})
}
