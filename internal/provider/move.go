package provider

import (
	"slices"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/diag/code"
	"github.com/hclconsole/hclconsole/internal/schema"
)

// ResourceType is a type of resource or data source, with its provider.
type ResourceType struct {
	Provider addr.Provider
	Mode     addr.ResourceMode
	Name     string
}

// RejectsMove returns the code of the error with which a provider rejects moving an object between two types. The code is "" if the move is
// known to work, and code.MovabilityUndetermined if it depends on the provider's implementation. target may be nil.
func RejectsMove(from, to ResourceType, target *schema.Block) code.Code {
	null := addr.Provider{Namespace: "hashicorp", Type: "null"}
	switch {
	case IsBuiltIn(to.Provider) && from.Provider != null:
		return code.UnsupportedMoveProvider
	case IsBuiltIn(to.Provider) && from != ResourceType{null, addr.Managed, "null_resource"}:
		return code.UnsupportedMoveType
	case IsBuiltIn(to.Provider):
		return ""
	case to.Provider.Namespace == "hashicorp" && slices.Contains([]string{"local", "null", "random", "time", "tls"}, to.Provider.Type):
		return code.UnableToMoveResourceState
	case target != nil && target.Attributes["id"] != nil && target.Attributes["id"].Optional:
		// An optional id identifies SDKv2, which cannot convert the state of another type.
		return code.MoveNotSupported
	default:
		return code.MovabilityUndetermined
	}
}
