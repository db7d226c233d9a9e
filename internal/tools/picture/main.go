// Command picture draws the README's terminal picture from a session with the
// real program. Run it in the repository's root:
//
//	go run ./internal/tools/picture
package main

import (
	"fmt"
	"html"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/hclconsole/hclconsole/internal/terminal/ptytest"
)

const (
	columns = 124
	example = "examples/plan-with-holes"
	output  = "docs/console.svg"
)

func main() {
	screen, err := record([]string{":mode plan", "local.volumes", ":why length(local.attached)"}, "slice(local.volumes, 2, 3", `["boot"]`)
	if err == nil {
		err = os.WriteFile(output, []byte(draw(screen)), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// record submits the entries, types unfinishedEntry, and returns the screen with its colour escapes once it shows preview.
func record(entries []string, unfinishedEntry, preview string) (string, error) {
	scratch, err := os.MkdirTemp("", "picture")
	if err != nil {
		return "", err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	binary := filepath.Join(scratch, "hclconsole")
	if out, err := exec.Command("go", "build", "-o", binary, "./cmd/hclconsole").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	cmd := exec.Command(binary, example)
	cmd.Env = []string{"HOME=" + scratch, "TERM=xterm"}
	process, err := ptytest.Launch(cmd, columns, 60)
	if err != nil {
		return "", err
	}
	defer func() { _ = process.Close() }()

	for _, entry := range append(entries, "") {
		if _, err := process.Prompt("> "); err != nil {
			return "", err
		}
		if entry != "" {
			if err := process.Send(entry + ptytest.Enter); err != nil {
				return "", err
			}
		}
	}
	if err := process.Send(unfinishedEntry); err != nil {
		return "", err
	}
	if _, err := process.Expect(preview); err != nil {
		return "", err
	}
	return "$ hclconsole " + example + "\n" + stripRedraws(process.Output()), nil
}

// stripRedraws returns the lines that remain on the screen. The editor redraws only whole lines, from their first column.
func stripRedraws(raw string) string {
	lines, row, isAtLineStart := []string{""}, 0, false
	for _, match := range regexp.MustCompile(`\x1b\[([0-9;?]*)([A-Za-z])|[\r\n]|[^\x1b\r\n]+`).FindAllStringSubmatch(raw, -1) {
		switch token, command := match[0], match[2]; {
		case token == "\r":
			isAtLineStart = true
		case token == "\n":
			if row++; row == len(lines) {
				lines = append(lines, "")
			}
		case command == "A":
			count, _ := strconv.Atoi(match[1])
			row = max(0, row-max(1, count))
		case command == "J":
			lines = lines[:row+1]
		case command == "" || command == "m":
			if isAtLineStart {
				lines[row], isAtLineStart = "", false
			}
			lines[row] += token
		}
	}
	return strings.Join(lines, "\n")
}

func draw(screen string) string {
	const cell, lineHeight, margin = 7.9, 18, 16
	styles := map[string]string{
		"1": `font-weight="bold" fill="#ffffff"`, "2": `fill="#8b949e"`, "31": `fill="#ff7b72"`, "32": `fill="#7ee787"`,
		"33": `fill="#e3b341"`, "34": `fill="#79c0ff"`, "35": `fill="#d2a8ff"`, "36": `fill="#56d4dd"`,
	}
	coloured := regexp.MustCompile(`\x1b\[(\d+)m([^\x1b]*)\x1b\[[0-9;]*m`)
	colourCodes := regexp.MustCompile(`\x1b\[[0-9;]*m`)
	lines := strings.Split(screen, "\n")
	var svg strings.Builder
	fmt.Fprintf(&svg, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0f" height="%d" `+
		`font-family="DejaVu Sans Mono, Menlo, Consolas, monospace" font-size="13">`+"\n",
		columns*cell+2*margin, len(lines)*lineHeight+2*margin)
	svg.WriteString(`<rect width="100%" height="100%" rx="8" fill="#0d1117"/>` + "\n")
	for n, line := range lines {
		text := coloured.ReplaceAllStringFunc(html.EscapeString(line), func(span string) string {
			parts := coloured.FindStringSubmatch(span)
			return "<tspan " + styles[parts[1]] + ">" + parts[2] + "</tspan>"
		})
		fmt.Fprintf(&svg, `<text x="%d" y="%d" fill="#c9d1d9" xml:space="preserve">%s</text>`+"\n", margin, margin+13+n*lineHeight,
			colourCodes.ReplaceAllString(text, ""))
	}
	return svg.String() + "</svg>\n"
}
