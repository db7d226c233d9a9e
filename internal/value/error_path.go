package value

import (
	"regexp"
	"strconv"
)

// errorStepPattern matches one step at the start of a message of go-cty: `element "a": `, `attribute "b": ` or `element 2 is null`.
var errorStepPattern = regexp.MustCompile(`^(?:element|attribute) ("(?:[^"\\]|\\.)*"|\d+)(?:: | is null)`)

// ParseErrorPath returns the path of the element that message, an error of go-cty, starts with. It is empty if message names none.
// For a type mismatch the library gives the path only in that text.
func ParseErrorPath(message string) Path {
	var path Path
	for match := errorStepPattern.FindStringSubmatch(message); match != nil; match = errorStepPattern.FindStringSubmatch(message) {
		if index, err := strconv.Atoi(match[1]); err == nil {
			path = append(path, Index(index))
		} else if name, err := strconv.Unquote(match[1]); err == nil {
			path = append(path, Name(name))
		} else {
			break
		}
		message = message[len(match[0]):]
	}
	return path
}
