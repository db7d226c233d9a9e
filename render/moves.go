package render

import (
	"fmt"
	"strings"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/planner"
)

// FormatMoves returns a configuration file of moved blocks. Moves that no block can express are described in comments.
func FormatMoves(moves planner.Moves) string {
	var out strings.Builder
	for _, block := range moves.Blocks {
		fmt.Fprintf(&out, "moved {\n  from = %s\n  to   = %s\n}\n\n", escape.Source(block.From.String()), escape.Source(block.To.String()))
	}
	for _, unclear := range moves.Ambiguities {
		out.WriteString("# These objects can be matched in more than one way, so pair them yourself:\n")
		for _, from := range unclear.From {
			out.WriteString("#   from " + escape.Line(from.String()) + "\n")
		}
		for _, to := range unclear.To {
			out.WriteString("#   to   " + escape.Line(to.String()) + "\n")
		}
		out.WriteString("\n")
	}
	for _, resource := range moves.Shifted {
		fmt.Fprintf(&out, "# The indexes of %s have shifted. Terraform takes no moved block from an index that still exists,\n"+
			"# so give it a for_each or another name, and run this again.\n\n", escape.Line(resource))
	}
	return strings.TrimSuffix(out.String(), "\n")
}
