package provenance

// UnknownKind is the reason why a value is unknown. Kinds combine into sets with |.
type UnknownKind uint8

// The kinds of unknown.
const (
	// Apply is unknown to Terraform too, until apply.
	Apply UnknownKind = 1 << iota
	// Missing is known to Terraform, but not available to hclconsole.
	Missing
	// Injected was made unknown on request, and counts as Apply.
	Injected
	// UnknownInValidate is unknown only in the validate pass.
	UnknownInValidate
)

func (k UnknownKind) String() string {
	switch k {
	case Apply:
		return "apply"
	case Missing:
		return "missing"
	case Injected:
		return "injected"
	case UnknownInValidate:
		return "validate"
	default:
		return "mixed"
	}
}

// Status states whether a value that is unknown to hclconsole would be unknown to Terraform too.
type Status uint8

// The statuses.
const (
	KnownToTerraform Status = iota
	Undetermined
	UnknownToTerraform
)

// Status classifies an unknown by the kinds of its causes.
func (g *Graph) Status() Status {
	switch kinds := g.Kinds(); {
	case kinds&^Missing == 0:
		return KnownToTerraform
	case kinds&Missing != 0:
		return Undetermined
	default:
		return UnknownToTerraform
	}
}
