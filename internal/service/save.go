package service

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/hashicorp/hcl/v2/hclwrite"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/eval"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/session"
	"github.com/hclconsole/hclconsole/internal/vfs"
	"github.com/hclconsole/hclconsole/loader"
)

// SavedLocals is the result of View.SaveLocals.
type SavedLocals struct {
	// Text is a locals block in the layout of terraform fmt. It is empty if nothing can be saved.
	Text string
	// Redeclared holds the addresses of the locals in Text that the module declares too.
	Redeclared []string
	Omitted    []OmittedOverride
}

// CreateFile writes Text to a new file. It fails if anything exists at path, and leaves no partial file.
func (s SavedLocals) CreateFile(path string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s exists, and :save overwrites no file", path)
	} else if err != nil {
		return fmt.Errorf("cannot create %s: %w", path, vfs.UnwrapPathError(err))
	}
	_, err = file.WriteString(s.Text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}

// OmittedOverride is an override or scratch name that SavedLocals.Text lacks.
type OmittedOverride struct {
	Address, Reason string
}

// savedLocal is one argument of the block.
type savedLocal struct {
	name, expression string
	// address is that of the override, and index its position in View.overrides. An auxiliary local has neither.
	address string
	index   int
	// auxiliaries are the further locals that expression refers to: the earlier definition in x = x + 1, and a large value of _.
	auxiliaries []*savedLocal
	// err, if non-nil, is why the local cannot be saved.
	err error
}

// localsWriter converts the overrides of one module instance to locals.
type localsWriter struct {
	view   *View
	module addr.Module
	tree   *loader.Tree
	// definitions holds the indexes in view.overrides of each address, oldest first.
	definitions map[string][]int
	// names maps the address of a scratch name to its local. isTaken has every name that has been assigned.
	names   map[string]string
	isTaken map[string]bool
}

var errSecret = errors.New("it may hold a secret")

// SaveLocals returns the scratch names and overridden locals of the module instance of at as a locals block. It omits
// secrets, even if ShowsSensitive is true, and whatever evaluates in the console but would fail in the module.
func (v *View) SaveLocals(at EvalContext) (SavedLocals, error) {
	tree, err := v.findModule(at.Scope.Module)
	if err != nil {
		return SavedLocals{}, err
	}
	w := localsWriter{view: v, module: at.Scope.Module, tree: tree, definitions: map[string][]int{}, names: map[string]string{}, isTaken: map[string]bool{}}
	locals := w.convertOverrides()
	if err := w.rejectFailingLocals(locals, at); err != nil {
		return SavedLocals{}, err
	}
	var saved SavedLocals
	var body strings.Builder
	for _, local := range locals {
		if local.err != nil {
			saved.Omitted = append(saved.Omitted, OmittedOverride{local.address, local.err.Error()})
			continue
		}
		if tree.Locals[local.name] != nil {
			saved.Redeclared = append(saved.Redeclared, "local."+local.name)
		}
		for _, part := range local.appendDefinitions(nil) {
			body.WriteString(part.formatArgument())
		}
	}
	if body.Len() > 0 {
		saved.Text = string(hclwrite.Format(formatLocalsBlock(body.String())))
	}
	return saved, nil
}

func formatLocalsBlock(body string) []byte { return []byte("locals {\n" + body + "}\n") }

func (l *savedLocal) formatArgument() string { return l.name + " = " + l.expression + "\n" }

// appendDefinitions appends the auxiliary locals that l needs, and then l.
func (l *savedLocal) appendDefinitions(definitions []*savedLocal) []*savedLocal {
	for _, auxiliary := range l.auxiliaries {
		definitions = auxiliary.appendDefinitions(definitions)
	}
	return append(definitions, l)
}

// convertOverrides returns a local for the latest definition of each address, oldest first.
func (w *localsWriter) convertOverrides() []*savedLocal {
	for index, override := range w.view.overrides {
		w.definitions[override.Address()] = append(w.definitions[override.Address()], index)
		if name, isLocal := strings.CutPrefix(override.Name, "local."); isLocal {
			w.isTaken[name] = true
		}
	}
	var locals []*savedLocal
	for index, override := range w.view.overrides {
		address := override.Address()
		if indexes := w.definitions[address]; indexes[len(indexes)-1] != index {
			continue
		}
		name, isLocal := strings.CutPrefix(override.Name, "local.")
		if name != "" && !isLocal {
			name = w.allocateName(name)
			w.names[address] = name
		}
		locals = append(locals, &savedLocal{name: cmp.Or(name, override.Target.Name), address: address, index: index})
	}
	for _, local := range locals {
		local.err = w.convertDefinition(local, local.name, w.definitions[local.address])
	}
	return locals
}

// allocateName returns base, with a numeric suffix if a local has that name.
func (w *localsWriter) allocateName(base string) string {
	name := base
	for suffix := 1; w.isTaken[name] || w.tree.Locals[name] != nil; suffix++ {
		name = fmt.Sprintf("%s_%d", base, suffix)
	}
	w.isTaken[name] = true
	return name
}

// convertDefinition completes local from the last of the overrides at indexes. An auxiliary local is named after baseName.
func (w *localsWriter) convertDefinition(local *savedLocal, baseName string, indexes []int) error {
	override := w.view.overrides[indexes[len(indexes)-1]]
	switch target := override.Target; {
	case override.Expr == nil:
		return errors.New("it is unknown")
	case override.Name == "" && (target.Kind != addr.LocalRef || len(target.Rest) > 0):
		return errors.New("it is not a whole local")
	case !slices.Equal(override.Scope.Module, w.module) || override.Name == "" && !slices.Equal(target.Module, w.module):
		return errors.New("it was set in or for another module")
	case override.isSecret:
		return errSecret
	}
	ownAddress := cmp.Or(override.Name, "local."+override.Target.Name)
	auxiliaryNames := map[string]string{}
	var err error
	local.expression, err = replaceReferences(override.text, func(address string) (_ string, err error) {
		auxiliary := &savedLocal{}
		switch {
		case auxiliaryNames[address] != "":
			return "local." + auxiliaryNames[address], nil
		case address == eval.LastValueName && override.lastValue != nil:
			auxiliary.expression, err = formatLastValue(override.lastValue)
			if override.text == address || !strings.Contains(auxiliary.expression, "\n") {
				return auxiliary.expression, err
			}
		case address == ownAddress && override.Name == "":
			err = w.copyDeclaration(auxiliary, override.Target.Name)
		case address == ownAddress && len(indexes) > 1:
			err = w.convertDefinition(auxiliary, baseName, indexes[:len(indexes)-1])
		case w.names[address] != "":
			return "local." + w.names[address], nil
		default:
			return address, nil
		}
		auxiliary.name = w.allocateName(baseName)
		local.auxiliaries, auxiliaryNames[address] = append(local.auxiliaries, auxiliary), auxiliary.name
		return "local." + auxiliary.name, err
	})
	return err
}

// copyDeclaration gives local the expression with which the module declares the local called name.
func (w *localsWriter) copyDeclaration(local *savedLocal, name string) (err error) {
	declared := w.tree.Locals[name]
	if declared == nil || declared.Expr == nil || strings.HasSuffix(declared.Expr.Range().Filename, ".json") {
		return errors.New("it refers to its declaration, which is not available in native syntax")
	}
	at, snapshot := declared.Expr.Range(), w.view.snapshot
	text := string(at.SliceBytes(snapshot.RedactedModuleSource(at.Filename)))
	if text != string(at.SliceBytes(snapshot.Project.RawSource(at.Filename))) {
		return errSecret
	}
	local.expression, err = unwrapInterpolation(text)
	return err
}

func formatLastValue(last *eval.LastValue) (string, error) {
	switch kept := last.MarkSecrets(); {
	case kept.ContainsMarked():
		return "", errSecret
	case !kept.IsWhollyKnown():
		return "", errors.New("it keeps a value of _ that is not wholly known")
	default:
		return formatLiteral(kept), nil
	}
}

// replaceReferences applies replace to the start of each reference in an expression, which is local.NAME or else the first name.
func replaceReferences(text string, replace func(address string) (string, error)) (string, error) {
	expr, err := Query{Text: text}.parse()
	if err != nil {
		return "", err
	}
	references := syntax.Variables(expr)
	slices.SortFunc(references, func(a, b hcl.Traversal) int {
		return cmp.Compare(a.SourceRange().Start.Byte, b.SourceRange().Start.Byte)
	})
	var out strings.Builder
	offset := 0
	for _, reference := range references {
		address, at := reference.RootName(), reference[0].SourceRange()
		if ref, err := addr.RefOf(reference); err == nil && ref.Kind == addr.LocalRef {
			address, at = "local."+ref.Name, reference[:2].SourceRange()
		}
		if at.Start.Byte < offset {
			continue
		}
		replacement, err := replace(address)
		if err != nil {
			return "", err
		}
		out.WriteString(text[offset:at.Start.Byte] + replacement)
		offset = at.End.Byte
	}
	return unwrapInterpolation(out.String() + text[offset:])
}

// unwrapInterpolation turns "${x}" into x, which terraform fmt does and hclwrite does not. The result is valid as an argument.
func unwrapInterpolation(text string) (string, error) {
	expr, err := Query{Text: text}.parse()
	if err != nil {
		return "", err
	}
	if wrapper, isWrapper := expr.(*hclsyntax.TemplateWrapExpr); isWrapper {
		return unwrapInterpolation(string(wrapper.Wrapped.Range().SliceBytes([]byte(text))))
	}
	// In an argument, a line break outside brackets ends the expression.
	if _, diagnostics := syntax.ParseConfig([]byte("a = "+text+"\n"), ""); diagnostics.HasErrors() {
		return "(\n" + text + "\n)", nil
	}
	return text, nil
}

// rejectFailingLocals adds locals to the module in memory, and sets the err of each that fails only there, such as one that closes a
// cycle, refers to an omitted name, or uses each, an output or an address inside a child module.
func (w *localsWriter) rejectFailingLocals(locals []*savedLocal, at EvalContext) error {
	for hasRejected := true; hasRejected; {
		trial, err := w.applyLocals(locals)
		if err != nil {
			return err
		}
		hasRejected = false
		for _, local := range locals {
			if local.err != nil {
				continue
			}
			result, err := trial.Evaluate(Query{EvalContext: EvalContext{addr.Instance{Module: w.module}, at.Mode}, Text: "local." + local.name})
			if err != nil {
				return err
			}
			if result.Failed() && w.view.evaluator.TryOverride(w.view.findConfigIndex(local.index), at.Mode) == nil {
				local.err, hasRejected = fmt.Errorf("it would fail in the module: %s", result.Err().Summary), true
			}
		}
	}
	return nil
}

// applyLocals returns a View whose module has the locals without an err in its files, instead of their overrides.
func (w *localsWriter) applyLocals(locals []*savedLocal) (*View, error) {
	var added, redeclared strings.Builder
	overrides := slices.Clone(w.view.overrides)
	for _, local := range slices.Backward(locals) {
		if local.err != nil {
			continue
		}
		for _, part := range local.appendDefinitions(nil) {
			if w.tree.Locals[part.name] == nil {
				added.WriteString(part.formatArgument())
			} else {
				redeclared.WriteString(part.formatArgument())
				overrides = slices.Delete(overrides, part.index, part.index+1)
			}
		}
	}
	project := w.view.snapshot.Project
	// Override files are merged in lexical order, and this one must come last.
	snapshot, err := w.view.snapshot.Apply(w.view.lifetime.ctx, []session.Change{
		{Kind: session.Edit, Path: project.ResolveWorkPath(path.Join(w.tree.Dir, "zzz_hclconsole.tf")), Content: formatLocalsBlock(added.String())},
		{Kind: session.Edit, Path: project.ResolveWorkPath(path.Join(w.tree.Dir, "zzz_hclconsole_override.tf")), Content: formatLocalsBlock(redeclared.String())},
	})
	if err != nil {
		return nil, err
	}
	return w.view.derive(func(inputs *viewInputs) { inputs.snapshot, inputs.overrides = snapshot, overrides }), nil
}
