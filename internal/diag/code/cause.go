package code

// The codes for the causes of unknown values.
const (
	Computed            Code = "computed"
	UnknownInValidate   Code = "hidden-by-validate"
	ImpureFunction      Code = "impure-function"
	InLockedFile        Code = "in-locked-file"
	InputMissing        Code = "input-not-at-hand"
	OverriddenAsUnknown Code = "made-unknown"
	NoPlanTime          Code = "no-plan-time"
	NotImported         Code = "not-imported"
	NotInSchema         Code = "not-in-schema"
	NotInState          Code = "not-in-state"
	NotRead             Code = "not-read"
	OpaqueInBase        Code = "opaque-in-base"
	OutputsNotInstalled Code = "outputs-not-installed"
	ProviderDecides     Code = "provider-decides"
	UnknownInPlan       Code = "unknown-in-plan"
	VariableNotSet      Code = "variable-not-set"
	WrittenAtPlan       Code = "written-at-plan"
)

func listCauseEntries() []Entry {
	return []Entry{
		{Computed, "The provider sets it during apply"},
		{UnknownInValidate, "It is unknown in the validate pass"},
		{ImpureFunction, "The function runs only during apply"},
		{InLockedFile, "It comes from a file that git-crypt has locked"},
		{InputMissing, "It depends on a missing input"},
		{OverriddenAsUnknown, "It was made unknown on request"},
		{NoPlanTime, "No plan timestamp is available"},
		{NotImported, "It is imported, and no provider is running"},
		{NotInSchema, "The available schema does not describe it"},
		{NotInState, "It is not in the state"},
		{NotRead, "Terraform would read it at plan, and no current result is available"},
		{OpaqueInBase, "Only applying the base revision, or a test's run, would give it"},
		{OutputsNotInstalled, "The module is not installed"},
		{ProviderDecides, "The provider computes it at plan, and no provider is running"},
		{UnknownInPlan, "The real plan has it unknown"},
		{VariableNotSet, "The variable has no value"},
		{WrittenAtPlan, "A data source writes the file during the plan"},
	}
}
