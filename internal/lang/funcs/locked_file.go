package funcs

import (
	"errors"

	"github.com/hashicorp/hcl/v2"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// FindLockedSource returns the source of a missing value if the named function, called at the given range,
// would read the content of a file that git-crypt has locked. Otherwise it returns nil. path is the first argument.
func (t *Table) FindLockedSource(functionName string, path cty.Value, at hcl.Range) *provenance.Source {
	plain, _ := path.Unmark()
	if bareName(functionName) == "fileexists" || !ReadsFile(functionName) || !isPlain(plain, cty.String) {
		return nil
	}
	name, err := expandHome(plain.AsString())
	if err != nil {
		return nil
	}
	name = t.resolvePath(name)
	lock, _ := t.options.Cache.locks.get(name, len(name), func() (*vfs.LockedError, error) { return vfs.FindLock(t.options.Files, name), nil })
	if lock == nil {
		return nil
	}
	t.notifyAccess(name)
	return provenance.NewLockedSource(bareName(functionName)+"()", quoteOrRedact(path), lock, &at)
}

// rejectLockedFile wraps the named file function for use inside a template. It fails on a locked file if the calling scope
// has not made the result missing, so that the ciphertext is never taken for the content.
func (t *Table) rejectLockedFile(name string, f function.Function) function.Function {
	return wrapFunction(f, func(args []cty.Value) (cty.Value, error) {
		if source := t.FindLockedSource(name, args[0], hcl.Range{}); source != nil {
			return cty.NilVal, errors.New(source.Reason)
		}
		return fastcty.Call(f, args, nil)
	})
}
