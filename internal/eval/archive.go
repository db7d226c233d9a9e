package eval

import (
	"crypto/sha256"
	"encoding/hex"
	"path/filepath"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/lang/interp"
	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/provider/bundled"
)

// Some data sources write a file when Terraform reads them, and expressions that take the path from them read that file.
// hclconsole writes nothing, so the file on disk is absent or left from an earlier plan.

// recordWrittenFile records the file, if any, that reading the data source would write.
func (i *ResourceInstance) recordWrittenFile(args *Body) {
	if archive, ok := bundled.ArchiveOf(i.resource.decl.Addr); ok && args.IsSet(archive.Output) {
		if name, ok := extractBaseName(args.attrs[archive.Output].value); ok {
			writers := i.resource.module.pass.writers
			writers[name] = append(writers[name], i)
		}
	}
}

// HashArchivedFiles returns a digest of the files that the data source archives, or "". Editing one changes its result but no argument.
func (i *ResourceInstance) HashArchivedFiles() string {
	archive, ok := bundled.ArchiveOf(i.resource.decl.Addr)
	if !ok {
		return ""
	}
	// An unreadable file is hashed as an unknown value.
	call := func(name string, args ...cty.Value) cty.Value {
		fn, _ := i.resource.module.pass.functions.Lookup(name)
		if result, err := fn.Call(args); err == nil {
			return result
		}
		return cty.DynamicVal
	}
	digest := sha256.New()
	if i.arguments.IsSet(archive.File) {
		file, _ := i.arguments.attrs[archive.File].value.Unmark()
		digest.Write([]byte(call("filesha256", file).GoString()))
	}
	if i.arguments.IsSet(archive.Dir) {
		dir, _ := i.arguments.attrs[archive.Dir].value.Unmark()
		if names := call("fileset", dir, cty.StringVal("**")); names.IsKnown() {
			for _, name := range names.AsValueSlice() {
				file := cty.StringVal(filepath.Join(dir.AsString(), name.AsString()))
				digest.Write([]byte(name.GoString() + call("filesha256", file).GoString()))
			}
		}
	}
	return hex.EncodeToString(digest.Sum(nil))
}

// resolveWrittenPath makes the result of a file function missing if path comes from a data source that writes the file. A literal
// with the same path does not match, since Terraform might then read the file before it is written.
func (r *resolver) resolveWrittenPath(path cty.Value, origin provenance.Origin) (interp.Resolved, bool) {
	name, ok := extractBaseName(path)
	writers := r.module.pass.writers[name]
	if !ok || len(writers) == 0 {
		return interp.Resolved{}, false
	}
	if origin == nil {
		// Only a recorded evaluation has origins. Varies prevents the memoization of this result.
		r.needsRecord = true
		return interp.Resolved{Tags: interp.Varies}, true
	}
	isSource := map[string]bool{}
	for _, cause := range origin.Explain(provenance.Query{Goal: provenance.ValuesToResources}).Causes() {
		isSource[cause.Address] = isSource[cause.Address] || cause.Instance != nil && cause.Role == provenance.Supplied
	}
	for _, writer := range writers {
		if isSource[writer.Address()] {
			return interp.Resolved{Origin: &provenance.Source{
				Address: writer.Address(), Code: code.WrittenAtPlan, UnknownKind: provenance.Missing, Range: &writer.resource.decl.Header,
				Reason: "Terraform rewrites its file during the plan, and nothing is written here", Identity: writer.formatReadTerm,
				Suggestion: "Mode known reads the file that is on the disk.",
			}}, true
		}
	}
	return interp.Resolved{}, false
}

func extractBaseName(path cty.Value) (string, bool) {
	path, _ = path.Unmark()
	if path.Type() != cty.String || !path.IsKnown() || path.IsNull() {
		return "", false
	}
	return filepath.Base(path.AsString()), true
}
