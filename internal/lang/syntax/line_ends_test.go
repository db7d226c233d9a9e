package syntax

import "testing"

func TestBlankHiddenLines(t *testing.T) {
	for src, expected := range map[string]string{
		"# a\rb = 1\r":            "# a      \r",
		"a = 1 // b\rc\n# d\re\n": "a = 1 // b  \n# d  \n",
		"# a\r\nb = 1\r\n":        "# a\r\nb = 1\r\n",
		"# a\r\r\nb = 1\n":        "# a\r\r\nb = 1\n",
		"/* a\rb */\n":            "/* a\rb */\n",
		"a = <<E\n# b\rc\nE\n":    "a = <<E\n# b\rc\nE\n",
	} {
		text, diags := BlankHiddenLines([]byte(src), "main.tf")
		if string(text) != expected || (len(diags) == 1) != (src != expected) {
			t.Errorf("%q: got %q and %v, expected %q", src, text, diags, expected)
		}
	}
}
