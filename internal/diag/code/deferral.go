package code

// The codes for the reasons for reading a data source only during apply.
const (
	DeferredByArgument  Code = "deferred-by-argument"
	DeferredByCondition Code = "deferred-by-condition"
	DeferredByDependsOn Code = "deferred-by-depends-on"
	DeferredByModule    Code = "deferred-by-module"
	DeferredByReference Code = "deferred-by-reference"
	DeferredInPlan      Code = "deferred-in-plan"
)

func listDeferralEntries() []Entry {
	return []Entry{
		{DeferredByArgument, "An argument is unknown at plan"},
		{DeferredByCondition, "It has a condition and depends on a resource that changes"},
		{DeferredByDependsOn, "Its depends_on leads to a resource that changes"},
		{DeferredByModule, "The depends_on of its module leads to a resource that changes"},
		{DeferredByReference, "It refers directly to a resource that changes"},
		{DeferredInPlan, "The real plan reads it during apply"},
	}
}
