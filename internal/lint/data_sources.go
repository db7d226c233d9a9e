package lint

import (
	"fmt"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/loader"
)

// findDeferredReads returns a note for each data source that is read only during apply.
func findDeferredReads(p *eval.Pass) []diag.Diagnostic {
	var notes []diag.Diagnostic
	for _, instance := range listInstances(p) {
		if instance.Deferral != nil {
			notes = append(notes, newDeferralNote(instance, findDeclaration(p, instance.Addr)))
		}
	}
	return notes
}

// findMixedPhases returns a note for each argument that combines data sources of one type that are read at plan and during apply.
func findMixedPhases(p *eval.Pass) []diag.Diagnostic {
	var notes []diag.Diagnostic
	readsByModule := groupMixedReads(listInstances(p))
	for _, address := range listFirstInstances(p) {
		for _, attr := range listAttributes(findDeclaration(p, address).Body) {
			notes = append(notes, checkMixedPhases(p.Evaluator().Tree(address.Module), address, attr, readsByModule[address.Module.String()])...)
		}
	}
	return notes
}

func newDeferralNote(instance eval.Instance, decl *loader.Resource) diag.Diagnostic {
	return diag.Diagnostic{
		Severity: diag.Note,
		Code:     code.DataSourceReadDuringApply,
		Summary:  code.DataSourceReadDuringApply.Title(),
		Detail:   "The results of " + instance.Addr.String() + " are unknown in the plan: " + instance.Deferral.Reason + ".",
		Subject:  &decl.Header,
		Address:  instance.Addr.String(),
		Causes:   instance.Deferral.Because,
	}
}

// groupMixedReads returns the result of FilterMixedReads for the data sources of each module instance.
func groupMixedReads(instances []eval.Instance) map[string][]eval.Instance {
	reads := map[string][]eval.Instance{}
	for _, instance := range instances {
		if instance.Addr.Resource.Mode == addr.Data {
			module := instance.Addr.Module.String()
			reads[module] = append(reads[module], instance)
		}
	}
	for module, inModule := range reads {
		reads[module] = FilterMixedReads(inModule)
	}
	return reads
}

// FilterMixedReads returns the data sources in reads whose type is read both at plan and during apply.
func FilterMixedReads(reads []eval.Instance) []eval.Instance {
	atPlan, atApply := map[string]bool{}, map[string]bool{}
	for _, read := range reads {
		if read.Action == eval.ReadAtPlan {
			atPlan[read.Addr.Resource.Type] = true
		} else {
			atApply[read.Addr.Resource.Type] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(reads), func(read eval.Instance) bool {
		return !atPlan[read.Addr.Resource.Type] || !atApply[read.Addr.Resource.Type]
	})
}

// checkMixedPhases returns a note if attr refers to candidates of one type that are read both at plan and during apply.
func checkMixedPhases(tree *loader.Tree, owner addr.Instance, attr *loader.Attribute, candidates []eval.Instance) []diag.Diagnostic {
	if len(candidates) == 0 {
		return nil
	}
	used := map[addr.Subject]bool{}
	collectReferences(tree, attr.Expr, used)
	reads := FilterMixedReads(slices.DeleteFunc(slices.Clone(candidates), func(read eval.Instance) bool {
		return !used[addr.Subject{Kind: addr.ResourceRef, Resource: read.Addr.Resource}]
	}))
	if len(reads) == 0 {
		return nil
	}
	readAtPlan := reads[slices.IndexFunc(reads, func(r eval.Instance) bool { return r.Action == eval.ReadAtPlan })]
	readAtApply := reads[slices.IndexFunc(reads, func(r eval.Instance) bool { return r.Action == eval.ReadAtApply })]
	return []diag.Diagnostic{{
		Severity: diag.Note,
		Code:     code.ArgumentMixesPlanAndApply,
		Summary:  code.ArgumentMixesPlanAndApply.Title(),
		Detail: fmt.Sprintf("%s combines %s, which is read at plan as its arguments are known, with %s: %s. "+
			"Apply runs in a new provider process and does not read the first again. "+
			"That is harmless unless the provider passes ids that only mean something in its own memory.",
			attr.Name, readAtPlan.Addr, readAtApply.Addr, readAtApply.Deferral.Reason),
		Subject: new(attr.Expr.Range()),
		Address: owner.String(),
	}}
}

// collectReferences adds to used the subjects that expr refers to, directly or through local values.
func collectReferences(tree *loader.Tree, expr hclsyntax.Expression, used map[addr.Subject]bool) {
	for _, traversal := range graph.References(expr) {
		ref, err := addr.RefOf(traversal)
		if err != nil || used[ref.Subject] {
			continue
		}
		used[ref.Subject] = true
		if ref.Kind == addr.LocalRef && tree.Locals[ref.Name] != nil {
			collectReferences(tree, tree.Locals[ref.Name].Expr, used)
		}
	}
}
