package main

import (
	"encoding/xml"
	"strings"
	"testing"
)

func TestPictureShowsWhatIsLeftOnTheScreen(t *testing.T) {
	screen := stripRedraws("> a\r\npreview\x1b[1A\r\x1b[J> a < b\r\n\x1b[32m\"<b>&\"\x1b[0m\x1b[?2004l\r\n")
	var picture struct {
		Lines []struct {
			Text     string `xml:",chardata"`
			Coloured struct {
				Fill string `xml:"fill,attr"`
				Text string `xml:",chardata"`
			} `xml:"tspan"`
		} `xml:"text"`
	}
	if err := xml.Unmarshal([]byte(draw(strings.TrimSuffix(screen, "\n"))), &picture); err != nil {
		t.Fatal(err)
	}
	if lines := picture.Lines; len(lines) != 2 || lines[0].Text != "> a < b" || lines[1].Coloured.Text != `"<b>&"` || lines[1].Coloured.Fill == "" {
		t.Errorf("the picture holds %+v", lines)
	}
}
