package export

import (
	"strconv"
	"strings"
)

// AddInputLine appends the field input_line to reply, a result of EncodeJSON for an object with at least one field.
func AddInputLine(reply string, line int) string {
	return strings.TrimSuffix(reply, "}\n") + `,"input_line":` + strconv.Itoa(line) + "}\n"
}
