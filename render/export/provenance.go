package export

import (
	"strings"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/provenance"
)

type provenanceStepJSON struct {
	Label string `json:"label"`
	locationJSON
	Loss string `json:"shape_lost,omitempty"`
}

func convertProvenanceSteps(steps []provenance.Step) []provenanceStepJSON {
	var records []provenanceStepJSON
	for _, step := range steps {
		records = append(records, provenanceStepJSON{step.Label, convertLocation(&step.Range), step.Loss})
	}
	return records
}

type causeJSON struct {
	Address    string `json:"address"`
	Kind       string `json:"kind"`
	Reason     string `json:"reason,omitempty"`
	Suggestion string `json:"remedy,omitempty"`
	locationJSON
	Steps   []provenanceStepJSON `json:"hops,omitempty"`
	Because []causeJSON          `json:"because,omitempty"`
	Code    code.Code            `json:"code"`
}

func convertCauses(causes []provenance.UnknownCause) []causeJSON {
	records := make([]causeJSON, len(causes))
	for n, c := range causes {
		records[n] = causeJSON{
			Address: c.Address, Kind: c.Kind.String(), Code: c.Code, Reason: c.Reason, Suggestion: strings.TrimSpace(c.Suggestion),
			locationJSON: convertLocation(c.Range), Steps: convertProvenanceSteps(c.Steps), Because: convertCauses(c.Because),
		}
	}
	return records
}

type originJSON struct {
	Role string `json:"role"`
	Kind string `json:"kind"`
	locationJSON
	Address string    `json:"address,omitempty"`
	Code    code.Code `json:"code,omitempty"`
	Reason  string    `json:"reason,omitempty"`
}

// convertOrigins lists each role of each line once. It omits a condition that is a literal in the query itself.
func (c converter) convertOrigins(origins []provenance.Cause) []originJSON {
	records := []originJSON{}
	seen := map[originJSON]bool{}
	for _, o := range origins {
		record := originJSON{Role: o.Role.String(), Kind: string(o.SourceKind), Address: c.FormatOriginAddress(o), Code: o.Code, Reason: o.Reason}
		if o.SourceKind != provenance.State && o.SourceKind != provenance.Plan {
			record.locationJSON = convertLocation(o.Range)
		}
		if c.IsOriginRedacted(o) && o.SourceKind == provenance.Expression {
			record.Reason = ""
		}
		typed := o.SourceKind == provenance.Literal && record.File == ""
		if !seen[record] && !(typed && o.Role == provenance.Choice) {
			seen[record], records = true, append(records, record)
		}
	}
	return records
}

type noteJSON struct {
	Code    code.Code `json:"code"`
	Message string    `json:"message"`
	locationJSON
}

func (c converter) convertNotes(notes []provenance.ReachedNote) []noteJSON {
	var records []noteJSON
	seen := map[noteJSON]bool{}
	for _, note := range notes {
		if record := (noteJSON{note.Code, c.FormatNote(note), convertLocation(&note.Range)}); !seen[record] {
			seen[record], records = true, append(records, record)
		}
	}
	return records
}

type otherErrorJSON struct {
	Code    code.Code `json:"code"`
	Summary string    `json:"summary"`
	locationJSON
}

func convertOtherErrors(errs []diag.Diagnostic) []otherErrorJSON {
	var records []otherErrorJSON
	for _, diagnostic := range errs {
		records = append(records, otherErrorJSON{diagnostic.Code, diagnostic.Summary, convertLocation(diagnostic.Subject)})
	}
	return records
}
