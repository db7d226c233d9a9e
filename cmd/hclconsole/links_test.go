package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	fencedCode  = regexp.MustCompile("(?ms)^```.*?^```")
	inlineCode  = regexp.MustCompile("`[^`]*`")
	linkTarget  = regexp.MustCompile(`(?:\]\(|(?:src|href)=")([^)"\s]+)`)
	headingText = regexp.MustCompile(`(?m)^#+ (.*)$`)
	notInAnchor = regexp.MustCompile(`[^\pL\pN _-]`)
)

// TestLinks follows every relative link of the documentation to its file and heading.
func TestLinks(t *testing.T) {
	examples, _ := filepath.Glob(filepath.Join(repositoryRoot, "examples", "*", "*.md"))
	docs, _ := filepath.Glob(filepath.Join(repositoryRoot, "docs", "*.md"))
	for _, page := range slices.Concat(examples, docs, []string{filepath.Join(repositoryRoot, "README.md")}) {
		for _, link := range linkTarget.FindAllStringSubmatch(inlineCode.ReplaceAllString(readWithoutCodeBlocks(t, page), ""), -1) {
			if strings.Contains(link[1], "://") {
				continue
			}
			file, anchor, _ := strings.Cut(link[1], "#")
			target := page
			if file != "" {
				target = filepath.Join(filepath.Dir(page), file)
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s links to %s: %v", page, link[1], err)
			} else if anchor != "" && !listAnchors(readWithoutCodeBlocks(t, target))[anchor] {
				t.Errorf("%s links to %s, but there is no such heading", page, link[1])
			}
		}
	}
}

// readWithoutCodeBlocks returns a page without its code blocks, where a comment looks like a heading.
func readWithoutCodeBlocks(t *testing.T, page string) string {
	t.Helper()
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	return fencedCode.ReplaceAllString(string(text), "")
}

// listAnchors names the headings as GitHub does, which numbers those that repeat.
func listAnchors(text string) map[string]bool {
	found := map[string]bool{}
	for _, heading := range headingText.FindAllStringSubmatch(text, -1) {
		name := strings.ReplaceAll(notInAnchor.ReplaceAllString(strings.ToLower(heading[1]), ""), " ", "-")
		anchor := name
		for n := 1; found[anchor]; n++ {
			anchor = fmt.Sprintf("%s-%d", name, n)
		}
		found[anchor] = true
	}
	return found
}
