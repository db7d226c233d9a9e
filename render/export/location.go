package export

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/render"
)

type locationJSON struct {
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitzero"`
}

func convertLocation(at *hcl.Range) locationJSON {
	if at == nil || render.IsInputName(at.Filename) {
		return locationJSON{}
	}
	return locationJSON{at.Filename, at.Start.Line}
}
