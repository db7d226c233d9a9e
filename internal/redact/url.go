package redact

import (
	"regexp"
	"strings"
	"sync"
)

// urlCredential matches the user information of a URL as group 1, or a query parameter with its name as group 2 and its value as group 3.
var urlCredential = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://([^/\s]*)@|[?&]([\w-]+)=([^&\s"']*)`) })

// URLs replaces the user information of each URL in text, and the values of its query parameters other than ref and depth.
// text may be a module source or the output of another program.
func URLs(text string) string {
	var out strings.Builder
	offset := 0
	for _, credential := range findURLCredentials(text) {
		out.WriteString(text[offset:credential.start] + "…")
		offset = credential.end
	}
	return out.String() + text[offset:]
}

func findURLCredentials(text string) []span {
	var spans []span
	for _, match := range urlCredential().FindAllStringSubmatchIndex(text, -1) {
		if match[2] >= 0 {
			spans = append(spans, span{match[2], match[3]})
		} else if name := text[match[4]:match[5]]; name != "ref" && name != "depth" {
			spans = append(spans, span{match[6], match[7]})
		}
	}
	return spans
}
