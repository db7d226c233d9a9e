package loader

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"runtime"
	"slices"
	"strings"
	"unicode"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/supervise"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// configFile is one parsed configuration file. Its body is a native syntax tree, also if the file is JSON.
type configFile struct {
	name       string
	text       []byte
	isOverride bool
	body       *hclsyntax.Body
	diags      hcl.Diagnostics
	// blockErrors holds the syntax error of each block in body that is a placeholder for an unparsed one.
	blockErrors map[*hclsyntax.Block]*hcl.Diagnostic
	unparsed    []unparsedText
	// lock is nil unless git-crypt has encrypted the file.
	lock *vfs.LockedError
}

// unparsedText is a part of a file that could not be read or parsed.
type unparsedText struct {
	// text is nil if the content is unavailable, in which case it may contain any name.
	text []byte
	err  *hcl.Diagnostic
}

// findMention returns the error of the first of parts that may contain the identifier name, or nil.
func findMention(parts []unparsedText, name string) *hcl.Diagnostic {
	isBoundary := func(r rune) bool {
		return r != '_' && r != '-' && !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	}
	for _, part := range parts {
		if part.text == nil {
			return part.err
		}
		if !bytes.Contains(part.text, []byte(name)) {
			continue
		}
		for word := range bytes.FieldsFuncSeq(part.text, isBoundary) {
			if string(word) == name {
				return part.err
			}
		}
	}
	return nil
}

// cutExtension splits off the extension of a configuration file, which is empty for any other.
func cutExtension(name string) (stem, extension string) {
	for _, extension := range []string{".tf", ".tf.json", ".tofu", ".tofu.json"} {
		if stem, found := strings.CutSuffix(name, extension); found {
			return stem, extension
		}
	}
	return name, ""
}

// isConfigFile excludes names that start with a dot, such as the lock files of editors.
func isConfigFile(name string) bool {
	_, extension := cutExtension(name)
	return extension != "" && !strings.HasPrefix(name, ".")
}

// chooseFiles picks the configuration files of the dialect from the names in a directory.
func chooseFiles(names []string, dialect Dialect) (chosen, ignored []string) {
	for _, name := range names {
		switch stem, extension := cutExtension(name); {
		case !isConfigFile(name):
		case dialect == TerraformOnly && strings.HasPrefix(extension, ".tofu"):
			ignored = append(ignored, name)
		case dialect != TerraformOnly && strings.HasPrefix(extension, ".tf") && slices.Contains(names, stem+".tofu"+extension[len(".tf"):]):
		default:
			chosen = append(chosen, name)
		}
	}
	return chosen, ignored
}

// chooseChildDialect returns the dialect whose files count in a child module. With no sign of OpenTofu in the
// root module that is Terraform's, unless the child has nothing but OpenTofu's files.
func (p *Project) chooseChildDialect(names []string) Dialect {
	if terraformFiles, _ := chooseFiles(names, TerraformOnly); p.options.Dialect == Either && p.OpenTofuFeature == "" && len(terraformFiles) > 0 {
		return TerraformOnly
	}
	return p.options.Dialect
}

// readModule parses those of the names in dir that are configuration files of fileDialect.
func (p *Project) readModule(dir string, names []string, fileDialect Dialect) *Module {
	chosen, ignored := chooseFiles(names, fileDialect)
	// More goroutines than cores, so that a large file late in the list does not start last.
	files := supervise.Map(chosen, 4*runtime.GOMAXPROCS(0), func(name string) *configFile { return p.readConfigFile(path.Join(dir, name)) })
	if p.isAbandoned() {
		// The cause may be the memory limit, and decoding the parsed files would take half as much memory again.
		files = nil
	}
	module := assemble(dir, files, p.options.Language)
	if p.options.Dialect == Either {
		// A module that supports both programs has a .tf file beside each .tofu file.
		ignored = slices.DeleteFunc(ignored, func(name string) bool {
			stem, extension := cutExtension(name)
			return slices.Contains(chosen, stem+strings.Replace(extension, ".tofu", ".tf", 1))
		})
	}
	if len(ignored) > 0 {
		module.Diagnostics = append(module.Diagnostics, code.Warning(code.OpenTofuFilesAreIgnored, nil,
			"The chosen release is Terraform's, which does not read "+path.Join(dir, strings.Join(ignored, ", "))+"."))
	}
	for _, file := range files {
		p.workDirectory.addSource(file.name, &sourceFile{text: file.text, module: module})
	}
	return module
}

func newConfigFile(name string) *configFile {
	return &configFile{
		name: name, isOverride: isOverrideFile(path.Base(name)),
		body: &hclsyntax.Body{}, blockErrors: map[*hclsyntax.Block]*hcl.Diagnostic{},
	}
}

// readConfigFile returns nil if the load has been abandoned.
func (p *Project) readConfigFile(name string) *configFile {
	raw, err := p.workDirectory.read(name)
	name = p.FileName(name)
	if err == nil {
		defer acquireParseBudget(len(raw))()
		if p.isAbandoned() {
			return nil
		}
		return p.options.Cache.parse(name, raw)
	}
	file := newConfigFile(name)
	if file.lock, _ = errors.AsType[*vfs.LockedError](err); file.lock != nil {
		file.addUnparsed(nil, newLockedWarning(name, "whatever it declares is missing"))
	} else {
		file.addUnparsed(nil, newReadError(name, code.FailedToReadFile, err))
	}
	return file
}

func parseConfigFile(name string, raw []byte) *configFile {
	file := newConfigFile(name)
	file.text, file.diags = DecodeText(name, raw)
	if isJSON(name) {
		file.parseJSON()
	} else if body, diags := syntax.ParseConfig(file.text, name); diags.HasErrors() {
		file.recoverBlocks(diags[0])
	} else {
		file.body = body
	}
	return file
}

// maxSyntaxErrors is the number of syntax errors that are reported for one file.
const maxSyntaxErrors = 3

// addUnparsed records text and reports err. After maxSyntaxErrors, it records the file's first error instead and reports nothing.
func (f *configFile) addUnparsed(text []byte, err *hcl.Diagnostic) {
	if len(f.unparsed) < maxSyntaxErrors {
		f.diags = append(f.diags, err)
	} else {
		err = f.unparsed[0].err
	}
	f.unparsed = append(f.unparsed, unparsedText{text, err})
}

// selectError returns first, the error of the whole file and the one that Terraform reports, if it lies in piece. Otherwise it returns piece.Err.
func selectError(piece syntax.Piece, first *hcl.Diagnostic) *hcl.Diagnostic {
	if offset := first.Subject.Start.Byte - piece.Range.Start.Byte; 0 <= offset && offset < len(piece.Text) {
		return first
	}
	return piece.Err
}

// recoverBlocks keeps the blocks that parse in isolation. Each other block with a valid header becomes an empty placeholder.
func (f *configFile) recoverBlocks(first *hcl.Diagnostic) {
	for _, piece := range syntax.SalvageBlocks(f.text, f.name, fileGrammar.listBlockNames()) {
		if piece.Err == nil {
			f.body.Blocks = append(f.body.Blocks, piece.Body.Blocks...)
			continue
		}
		err := selectError(piece, first)
		s := fileGrammar.findBlock(strings.Join(piece.Words[:min(1, len(piece.Words))], ""))
		switch {
		case s == &localsGrammar && len(piece.Words) == 1:
			f.recoverLocals(piece, err)
		case s != nil && len(s.labels) > 0 && len(piece.Words) > len(s.labels):
			f.addUnparsed(piece.Text, err)
			f.addPlaceholder(s.name, piece.Words[1:1+len(s.labels)], piece)
		default:
			f.addUnparsed(piece.Text, err)
		}
	}
	if len(f.unparsed) == 0 {
		// The error lies between the blocks, or is about all of them together.
		f.addUnparsed([]byte{}, first)
	}
}

func (f *configFile) recoverLocals(block syntax.Piece, first *hcl.Diagnostic) {
	before := len(f.unparsed)
	for _, piece := range block.Arguments() {
		if piece.Err == nil {
			f.body.Blocks = append(f.body.Blocks, &hclsyntax.Block{Type: "locals", Body: &hclsyntax.Body{Attributes: piece.Body.Attributes}})
			continue
		}
		f.addUnparsed(piece.Text, cmp.Or(first, piece.Err))
		first = nil
		if len(piece.Words) > 0 {
			name := piece.Words[0]
			attr := &hclsyntax.Attribute{Name: name, Expr: newPlaceholder(piece.Range), NameRange: piece.Header, SrcRange: piece.Range}
			f.addPlaceholder("locals", nil, piece).Attributes = hclsyntax.Attributes{name: attr}
		}
	}
	if len(f.unparsed) == before {
		f.addUnparsed([]byte{}, first)
	}
}

// addPlaceholder adds an empty block for piece, which must be the last unparsed text, and returns its body.
func (f *configFile) addPlaceholder(blockType string, labels []string, piece syntax.Piece) *hclsyntax.Body {
	block := &hclsyntax.Block{
		Type: blockType, Labels: labels, Body: &hclsyntax.Body{},
		TypeRange: piece.Header, LabelRanges: slices.Repeat([]hcl.Range{piece.Header}, len(labels)),
		OpenBraceRange: piece.Header, CloseBraceRange: piece.Range,
	}
	f.body.Blocks, f.blockErrors[block] = append(f.body.Blocks, block), f.unparsed[len(f.unparsed)-1].err
	return block.Body
}

// MayDeclareInUnparsedText reports whether name may occur in a part of the module's files that could not be read or parsed.
func (m *Module) MayDeclareInUnparsedText(name string) bool {
	return findMention(m.unparsed, name) != nil
}
