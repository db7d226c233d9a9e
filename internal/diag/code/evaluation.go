package code

// The codes for errors of the validate and plan passes.
const (
	AmbiguousMoveStatements             Code = "ambiguous-move-statements"
	KnownnessUndetermined               Code = "cannot-tell-if-known"
	CheckBlockAssertionFailed           Code = "check-block-assertion-failed"
	CheckBlockAssertionKnownAfterApply  Code = "check-block-assertion-known-after-apply"
	CountOutsideCount                   Code = "reference-to-count-in-non-counted-context"
	Cycle                               Code = "cycle"
	EachOutsideForEach                  Code = "reference-to-each-in-context-without-for_each"
	EphemeralOutputNotAllowed           Code = "ephemeral-output-not-allowed"
	EphemeralValueNotAllowed            Code = "ephemeral-value-not-allowed"
	ErrorMessageRefersToEphemeralValues Code = "error-message-refers-to-ephemeral-values"
	ErrorMessageRefersToSensitiveValues Code = "error-message-refers-to-sensitive-values"
	IncorrectAttributeValueType         Code = "incorrect-attribute-value-type"
	IncorrectValueType                  Code = "incorrect-value-type"
	InstanceCannotBeDestroyed           Code = "instance-cannot-be-destroyed"
	InsufficientBlocks                  Code = "insufficient-blocks"
	InvalidAttributeValue               Code = "invalid-attribute-value"
	InvalidConditionResult              Code = "invalid-condition-result"
	InvalidCountArgument                Code = "invalid-count-argument"
	InvalidDataSource                   Code = "invalid-data-source"
	InvalidDependsOnReference           Code = "invalid-depends_on-reference"
	InvalidDynamicBlockLabel            Code = "invalid-dynamic-block-label"
	InvalidDynamicForEachValue          Code = "invalid-dynamic-for_each-value"
	InvalidEnabledArgument              Code = "invalid-enabled-argument"
	InvalidEphemeralResource            Code = "invalid-ephemeral-resource"
	InvalidErrorMessage                 Code = "invalid-error-message"
	InvalidForEachArgument              Code = "invalid-for_each-argument"
	InvalidForEachSetArgument           Code = "invalid-for_each-set-argument"
	InvalidImportIDArgument             Code = "invalid-import-id-argument"
	InvalidOutputValue                  Code = "invalid-output-value"
	InvalidPlan                         Code = "invalid-plan"
	InvalidReference                    Code = "invalid-reference"
	InvalidResourceType                 Code = "invalid-resource-type"
	InvalidSelfReference                Code = "invalid-self-reference"
	InvalidState                        Code = "invalid-state"
	InvalidUseOfEphemeralValue          Code = "invalid-use-of-ephemeral-value"
	InvalidUseOfTypeFunction            Code = "invalid-use-of-type-function"
	InvalidValueForInputVariable        Code = "invalid-value-for-input-variable"
	InvalidValueForVariable             Code = "invalid-value-for-variable"
	MissingRequiredArgument             Code = "missing-required-argument"
	MissingResourceInstanceKey          Code = "missing-resource-instance-key"
	MovedObjectStillExists              Code = "moved-object-still-exists"
	NoChangeFound                       Code = "no-change-found"
	NoImportTarget                      Code = "configuration-for-import-target-does-not-exist"
	OutputPreconditionFailed            Code = "module-output-value-precondition-failed"
	OutputRefersToSensitiveValues       Code = "output-refers-to-sensitive-values"
	PlanOutOfDate                       Code = "plan-out-of-date"
	DataSourceOutOfDate                 Code = "reading-out-of-date"
	ReferenceToScopedResource           Code = "reference-to-scoped-resource"
	ReferenceToUndeclaredInputVariable  Code = "reference-to-undeclared-input-variable"
	ReferenceToUndeclaredLocalValue     Code = "reference-to-undeclared-local-value"
	ReferenceToUndeclaredModule         Code = "reference-to-undeclared-module"
	ReferenceToUndeclaredOutputValue    Code = "reference-to-undeclared-output-value"
	ReferenceToUndeclaredResource       Code = "reference-to-undeclared-resource"
	RejectedByProvider                  Code = "rejected-by-provider"
	RemovedModuleStillExists            Code = "removed-module-still-exists"
	RemovedResourceStillExists          Code = "removed-resource-still-exists"
	RequiredVariableNotSet              Code = "required-variable-not-set"
	ResourcePostconditionFailed         Code = "resource-postcondition-failed"
	ResourcePreconditionFailed          Code = "resource-precondition-failed"
	SelfReferencingLocalValue           Code = "self-referencing-local-value"
	SelfReferentialBlock                Code = "self-referential-block"
	TooManyBlocks                       Code = "too-many-blocks"
	UnexpectedResourceInstanceKey       Code = "unexpected-resource-instance-key"
	UnknownProviderFunction             Code = "unknown-provider-function"
	UnsupportedArgument                 Code = "unsupported-argument"
	ValueForUnconfigurableAttribute     Code = "value-for-unconfigurable-attribute"
	WarningFromProvider                 Code = "warning-from-provider"
)

func listEvaluationEntries() []Entry {
	return []Entry{
		{AmbiguousMoveStatements, "Ambiguous move statements"},
		{KnownnessUndetermined, "Undetermined whether %s is known at plan"},
		{CheckBlockAssertionFailed, "Check block assertion failed"},
		{CheckBlockAssertionKnownAfterApply, "Check block assertion known after apply"},
		{CountOutsideCount, `Reference to "count" in non-counted context`},
		{Cycle, "Cycle"},
		{EachOutsideForEach, `Reference to "each" in context without for_each`},
		{EphemeralOutputNotAllowed, "Ephemeral output not allowed"},
		{EphemeralValueNotAllowed, "Ephemeral value not allowed"},
		{ErrorMessageRefersToEphemeralValues, "Error message refers to ephemeral values"},
		{ErrorMessageRefersToSensitiveValues, "Error message refers to sensitive values"},
		{IncorrectAttributeValueType, "Incorrect attribute value type"},
		{IncorrectValueType, "Incorrect value type"},
		{InstanceCannotBeDestroyed, "Instance cannot be destroyed"},
		{InsufficientBlocks, "Insufficient %s blocks"},
		{InvalidAttributeValue, "Invalid Attribute Value"},
		{InvalidConditionResult, "Invalid condition result"},
		{InvalidCountArgument, "Invalid count argument"},
		{InvalidDataSource, "Invalid data source"},
		{InvalidDependsOnReference, "Invalid depends_on reference"},
		{InvalidDynamicBlockLabel, "Invalid dynamic block label"},
		{InvalidDynamicForEachValue, "Invalid dynamic for_each value"},
		{InvalidEnabledArgument, "Invalid enabled argument"},
		{InvalidEphemeralResource, "Invalid ephemeral resource"},
		{InvalidErrorMessage, "Invalid error message"},
		{InvalidForEachArgument, "Invalid for_each argument"},
		{InvalidForEachSetArgument, "Invalid for_each set argument"},
		{InvalidImportIDArgument, "Invalid import id argument"},
		{InvalidOutputValue, "Invalid output value"},
		{InvalidPlan, "Invalid plan"},
		{InvalidReference, "Invalid reference"},
		{InvalidResourceType, "Invalid resource type"},
		{InvalidSelfReference, `Invalid "self" reference`},
		{InvalidState, "Invalid state"},
		{InvalidUseOfEphemeralValue, "Invalid use of ephemeral value"},
		{InvalidUseOfTypeFunction, "Invalid use of type function"},
		{InvalidValueForInputVariable, "Invalid value for input variable"},
		{InvalidValueForVariable, "Invalid value for variable"},
		{MissingRequiredArgument, "Missing required argument"},
		{MissingResourceInstanceKey, "Missing resource instance key"},
		{MovedObjectStillExists, "Moved object still exists"},
		{NoChangeFound, "No change found"},
		{NoImportTarget, "Configuration for import target does not exist"},
		{OutputPreconditionFailed, "Module output value precondition failed"},
		{OutputRefersToSensitiveValues, "Output refers to sensitive values"},
		{PlanOutOfDate, "The plan is out of date"},
		{DataSourceOutOfDate, "Data source was read with other arguments"},
		{ReferenceToScopedResource, "Reference to scoped resource"},
		{ReferenceToUndeclaredInputVariable, "Reference to undeclared input variable"},
		{ReferenceToUndeclaredLocalValue, "Reference to undeclared local value"},
		{ReferenceToUndeclaredModule, "Reference to undeclared module"},
		{ReferenceToUndeclaredOutputValue, "Reference to undeclared output value"},
		{ReferenceToUndeclaredResource, "Reference to undeclared resource"},
		{RejectedByProvider, "Rejected by the provider"},
		{RemovedModuleStillExists, "Removed module still exists"},
		{RemovedResourceStillExists, "Removed resource still exists"},
		{RequiredVariableNotSet, "Required variable not set"},
		{ResourcePostconditionFailed, "Resource postcondition failed"},
		{ResourcePreconditionFailed, "Resource precondition failed"},
		{SelfReferencingLocalValue, "Self-referencing local value"},
		{SelfReferentialBlock, "Self-referential block"},
		{TooManyBlocks, "Too many %s blocks"},
		{UnexpectedResourceInstanceKey, "Unexpected resource instance key"},
		{UnknownProviderFunction, "Unknown provider function"},
		{UnsupportedArgument, "Unsupported argument"},
		{ValueForUnconfigurableAttribute, "Value for unconfigurable attribute"},
		{WarningFromProvider, "Warning from the provider"},
	}
}
