package render

import (
	"slices"

	"github.com/hclconsole/hclconsole/internal/escape"
	"github.com/hclconsole/hclconsole/internal/eval"
)

// FormatReferences returns the output of :refs. Indirect uses that are not final are listed only if none is final or
// p.Unabridged is set.
func (p Printer) FormatReferences(address string, direct, indirect []eval.Use) string {
	const limit = 20
	if len(direct) == 0 {
		return p.FormatNotice("# nothing refers to " + address)
	}
	w := reportWriter{Printer: p}
	list := func(heading string, uses []eval.Use, rowOf func(eval.Use) row) {
		shown := uses
		if !p.Unabridged {
			shown = uses[:min(len(uses), limit)]
		}
		rows := make([]row, len(shown))
		for n, use := range shown {
			rows[n] = rowOf(use)
		}
		w.writeTable(heading, rows, len(uses)-len(shown), "use")
	}
	direct = slices.CompactFunc(slices.Clone(direct), func(x, y eval.Use) bool {
		return x.User == y.User && FormatLocation(x.Range) == FormatLocation(y.Range)
	})
	list(p.colorize(bold, escape.Line(address))+" is used in", direct, func(use eval.Use) row {
		return row{FormatLocation(use.Range), p.readSourceLine(use.Range), use.User}
	})
	through := func(use eval.Use) row {
		return row{FormatLocation(use.Range), escape.Line(use.User), "through " + use.Via}
	}
	if p.Unabridged || !slices.ContainsFunc(indirect, func(use eval.Use) bool { return use.Final }) {
		list("then by", slices.DeleteFunc(slices.Clone(indirect), func(use eval.Use) bool { return use.Final }), through)
	}
	list("and in the end by", slices.DeleteFunc(slices.Clone(indirect), func(use eval.Use) bool { return !use.Final }), through)
	return w.String()
}
