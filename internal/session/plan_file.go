package session

import (
	"fmt"
	"maps"
	"slices"

	"github.com/hclconsole/hclconsole/internal/plan"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

// usePlanIfMatching sets Snapshot.Plan, unless the plan is that of another root module.
func (b *builder) usePlanIfMatching() {
	s, root := b.snapshot, b.snapshot.Project.Root
	if s.planInput.plan == nil || s.planInput.plan.MayBelongTo(slices.Collect(maps.Keys(root.Resources)), slices.Collect(maps.Keys(root.Calls))) {
		s.Plan = s.planInput.plan
		if s.Plan != nil && s.Plan.Errored {
			s.Undetermined = append(s.Undetermined, plan.Undetermined{
				Subject: b.PlanFile, Reason: "Terraform failed before it completed that plan", Resolution: "fix Terraform's error and plan again",
			})
		}
		return
	}
	s.notices = append(s.notices, b.PlanFile+" is the plan of another module, with none of these resources or module calls, so expressions do not use it")
	s.Undetermined = append(s.Undetermined, plan.Undetermined{
		Subject: b.PlanFile, Reason: "it is the plan of another root module", Resolution: "run hclconsole in the directory that it was made in",
	})
}

// comparePlanVariables returns a notice if a variable has another value than in the plan.
func (s *Snapshot) comparePlanVariables() []string {
	var names []string
	for _, name := range slices.Sorted(maps.Keys(s.Project.Inputs)) {
		planned, ok := s.Plan.Variable(name)
		decl := s.Project.Root.Variables[name]
		if !ok || decl == nil {
			continue
		}
		plannedValue, plannedErr := fastcty.Convert(fastcty.ApplyDefaults(decl.Defaults, planned), decl.Type)
		currentValue, currentErr := fastcty.Convert(fastcty.ApplyDefaults(decl.Defaults, s.Project.Inputs[name].Value), decl.Type)
		if plannedErr == nil && currentErr == nil && !currentValue.RawEquals(plannedValue) {
			names = append(names, "var."+name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("the plan was made with another value of %s than is given here, and is used only where that makes no difference",
		abbreviateList(names))}
}
