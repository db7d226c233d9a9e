package bundled

import (
	"crypto/sha1"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/value"
)

// addRandom describes the random provider. Recorded in provider-defaults-random and provider-replacements-in-detail.
func (r *rules) addRandom(name string) {
	if name != "random_bytes" {
		r.replaced["keepers"] = addsMoreThanNulls
	}
	if name == "random_string" || name == "random_password" {
		r.derived["number"], r.derived["numeric"] = deriveAlias("number", "numeric"), deriveAlias("numeric", "number")
		r.replaced["override_special"] = func(c change) bool { return !c.after.IsNull() || !isZero(c.before) }
	}
}

// deriveAlias derives the flag called name from its alias. If neither is set, both are true.
func deriveAlias(name, alias string) deriver {
	return func(p *planner) (derivation, bool) {
		if !p.lookupArgument(name).IsNull() || p.root.field(alias) == nil {
			return derivation{}, false
		}
		d := derivation{value: cty.True, source: provider.AttributeSource{Kind: provider.Default}}
		if other, _ := p.lookupArgument(alias).Unmark(); !other.IsNull() {
			d = newDerivation(other, alias)
		}
		d.isArgument = true
		return d, true
	}
}

// addsMoreThanNulls reports whether a map changes by more than gaining null entries. A null map has no entries.
func addsMoreThanNulls(c change) bool {
	for key, entry := range value.Children(c.before) {
		if _, now, ok := value.Child(c.after, key); !ok || !now.RawEquals(entry) {
			return true
		}
	}
	return !c.after.IsWhollyKnown() || countNonNull(c.after) > countNonNull(c.before)
}

// checkSubject enforces the tls provider's limit of one subject block, which its schema does not declare. Recorded in
// dynamic-block-too-many-subjects.
func checkSubject(config cty.Value) []diag.Diagnostic {
	subjects := lookupAttribute(config, "subject")
	if !value.IsSequence(subjects.Type()) || countBlocks(subjects) <= 1 {
		return nil
	}
	detail := fmt.Sprintf("The provider allows one %q block, and there are %d.", "subject", countBlocks(subjects))
	return []diag.Diagnostic{{Code: code.InvalidAttributeValue, Summary: code.InvalidAttributeValue.Title(), Detail: detail}}
}

// deriveReadyForRenewal replaces a certificate that is about to expire. Recorded in testdata/plans/utility.
func deriveReadyForRenewal(p *planner) (derivation, bool) {
	period, early := p.lookupArgument("validity_period_hours"), p.lookupArgument("early_renewal_hours")
	if !period.IsKnown() || !early.IsKnown() {
		return derivation{}, false
	}
	end, exists := parseTime(lookupAttribute(p.Prior, "validity_end_time"))
	if !exists {
		end = addDuration(p.Host.Now, "hours", period)
	}
	isDue := !addDuration(p.Host.Now, "hours", early).Before(end)
	d := newDerivation(cty.BoolVal(isDue), "validity_period_hours", "early_renewal_hours")
	d.isArgument, d.replaces = isDue, isDue
	return d, true
}

// checkLocalFile returns the reason why a local_file no longer exists, or "". Its id is the SHA-1 of its content. Recorded in
// local-file-absent-on-new-machine.
func checkLocalFile(p *planner) string {
	name := stringOrEmpty(lookupAttribute(p.Prior, "filename"))
	if name == "" || p.Host.ReadFile == nil {
		return ""
	}
	content, err := p.Host.ReadFile(name)
	sum := sha1.Sum(content)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return "its file is not on this machine"
	case err == nil && hex.EncodeToString(sum[:]) != stringOrEmpty(lookupAttribute(p.Prior, "id")):
		return "its file has been edited"
	default:
		return ""
	}
}
