package eval

import (
	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/plan"
)

// Action is what a plan does with an instance.
type Action string

// The actions. An ephemeral resource has none.
const (
	Create      Action = "create"
	Update      Action = "update"
	Replace     Action = "replace"
	NoOp        Action = "no-op"
	ReadAtPlan  Action = "read-at-plan"
	ReadAtApply Action = "read-at-apply"
)

// Action returns the planned action, or "" for an instance that has not been planned.
func (i *ResourceInstance) Action() Action {
	switch isData := i.resource.decl.Addr.Mode == addr.Data; {
	case isData && i.deferral != nil:
		return ReadAtApply
	case isData && i.isRead:
		return ReadAtPlan
	case isData || i.change == nil:
		return ""
	case i.change.Action.Replaces():
		return Replace
	case i.change.Action == plan.Create:
		return Create
	case i.change.Action == plan.Update:
		return Update
	default:
		return NoOp
	}
}
