package eval

import (
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/lang/interp"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/value"
)

// The bytes of gzip data depend on the Go release that built Terraform or the provider, and hclconsole cannot
// reproduce those of releases before Go 1.27. So computed gzip data is compared with the prior state by its content.

// assumeGzipBytes adds assumption.CompressedBytes to the result of the call of base64gzip at callRange.
func assumeGzipBytes(callee *interp.Callee, callRange hcl.Range) {
	callee.Tags |= encodeAssumptions(assumption.CompressedBytes)
	callee.Origin = &provenance.Source{Address: "base64gzip()", SourceKind: provenance.Function, Range: &callRange, Assumptions: assumption.CompressedBytes}
}

// usesGzipBytes reports whether the named argument is computed from gzip data whose bytes are not certain.
func (b *Body) usesGzipBytes(name string) bool {
	return b.collectTags(name)&encodeAssumptions(assumption.CompressedBytes) != 0
}

// adoptPriorGzipBytes returns config, the value of b, with the bytes of prior for all computed gzip data of equal content.
func (b *Body) adoptPriorGzipBytes(config, prior cty.Value) cty.Value {
	if b.MaxAssumptions()&assumption.CompressedBytes == 0 {
		return config
	}
	return value.MapChildren(config, func(name value.Key, configured cty.Value) cty.Value {
		if _, stored, isStored := value.Child(prior, name); isStored && b.usesGzipBytes(name.Name()) {
			configured, _ = value.AdoptGzipBytes(configured, stored)
		}
		return configured
	})
}

// mayChangeOnlyInGzipBytes reports whether a changed argument, such as a hash of gzip data, might be unchanged with Terraform's bytes.
func (i *ResourceInstance) mayChangeOnlyInGzipBytes() bool {
	return i.predecessor == nil && slices.ContainsFunc(i.change.Changed, func(name string) bool {
		_, stored, isStored := value.Child(i.change.Before, value.Name(name))
		if !isStored || !i.arguments.usesGzipBytes(name) {
			return false
		}
		_, hasNewContent := value.AdoptGzipBytes(i.arguments.Object().GetAttr(name), stored)
		return !hasNewContent
	})
}

// findStoredGzipResult returns the stored result of a data source that computes gzip data, if it has the content of computed.
func (i *ResourceInstance) findStoredGzipResult(computed provider.Planned) (Evaluation, bool) {
	if computed.Assumptions&assumption.CompressedBytes == 0 || i.FindStoredResult() == nil {
		return Evaluation{}, false
	}
	storedResult := i.evaluateStored(i.FindStoredResult(), assumption.None)
	if storedResult.Failed() {
		return Evaluation{}, false
	}

	_, hasNewContent := value.AdoptGzipBytes(computed.Value, storedResult.value)
	return storedResult, !hasNewContent
}
