package interp

import (
	"errors"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/provenance"
)

// Suspicion indicates that a try caught an error that may deserve a warning. Confirming it requires a recorded evaluation.
type Suspicion struct {
	// MissedIn is the type of the value that lacked a key, or cty.NilType for an error of another kind.
	MissedIn cty.Type
}

// recordSuspicions inspects the arguments of a try that has just run. Most errors are absent keys, which is the purpose of try, so each try
// records a suspicion only for its first error. A file that cannot be decoded records one each time.
func (c *call) recordSuspicions(f *frame, args []hclsyntax.Expression) {
	for i, arg := range args {
		tried, ok := arg.(*deferredExpr)
		if !ok || !tried.done {
			return
		}
		diagnostic := firstError(tried.diags)
		switch {
		case diagnostic == nil:
			c.succeeded = c.succeeded || i == 0
		case isUnparsable(diagnostic):
			f.suspicions = append(f.suspicions, Suspicion{})
		case i == 0 && !c.suspected:
			c.suspected, f.suspicions = true, append(f.suspicions, Suspicion{tried.missedIn})
		}
	}
}

// isUnparsable reports whether a function failed on the syntax of the text that it was given.
func isUnparsable(diagnostic *hcl.Diagnostic) bool {
	failed, ok := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diagnostic)
	if !ok || failed.FunctionCallError() == nil {
		return false
	}
	switch strings.TrimPrefix(failed.CalledFunctionName(), "core::") {
	case "yamldecode", "jsondecode", "csvdecode":
		return true
	case "templatefile":
		inner, ok := errors.AsType[hcl.Diagnostics](failed.FunctionCallError())
		return ok && len(inner) > 0
	default:
		return false
	}
}

// Swallowed is an error that try catches.
type Swallowed struct {
	// Argument is the argument that failed.
	Argument   hcl.Range
	Diagnostic *hcl.Diagnostic
	Failure
	// File is set if the error is a file that does not parse. Otherwise the argument can never succeed.
	File *hcl.Range
}

// Swallowed searches the record for the errors that try catches although they are certainly mistakes.
func (s *Step) Swallowed() []Swallowed {
	search := swallowSearch{mayPass: map[hcl.Range]bool{}, alwaysFailing: map[hcl.Range]bool{}}
	search.visit(s)
	return slices.DeleteFunc(search.found, func(found Swallowed) bool { return found.File == nil && search.mayPass[found.Argument] })
}

type swallowSearch struct {
	found []Swallowed
	// mayPass holds the first arguments that failed at least once only because a key was absent.
	mayPass       map[hcl.Range]bool
	alwaysFailing map[hcl.Range]bool
}

func (w *swallowSearch) visit(s *Step) {
	if s == nil || s.same != nil || s.abridged || s.makesSecret() || s.iteratesSecret() {
		return
	}
	if c, ok := s.node.form.(*call); ok && c.name == "try" {
		for i, arg := range s.children {
			if diagnostic := firstError(arg.diags); diagnostic != nil {
				w.classifyError(s, arg, diagnostic, i == 0 && !c.succeeded)
			}
		}
	}
	for _, child := range s.children {
		w.visit(child)
	}
}

func (w *swallowSearch) classifyError(try, arg *Step, diagnostic *hcl.Diagnostic, alwaysFails bool) {
	failed := arg.original()
	for inner := failed.findFailedChild(diagnostic); inner != nil; inner = failed.findFailedChild(diagnostic) {
		failed = inner.original()
	}
	switch {
	case isUnparsable(diagnostic):
		if file := failed.findUnparsableFile(diagnostic); file != nil && !try.succeedsOnFile(file.Filename) {
			w.found = append(w.found, Swallowed{arg.node.Range(), diagnostic, arg.Failure(diagnostic), file})
		}
	case !alwaysFails || w.mayPass[arg.node.Range()]:
	case !failed.failsForAnyInput(diagnostic) || !arg.alwaysReaches(diagnostic):
		w.mayPass[arg.node.Range()] = true
	case !w.alwaysFailing[arg.node.Range()]:
		w.alwaysFailing[arg.node.Range()] = true
		w.found = append(w.found, Swallowed{Argument: arg.node.Range(), Diagnostic: diagnostic, Failure: arg.Failure(diagnostic)})
	}
}

// alwaysReaches reports whether there is no condition or loop between the step and its error.
func (s *Step) alwaysReaches(diagnostic *hcl.Diagnostic) bool {
	s = s.original()
	inner := s.findFailedChild(diagnostic)
	switch s.node.form.(type) {
	case *conditional, *forLoop, *operator:
		if inner != nil && inner != s.children[0] {
			return false
		}
	}
	return inner == nil || inner.alwaysReaches(diagnostic)
}

// findUnparsableFile returns the range in a file at which a decoder or the template parser failed. It returns nil for an empty file.
func (s *Step) findUnparsableFile(diagnostic *hcl.Diagnostic) *hcl.Range {
	c := s.node.form.(*call)
	args := c.operands(s)
	if len(args) == 0 || !isPlain(args[0].value) || args[0].value.Type() != cty.String {
		return nil
	}
	if c.name == "templatefile" {
		if s.template != nil {
			// It was parsed, and failed later.
			return nil
		}
		failed, _ := hcl.DiagnosticExtra[hclsyntax.FunctionCallDiagExtra](diagnostic)
		inner, _ := errors.AsType[hcl.Diagnostics](failed.FunctionCallError())
		return inner[0].Subject
	}
	if isBlankDocument(args[0].value.AsString()) {
		return nil
	}
	for _, cause := range c.explainUndecodable(s, diagnostic, provenance.Query{Goal: provenance.Values}).Causes() {
		if cause.Role == provenance.Supplied && !cause.IsRedacted && (cause.SourceKind == provenance.File || cause.SourceKind == provenance.Template) {
			return cause.Range
		}
	}
	return nil
}

func isBlankDocument(text string) bool {
	for line := range strings.Lines(text) {
		if line := strings.TrimSpace(line); line != "" && line != "---" && !strings.HasPrefix(line, "#") {
			return false
		}
	}
	return true
}

// succeedsOnFile reports whether the argument that a try returned reads filename, as in try(jsondecode(f), yamldecode(f)).
func (s *Step) succeedsOnFile(filename string) bool {
	last := s.lastChild()
	return !last.diags.HasErrors() && slices.ContainsFunc(last.Explain(provenance.Query{Goal: provenance.Values}).Causes(), func(c provenance.Cause) bool {
		return c.Role == provenance.Supplied && c.Range != nil && c.Range.Filename == filename
	})
}

// failsForAnyInput reports whether the step's own error would arise with any input.
func (s *Step) failsForAnyInput(diagnostic *hcl.Diagnostic) bool {
	switch code.Of(diagnostic).Code {
	case code.CallToUnknownFunction:
		return true
	case code.NotEnoughFunctionArguments, code.TooManyFunctionArguments:
		c, ok := s.node.form.(*call)
		return ok && !c.syntax.ExpandFinal
	}
	a, ok := s.node.form.(*access)
	if !ok || s.traversalFailure == nil || len(a.keys) > 0 || !s.traversalFailure.value.Type().IsObjectType() || s.traversalFailure.value.IsNull() {
		return false
	}
	// The object must be that of a variable, after conversion to its type. A function, or a variable of any type, might add attributes.
	found := false
	for _, cause := range a.explainTraversalFailure(s, provenance.Query{Goal: provenance.Values, Incidental: true}).Causes() {
		if cause.Code != code.NotInType || cause.IsViaChoice {
			continue
		}
		variables := 0
		for _, step := range cause.Steps() {
			if step.Kind == provenance.CallStep {
				return false
			}
			if step.Kind == provenance.VariableStep {
				variables++
			}
		}
		found = found || variables == 1
	}
	return found
}
