package listformat

import (
	"strconv"
	"strings"
)

// JoinQuoted returns the names as quoted strings, separated by commas.
func JoinQuoted(names []string) string {
	quoted := make([]string, len(names))
	for index, name := range names {
		quoted[index] = strconv.Quote(name)
	}
	return strings.Join(quoted, ", ")
}
