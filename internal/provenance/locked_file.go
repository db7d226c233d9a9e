package provenance

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/symbolic"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// NewLockedSource returns the source of the missing value at address, which the locked file fileName would supply.
// Its term holds the file's digest, so the value differs between two revisions if the file does.
func NewLockedSource(address, fileName string, lock *vfs.LockedError, at *hcl.Range) *Source {
	return &Source{
		Address: address, Code: code.InLockedFile, UnknownKind: Missing, Range: at,
		Reason: "the file " + fileName + " is locked by git-crypt", Suggestion: "Run git-crypt unlock.",
		Identity: func() symbolic.Term { return symbolic.Symbol(address + " in " + lock.Digest) },
	}
}
