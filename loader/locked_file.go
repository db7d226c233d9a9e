package loader

import (
	"github.com/hashicorp/hcl/v2"

	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// LockedFile is a configuration file that git-crypt has encrypted.
type LockedFile struct {
	Name string
	Lock *vfs.LockedError
}

func newLockedWarning(name, consequence string) *hcl.Diagnostic {
	return newWarning(startOf(name), code.FileIsLocked, "%s is encrypted, so %s. Terraform fails on it until you run git-crypt unlock.", name, consequence)
}
