package escape

import "testing"

func TestEscapeFormats(t *testing.T) {
	for _, c := range []struct{ given, text, line, source string }{
		{"plain 世界\tend", "plain 世界\tend", "plain 世界\tend", "plain 世界\tend"},
		{"a\nb", "a\nb", `a\nb`, "a\nb"},
		{"\x1b[2J\r", `\x1b[2J\r`, `\x1b[2J\r`, `\u001b[2J\u000d`},
		{"\u202eabc\u009b", `\u202eabc\u009b`, `\u202eabc\u009b`, `\u202eabc\u009b`},
		{"\x9b", `\ufffd`, `\ufffd`, `\ufffd`},
	} {
		if got := Text(c.given); got != c.text {
			t.Errorf("Text(%q) = %q, want %q", c.given, got, c.text)
		}
		if got := Line(c.given); got != c.line {
			t.Errorf("Line(%q) = %q, want %q", c.given, got, c.line)
		}
		if got := Source(c.given); got != c.source {
			t.Errorf("Source(%q) = %q, want %q", c.given, got, c.source)
		}
	}
}

func TestLogEscapesOnlyCommands(t *testing.T) {
	for given, want := range map[string]string{
		"::error::x":                       `\u003a:error::x`,
		"a\n \t\u00a0::stop-commands::x\n": "a\n \t\u00a0\\u003a:stop-commands::x\n",
		"\x1b[1m::add-mask::x":             "\x1b[1m\\u003a:add-mask::x",
		"see ###[error]x ##vso[task.x]":    `see ##\u0023[error]x #\u0023vso[task.x]`,
		"::1 localhost\n::/0":              "::1 localhost\n::/0",
		"provider::aws::arn_parse ## [x]":  "provider::aws::arn_parse ## [x]",
	} {
		if got := Log(given); got != want || Log(got) != got {
			t.Errorf("Log(%q) = %q, want %q", given, got, want)
		}
	}
}

func TestParagraphIndentsFurtherLines(t *testing.T) {
	if got, want := Paragraph("a\n\nError: b\r\n::x::"), "a\n\n  Error: b\\r\n  \\u003a:x::"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
