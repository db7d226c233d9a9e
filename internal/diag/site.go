package diag

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag/code"
)

// Site is the comparable identity of a Diagnostic: its code, summary and subject.
type Site struct {
	Heading code.Heading
	// Subject is the zero range if the diagnostic has none.
	Subject hcl.Range
}

// Site returns the identity of d, for use as a map key.
func (d Diagnostic) Site() Site {
	site := Site{Heading: code.Heading{Code: d.Code, Title: d.Summary}}
	if d.Subject != nil {
		site.Subject = *d.Subject
	}
	return site
}
