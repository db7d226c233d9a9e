package redact

import (
	"bytes"
	"slices"

	"github.com/hashicorp/hcl/v2"
)

// Format is the language of a file, which decides what its blocks mean.
type Format uint8

// The formats. Each has a native and a JSON syntax; a file whose name ends in .json has the latter.
const (
	// Module is a configuration file.
	Module Format = iota
	// Test is a test file or a file of mocks.
	Test
	// Terragrunt is a unit's file, or one that it includes or reads.
	Terragrunt
	// Settings is .hclconsole.hcl.
	Settings
)

// File is source text, and what other files and schemas declare about it. Each function may be nil.
type File struct {
	Name   string
	Text   []byte
	Format Format
	// IsSecretVariable and IsSecretOutput report whether the named declaration is sensitive or ephemeral.
	IsSecretVariable, IsSecretOutput func(name string) bool
	// IsSecretModuleArgument reports whether a module call passes the named argument to a sensitive or ephemeral variable.
	IsSecretModuleArgument func(call, name string) bool
	// IsSecretArgument reports whether a schema declares an argument sensitive or write-only. header holds the type and
	// labels of a top-level block, and path the names of the nested blocks, the argument and its object keys.
	IsSecretArgument func(header, path []string) bool
	// SecretRanges holds further ranges in which every literal is a secret.
	SecretRanges []hcl.Range
}

// Text is a file that may be printed. The nil Text is one that may not.
type Text struct {
	redacted []byte
	// isSecret is true at each byte offset inside an expression that holds a secret.
	isSecret   []bool
	references []Reference
}

// Reference is a traversal whose value goes into a secret or a credential.
type Reference struct {
	Traversal hcl.Traversal
	// Offset is the byte offset of the traversal in its file, or that of the enclosing string in JSON syntax.
	Offset int
}

// SecretReferences returns the references in those expressions in which a string literal would be redacted.
func (t *Text) SecretReferences() []Reference {
	if t == nil {
		return nil
	}
	return t.references
}

// span is a half-open range of byte offsets.
type span struct{ start, end int }

// Source redacts a file, which need not parse.
func Source(file File) *Text {
	tokens := findValueTokens(file.Name, file.Text)
	p := newPolicy(file, tokens)
	text := &Text{redacted: bytes.Clone(file.Text), isSecret: make([]bool, len(file.Text))}
	isSupplied := make([]bool, len(file.Text))
	for _, at := range file.SecretRanges {
		if at.Filename == file.Name && at.CanSliceBytes(file.Text) {
			setAll(isSupplied, span{at.Start.Byte, at.End.Byte})
		}
	}
	isRecorded := map[span]bool{}
	for _, t := range tokens {
		level := p.classify(t.path)
		if level < secret && slices.Contains(isSupplied[t.start:t.end], true) {
			level = secret
		}
		if level == address {
			for _, credential := range findURLCredentials(string(file.Text[t.start:t.end])) {
				text.overwrite(span{t.start + credential.start, t.start + credential.end})
			}
		}
		if level >= credential && t.traversal != nil {
			text.references = append(text.references, Reference{t.traversal, t.start})
		}
		if level < t.kind.redactedFrom() {
			continue
		}
		if t.kind != locatorToken {
			text.overwrite(t.span)
		}
		if !isRecorded[t.expression] {
			isRecorded[t.expression] = true
			setAll(text.isSecret, t.expression)
		}
	}
	return text
}

func setAll(flags []bool, at span) {
	for n := at.start; n < at.end; n++ {
		flags[n] = true
	}
}

func (t *Text) overwrite(at span) {
	for n := at.start; n < at.end; n++ {
		if t.redacted[n] != '\n' && t.redacted[n] != '\r' {
			t.redacted[n] = '*'
		}
	}
}

// Bytes returns the text with '*' in place of each byte of a secret, so that every range stays valid.
func (t *Text) Bytes() []byte {
	if t == nil {
		return nil
	}
	return t.redacted
}

// OverlapsSecret reports whether a range overlaps an expression that holds a secret literal, or reads a secret from a file.
// The values of its subexpressions are secrets too, although they carry no mark.
func (t *Text) OverlapsSecret(at hcl.Range) bool {
	return t != nil && at.CanSliceBytes(t.redacted) && slices.Contains(t.isSecret[at.Start.Byte:at.End.Byte], true)
}
