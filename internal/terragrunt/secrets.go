package terragrunt

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/loader"
)

// Terragrunt has no notion of a secret. Here a secret is every source that supplies a sensitive or ephemeral variable.

// SetModule records the root module that was loaded from Files, whose variables decide the secrets of the unit.
func (u *Unit) SetModule(module *loader.Module) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.directory.module = module
}

func (u *Unit) listSecretInputs() []input {
	module := u.directory.module
	if module == nil {
		return nil
	}
	var inputs []input
	for _, name := range slices.Sorted(maps.Keys(module.Variables)) {
		if !module.MayBeSecretVariable(name) {
			continue
		}
		if given, found := u.mergeIncludes().findInput(u.configuration, name); found {
			inputs = append(inputs, given)
		}
		if given, found := u.environment[name]; found {
			inputs = append(inputs, given)
		}
	}
	return inputs
}

func (u *Unit) findSecretSources() redact.Sources {
	w := u.directory
	if w.secretSources == nil {
		for _, given := range u.listSecretInputs() {
			w.secretSources = append(w.secretSources, redact.FindSources(given.origin)...)
		}
	}
	return w.secretSources
}

// concealSecrets returns an origin whose provenance graphs are redacted if they reach a secret source. The caller of its Explain must hold u.mu.
func (u *Unit) concealSecrets(origin provenance.Origin) provenance.Origin {
	return provenance.Func(func(q provenance.Query) *provenance.Graph {
		if !q.Goal.SeeksValue() {
			return provenance.From(origin, q)
		}
		return u.findSecretSources().RedactOrigin(origin).Explain(q)
	})
}

// RedactedDiagnostics returns Diagnostics without the details that could quote a value that supplies a secret variable.
func (u *Unit) RedactedDiagnostics() hcl.Diagnostics {
	if u.Reveal || !u.Diagnostics.HasErrors() {
		return u.Diagnostics
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	var failing []hcl.Range
	for _, given := range u.listSecretInputs() {
		for _, cause := range given.explain(provenance.Query{}).Causes() {
			if cause.Range != nil {
				failing = append(failing, *cause.Range)
			}
		}
	}
	diags := slices.Clone(u.Diagnostics)
	for n, diagnostic := range diags {
		if redact.CanQuoteValues(code.Of(diagnostic).Code) && diagnostic.Subject != nil && slices.ContainsFunc(failing, diagnostic.Subject.Overlaps) {
			diags[n] = code.Error(code.Of(diagnostic), diagnostic.Subject, redact.Detail)
		}
	}
	return diags
}

// Text returns the content of one of Terragrunt's files, secrets included, or nil.
func (u *Unit) Text(name string) []byte {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.texts[name]
}

// DescribeFile returns one of Terragrunt's files with the ranges that supply the secret variables.
func (u *Unit) DescribeFile(name string) (described redact.File, isPrintable bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	// An error interrupts the provenance of an input, and a variable file holds values for other modules too.
	if u.texts[name] == nil || !strings.HasSuffix(name, ".hcl") || u.Diagnostics.HasErrors() && len(u.listSecretInputs()) > 0 {
		return redact.File{}, false
	}
	isParsed := slices.ContainsFunc(slices.Collect(maps.Values(u.parsed)), func(f *file) bool { return f.name == name })
	return redact.File{
		Name: name, Text: u.texts[name], Format: redact.Terragrunt,
		IsSecretVariable: u.directory.module.MayBeSecretVariable, SecretRanges: u.findSecretSources().Ranges(),
	}, isParsed
}

// GeneratesSecret reports whether a secret source supplies the contents of the generated file with that name.
func (u *Unit) GeneratesSecret(name string) bool {
	u.mu.Lock()
	defer u.mu.Unlock()
	secrets := u.findSecretSources()
	return slices.ContainsFunc(u.mergeIncludes().generated(), func(b *block) bool {
		path := u.evaluateArgument(b, "path").asStringOr("")
		return generatedDir+filepath.ToSlash(filepath.Clean(path)) == name && secrets.Supply(u.evaluateArgument(b, "contents").origin)
	})
}
