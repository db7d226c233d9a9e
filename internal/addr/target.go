package addr

import (
	"fmt"
	"strings"

	"github.com/hashicorp/hcl/v2"
)

// Target is a named value in any module, or a part of one. A step of Rest may
// be [*]. An OutputRef without a name stands for all the module's outputs.
type Target struct {
	Module Module
	Ref
}

// ParseTarget parses an address relative to the module instance base. In module.a.NAME, NAME is an output if isOutput reports
// that the module has one.
func ParseTarget(text string, base Module, isOutput func(Module, string) bool) (Target, error) {
	traversal, err := parseTraversal(text)
	if err != nil {
		return Target{}, err
	}
	inner, rest, err := splitModule(traversal)
	if err != nil {
		return Target{}, err
	}
	target := Target{Module: append(base[:len(base):len(base)], inner...)}
	switch name := nameAt(rest, 0); {
	case len(rest) == 0:
		target.Kind = OutputRef
	case len(inner) > 0 && name != "" && (len(rest) == 1 || isOutput(target.Module, name)):
		target.Ref = Ref{Subject{Kind: OutputRef, Name: name}, rest[1:]}
	default:
		target.Ref, err = RefOf(rest)
		if err != nil {
			return Target{}, fmt.Errorf("%s is not an address: %w", text, err)
		}
	}
	return target, nil
}

func (t Target) String() string {
	var text strings.Builder
	switch {
	case t.Kind == OutputRef && t.Name == "":
		return t.Module.String()
	case t.Kind == OutputRef && len(t.Module) > 0:
		text.WriteString(t.Module.Qualify(t.Name))
	default:
		text.WriteString(t.Module.Qualify(t.Subject.String()))
	}
	for _, step := range t.Rest {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			text.WriteString("." + step.Name)
		case hcl.TraverseIndex:
			key, _ := KeyOf(step.Key)
			text.WriteString(key.String())
		default:
			text.WriteString("[*]")
		}
	}
	return text.String()
}
