package planner

import (
	"bytes"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/graph"
	"github.com/hclconsole/hclconsole/internal/lang/funcs"
	"github.com/hclconsole/hclconsole/internal/provider/bundled"
	"github.com/hclconsole/hclconsole/internal/vfs"
	"github.com/hclconsole/hclconsole/loader"
)

// filePattern describes the paths that a partly unknown expression may give.
type filePattern struct {
	// prefix is the whole path if isComplete.
	prefix, suffix string
	isComplete     bool
}

// readsEditedFile reports whether the declaration of n may read a file that differs from the base revision.
// It also covers expressions that are never evaluated, such as those of a block whose count is unknown.
func readsEditedFile(p *eval.Pass, n graph.Node) bool {
	tree, expressions := listExpressions(n)
	var calls []*hclsyntax.FunctionCallExpr
	for _, expr := range expressions {
		_ = hclsyntax.VisitAll(expr, func(node hclsyntax.Node) hcl.Diagnostics {
			if call, isCall := node.(*hclsyntax.FunctionCallExpr); isCall && len(call.Args) > 0 && (funcs.ReadsFile(call.Name) || isFileSet(call)) {
				calls = append(calls, call)
			}
			return nil
		})
	}
	archive, isArchive := bundled.ArchiveOf(n.Resource)
	if len(calls) == 0 && !isArchive {
		return false
	}
	for _, m := range listModuleInstances(p, tree) {
		s := m.ScopeOf(addr.Subject{})
		if slices.ContainsFunc(calls, func(call *hclsyntax.FunctionCallExpr) bool { return filesDiffer(p, findCallPattern(s, call)) }) {
			return true
		}
		if isArchive && slices.ContainsFunc(tree.Resources[n.Resource].Body.Attributes, func(argument *loader.Attribute) bool {
			return argument.Name == archive.File && filesDiffer(p, findPattern(s, argument.Expr)) ||
				argument.Name == archive.Dir && filesDiffer(p, findDirectoryPattern(s, argument.Expr))
		}) {
			return true
		}
	}
	return false
}

func isFileSet(call *hclsyntax.FunctionCallExpr) bool {
	return strings.TrimPrefix(call.Name, "core::") == "fileset"
}

// listExpressions returns the expressions that decide the value of n, and the module in whose scope they are.
func listExpressions(n graph.Node) (*loader.Tree, []hclsyntax.Expression) {
	tree := n.Tree
	var expressions []hclsyntax.Expression
	switch n.Kind {
	case addr.VariableRef:
		if tree.Call != nil && tree.Call.Arguments[n.Name] != nil {
			return tree.Parent, []hclsyntax.Expression{tree.Call.Arguments[n.Name].Expr}
		}
	case addr.LocalRef:
		expressions = append(expressions, tree.Locals[n.Name].Expr)
	case addr.OutputRef:
		expressions = append(expressions, tree.Outputs[n.Name].Expr)
	case addr.ResourceRef:
		r := tree.Resources[n.Resource]
		expressions = append(graph.BodyExpressions(r.Body), r.Count, r.ForEach, r.Enabled)
	default:
		call := tree.Calls[n.Name]
		expressions = append(expressions, call.Count, call.ForEach, call.Enabled)
		if child, _ := tree.Child(n.Name); child == nil {
			for _, argument := range call.Arguments {
				expressions = append(expressions, argument.Expr)
			}
		}
	}
	return tree, slices.DeleteFunc(expressions, func(expr hclsyntax.Expression) bool { return expr == nil })
}

// listModuleInstances returns the instances of tree. If they are unknown, it returns one in which all variables are unknown.
func listModuleInstances(p *eval.Pass, tree *loader.Tree) []*eval.Module {
	for called := tree; called.Parent != nil; called = called.Parent {
		isUnexpanded := func(caller *eval.Module) bool { return !caller.Call(called.Call.Name).Expansion().IsKnown() }
		if slices.ContainsFunc(p.ListModuleInstances(called.Parent), isUnexpanded) {
			index := findAppliedState(p).edits
			if index.unboundPass == nil {
				index.unboundPass = p.Evaluator().Fork().Pass(evalmode.Validate)
			}
			return []*eval.Module{index.unboundPass.NewUnboundModule(tree)}
		}
	}
	return p.ListModuleInstances(tree)
}

func findCallPattern(s *eval.Scope, call *hclsyntax.FunctionCallExpr) filePattern {
	if !isFileSet(call) {
		return findPattern(s, call.Args[0])
	}
	pattern := findDirectoryPattern(s, call.Args[0])
	if glob := findPattern(s, call.Args[len(call.Args)-1]); glob.isComplete {
		pattern.suffix = glob.prefix[strings.LastIndexAny(glob.prefix, `*?]}\/`)+1:]
	}
	return pattern
}

func findDirectoryPattern(s *eval.Scope, directory hclsyntax.Expression) filePattern {
	pattern := findPattern(s, directory)
	if pattern.isComplete {
		pattern.prefix += "/"
	}
	return filePattern{prefix: pattern.prefix}
}

// findPattern evaluates as much of a path as does not depend on unknowns, loop variables or instance keys.
func findPattern(s *eval.Scope, path hclsyntax.Expression) filePattern {
	parts := []hclsyntax.Expression{path}
	if template, isTemplate := path.(*hclsyntax.TemplateExpr); isTemplate {
		parts = template.Parts
	}
	pattern := filePattern{isComplete: true}
	for _, part := range parts {
		text, _ := s.Evaluate(part).Value().Unmark()
		switch isKnown := text.Type() == cty.String && text.IsKnown() && !text.IsNull(); {
		case isKnown && pattern.isComplete:
			pattern.prefix += text.AsString()
		case isKnown:
			pattern.suffix += text.AsString()
		case pattern.isComplete && text.Type() == cty.String && !text.IsKnown():
			pattern = filePattern{prefix: pattern.prefix + text.Range().StringPrefix()}
		default:
			pattern = filePattern{prefix: pattern.prefix}
		}
	}
	return pattern
}

// terraformFileName matches the files and directories of Terraform and Git, which a path with unknown parts is assumed not to select.
var terraformFileName = regexp.MustCompile(`^\.(git|terra)|\.(tf|tofu|tfvars)(\.json)?$|\.tfstate(\.backup)?$`)

// filesDiffer reports whether any file that matches pattern was added, removed or edited since the base revision.
func filesDiffer(p *eval.Pass, pattern filePattern) bool {
	base := findAppliedState(p)
	return getCached(base.edits.filesDiffer, pattern, func() bool {
		directory, namePrefix := filepath.Split(pattern.prefix)
		var sides revisionPaths
		for n, project := range []*loader.Project{base.pass.Config().Project, p.Config().Project} {
			sides[n].files, sides[n].path = project.Files(), directory
			if !filepath.IsAbs(directory) {
				sides[n].path = filepath.Join(project.WorkDir(), directory)
			}
		}
		if pattern.isComplete {
			return sides.join(namePrefix).contentDiffers()
		}
		return sides.directoryDiffers(namePrefix, pattern.suffix[strings.LastIndex(pattern.suffix, "/")+1:])
	})
}

// revisionPaths is one file or directory, in the base revision and now.
type revisionPaths [2]struct {
	files vfs.FS
	path  string
}

func (r revisionPaths) join(name string) revisionPaths {
	for n := range r {
		r[n].path = filepath.Join(r[n].path, name)
	}
	return r
}

// directoryDiffers compares the entries whose names start with prefix, and among and below them the files whose names end with suffix.
func (r revisionPaths) directoryDiffers(prefix, suffix string) bool {
	isDirectory := map[string]bool{}
	for _, side := range r {
		// A directory that is absent has no entries.
		entries, _ := side.files.List(side.path, func(name string) bool { return strings.HasPrefix(name, prefix) && !terraformFileName.MatchString(name) })
		for _, entry := range entries {
			isDirectory[entry.Name()] = isDirectory[entry.Name()] || entry.IsDir()
		}
	}
	return slices.ContainsFunc(slices.Sorted(maps.Keys(isDirectory)), func(name string) bool {
		return isDirectory[name] && r.join(name).directoryDiffers("", suffix) || strings.HasSuffix(name, suffix) && r.join(name).contentDiffers()
	})
}

func (r revisionPaths) contentDiffers() bool {
	before, errBefore := vfs.ReadFile(r[0].files, r[0].path)
	after, errAfter := vfs.ReadFile(r[1].files, r[1].path)
	return (errBefore == nil) != (errAfter == nil) || !bytes.Equal(before, after)
}
