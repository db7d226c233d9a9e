package eval

import (
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/internal/lang/interp"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// mayDeclareInLockedFile reports whether no readable file of the module declares subject, and git-crypt has locked another.
func (m *Module) mayDeclareInLockedFile(subject addr.Subject) bool {
	switch subject.Kind {
	case addr.VariableRef, addr.LocalRef, addr.OutputRef, addr.ModuleRef, addr.ResourceRef:
		return len(m.tree.LockedFiles) > 0 && graph.Declaration(m.tree.Module, subject) == nil
	default:
		return false
	}
}

// resolveInLockedFile returns the missing value of a subject that any of the module's locked files may declare.
func (m *Module) resolveInLockedFile(subject addr.Subject) Evaluation {
	var names []string
	combined := &vfs.LockedError{}
	for _, file := range m.tree.LockedFiles {
		names = append(names, file.Name)
		combined.Digest += file.Lock.Digest
	}
	return newUnknown(provenance.NewLockedSource(m.addr.Qualify(subject.String()), strings.Join(names, " or "), combined, nil), cty.DynamicPseudoType)
}

// resolveUnavailablePath makes the result of a file function missing, with a warning, if git-crypt has locked the file at path,
// or if the file is absent and a command that is not run may write it.
func (r *resolver) resolveUnavailablePath(function string, path cty.Value, at hcl.Range) (interp.Resolved, bool) {
	functions := r.module.pass.functions
	title, source := code.FileIsLocked, functions.FindLockedSource(function, path, at)
	if source == nil {
		title, source = code.InvalidFunctionArgument, functions.FindUnwrittenSource(function, path, at)
	}
	if source == nil {
		return interp.Resolved{}, false
	}
	// fileexists does not fail on an absent file.
	if function != "fileexists" {
		r.report(r.Errorf(at, title, "The result is missing, because %s. %s", source.Reason, source.Suggestion).AsWarning())
	}
	return interp.Resolved{Origin: source}, true
}
