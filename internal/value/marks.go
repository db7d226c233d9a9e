// Package value provides the operations on cty values that every layer uses: paths, marks and reshaping. It does not depend on
// expressions or modules.
package value

// Mark is a cty value mark.
type Mark string

// The marks of the Terraform language, and the only two that values carry.
// Origins are deliberately not marks: a mark changes what some functions return.
const (
	Sensitive Mark = "sensitive"
	Ephemeral Mark = "ephemeral"
)
