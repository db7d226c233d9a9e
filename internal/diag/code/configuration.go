package code

// The codes for blocks, files and inputs that cannot be loaded.
const (
	AliasRequiredWhenUsingForEach               Code = "alias-required-when-using-for_each"
	ArgumentsNotApplied                         Code = "arguments-not-applied"
	BackendConfigurationChanged                 Code = "backend-configuration-changed"
	BackendMayBeUnparsed                        Code = "backend-may-be-hidden"
	CannotOverrideBlock                         Code = "cannot-override-block"
	CannotOverrideCheck                         Code = "can-t-override-check-blocks"
	CannotOverrideCondition                     Code = "cannot-override-condition"
	CloudAndBackend                             Code = "conflicting-cloud-and-backend-configuration-blocks-are-present"
	ConstVariableCannotBeEphemeral              Code = "const-variable-cannot-be-ephemeral"
	ConstVariableCannotBeSensitive              Code = "const-variable-cannot-be-sensitive"
	DataSourceAddressNotAllowed                 Code = "data-source-address-not-allowed"
	DuplicateBackendConfigurationBlock          Code = "duplicate-backend-configuration-block"
	DuplicateBlock                              Code = "duplicate-block"
	DuplicateConnectionBlock                    Code = "duplicate-connection-block"
	DuplicateEscapingBlock                      Code = "duplicate-escaping-block"
	DuplicateHCPTerraformConfigurations         Code = "duplicate-hcp-terraform-configurations"
	DuplicateImport                             Code = "duplicate-import"
	DuplicateLifecycleBlock                     Code = "duplicate-lifecycle-block"
	DuplicateLocalValueDefinition               Code = "duplicate-local-value-definition"
	DuplicateModuleCall                         Code = "duplicate-module-call"
	DuplicateOutputDefinition                   Code = "duplicate-output-definition"
	DuplicateProviderAddress                    Code = "duplicate-provider-address"
	DuplicateProviderConfiguration              Code = "duplicate-provider-configuration"
	DuplicateRequiredProvidersConfiguration     Code = "duplicate-required-providers-configuration"
	DuplicateVariableDeclaration                Code = "duplicate-variable-declaration"
	ExtraneousDynamicContentBlock               Code = "extraneous-dynamic-content-block"
	ExtraneousLabel                             Code = "extraneous-label"
	FailedToReadBackendSettings                 Code = "failed-to-read-backend-settings"
	FailedToReadDependencyLockFile              Code = "failed-to-read-dependency-lock-file"
	FailedToReadFile                            Code = "failed-to-read-file"
	FailedToReadModuleManifest                  Code = "failed-to-read-module-manifest"
	FailedToQueryProviderPackages               Code = "failed-to-query-available-provider-packages"
	FileIsLocked                                Code = "file-is-locked"
	CommentHidesLines                           Code = "comment-hides-lines"
	InconsistentDependencyLockFile              Code = "inconsistent-dependency-lock-file"
	FailedToReadVariablesFile                   Code = "failed-to-read-variables-file"
	InvalidAddress                              Code = "invalid-address"
	InvalidAttribute                            Code = "invalid-attribute"
	InvalidBlockName                            Code = "invalid-block-name"
	InvalidCheckBlockName                       Code = "invalid-check-block-name"
	InvalidCombinationOfCountAndEnabled         Code = "invalid-combination-of-count-and-enabled"
	InvalidCombinationOfCountAndForEach         Code = "invalid-combination-of-count-and-for_each"
	InvalidCombinationOfEnabledAndForEach       Code = "invalid-combination-of-enabled-and-for_each"
	InvalidConditionExpression                  Code = "invalid-condition-expression"
	InvalidConfigurationAliasesValue            Code = "invalid-configuration_aliases-value"
	InvalidDefaultValueForVariable              Code = "invalid-default-value-for-variable"
	InvalidDynamicIteratorName                  Code = "invalid-dynamic-iterator-name"
	InvalidIgnoreChangesWildcard                Code = "invalid-ignore_changes-wildcard"
	InvalidImportAddress                        Code = "invalid-import-address"
	InvalidImportBlock                          Code = "invalid-import-block"
	InvalidKeyword                              Code = "invalid-keyword"
	InvalidLegacyVariableTypeHint               Code = "invalid-legacy-variable-type-hint"
	InvalidLifecycleArgument                    Code = "invalid-lifecycle-argument"
	InvalidModuleInstanceName                   Code = "invalid-module-instance-name"
	InvalidModuleSourceAddress                  Code = "invalid-module-source-address"
	InvalidMovedAddresses                       Code = "invalid-moved-addresses"
	InvalidOutputName                           Code = "invalid-output-name"
	InvalidProviderConfigurationAlias           Code = "invalid-provider-configuration-alias"
	InvalidProviderConfigurationReference       Code = "invalid-provider-configuration-reference"
	InvalidProviderLocalName                    Code = "invalid-provider-local-name"
	InvalidProviderSourceString                 Code = "invalid-provider-source-string"
	InvalidQuotedTypeConstraints                Code = "invalid-quoted-type-constraints"
	InvalidReferenceFromDestroyProvisioner      Code = "invalid-reference-from-destroy-provisioner"
	InvalidRegistryModuleSourceAddress          Code = "invalid-registry-module-source-address"
	InvalidRequiredProvidersObject              Code = "invalid-required_providers-object"
	InvalidSource                               Code = "invalid-source"
	InvalidTrigger                              Code = "invalid-replace_triggered_by-expression"
	InvalidTriggerReference                     Code = "invalid-reference-in-replace_triggered_by-expression"
	InvalidTypeName                             Code = "invalid-type-name"
	InvalidVariableName                         Code = "invalid-variable-name"
	InvalidVariableValidationCondition          Code = "invalid-variable-validation-condition"
	InvalidVersionConstraint                    Code = "invalid-version-constraint"
	MissingBaseLocalValueDefinitionToOverride   Code = "missing-base-local-value-definition-to-override"
	MissingBaseOutputDefinitionToOverride       Code = "missing-base-output-definition-to-override"
	MissingBaseProviderConfigurationForOverride Code = "missing-base-provider-configuration-for-override"
	MissingBaseVariableDeclarationToOverride    Code = "missing-base-variable-declaration-to-override"
	MissingBlockToOverride                      Code = "missing-block-to-override"
	MissingDynamicContentBlock                  Code = "missing-dynamic-content-block"
	MissingLabel                                Code = "missing-label"
	MissingModuleCallToOverride                 Code = "missing-module-call-to-override"
	MissingResourceToOverride                   Code = "missing-resource-to-override"
	ModuleCannotRepeat                          Code = "module-is-incompatible-with-count-for_each-and-depends_on"
	ModuleInstanceKeysNotAllowed                Code = "module-instance-keys-not-allowed"
	ModuleNotInstalled                          Code = "module-not-installed"
	ModuleUsesExperimentalFeatures              Code = "module-uses-experimental-features"
	MultipleDataResourceBlocks                  Code = "multiple-data-resource-blocks"
	OpenTofuFilesAreIgnored                     Code = "opentofu-files-are-ignored"
	OverrideHasNoEffect                         Code = "override-has-no-effect"
	PostconditionsAreNotAllowed                 Code = "postconditions-are-not-allowed"
	ProvisionerRemoved                          Code = "provisioner-removed"
	ReservedArgumentNameInProviderBlock         Code = "reserved-argument-name-in-provider-block"
	ReservedBlockType                           Code = "reserved-block-type"
	ResourceInstanceKeysNotAllowed              Code = "resource-instance-keys-not-allowed"
	RootModuleOutputDeprecated                  Code = "root-module-output-deprecated"
	TerraformCannotReadThisFile                 Code = "terraform-cannot-read-this-file"
	UnexpectedBlock                             Code = "unexpected-block"
	UnknownBeforePlanning                       Code = "unknown-before-planning"
	UnsupportedTerraformCoreVersion             Code = "unsupported-terraform-core-version"
	UnreadableModuleDirectory                   Code = "unreadable-module-directory"
	UnsuitableValueType                         Code = "unsuitable-value-type"
	UnsupportedBlockType                        Code = "unsupported-block-type"
	UnsupportedOverride                         Code = "unsupported-override"
	ValueForUndeclaredVariable                  Code = "value-for-undeclared-variable"
	VariableDeclarationInTfvarsFile             Code = "variable-declaration-in-tfvars-file"
	ZeroAssertBlocks                            Code = "zero-assert-blocks"
)

func listConfigurationEntries() []Entry {
	return []Entry{
		{AliasRequiredWhenUsingForEach, `Alias required when using "for_each"`},
		{ArgumentsNotApplied, "%s is not applied"},
		{BackendConfigurationChanged, "Backend configuration changed"},
		{BackendMayBeUnparsed, "Backend may be in an unparsed file"},
		{CannotOverrideBlock, "Cannot override '%s' blocks"},
		{CannotOverrideCheck, "Can't override check blocks"},
		{CannotOverrideCondition, "Can't override %s blocks"},
		{CloudAndBackend, "Conflicting 'cloud' and 'backend' configuration blocks are present"},
		{ConstVariableCannotBeEphemeral, "Const variable cannot be ephemeral"},
		{ConstVariableCannotBeSensitive, "Const variable cannot be sensitive"},
		{DataSourceAddressNotAllowed, "Data source address not allowed"},
		{DuplicateBackendConfigurationBlock, "Duplicate 'backend' configuration block"},
		{DuplicateBlock, "Duplicate %s %q configuration"},
		{DuplicateConnectionBlock, "Duplicate connection block"},
		{DuplicateEscapingBlock, "Duplicate escaping block"},
		{DuplicateHCPTerraformConfigurations, "Duplicate HCP Terraform configurations"},
		{DuplicateImport, "Duplicate import configuration for %q"},
		{DuplicateLifecycleBlock, "Duplicate lifecycle block"},
		{DuplicateLocalValueDefinition, "Duplicate local value definition"},
		{DuplicateModuleCall, "Duplicate module call"},
		{DuplicateOutputDefinition, "Duplicate output definition"},
		{DuplicateProviderAddress, "Duplicate provider address"},
		{DuplicateProviderConfiguration, "Duplicate provider configuration"},
		{DuplicateRequiredProvidersConfiguration, "Duplicate required providers configuration"},
		{DuplicateVariableDeclaration, "Duplicate variable declaration"},
		{ExtraneousDynamicContentBlock, "Extraneous dynamic content block"},
		{ExtraneousLabel, "Extraneous label for %s"},
		{FailedToQueryProviderPackages, "Failed to query available provider packages"},
		{FailedToReadBackendSettings, "Failed to read backend settings"},
		{FailedToReadDependencyLockFile, "Failed to read dependency lock file"},
		{FailedToReadFile, "Failed to read file"},
		{FailedToReadModuleManifest, "Failed to read module manifest"},
		{FailedToReadVariablesFile, "Failed to read variables file"},
		{FileIsLocked, "File is locked by git-crypt"},
		{CommentHidesLines, "Comment hides the following lines"},
		{InconsistentDependencyLockFile, "Inconsistent dependency lock file"},
		{InvalidAddress, "Invalid address"},
		{InvalidAttribute, "Invalid %q attribute"},
		{InvalidBlockName, "Invalid %s name"},
		{InvalidCheckBlockName, "Invalid check block name"},
		{InvalidCombinationOfCountAndEnabled, `Invalid combination of "count" and "enabled"`},
		{InvalidCombinationOfCountAndForEach, `Invalid combination of "count" and "for_each"`},
		{InvalidCombinationOfEnabledAndForEach, `Invalid combination of "enabled" and "for_each"`},
		{InvalidConditionExpression, "Invalid %s expression"},
		{InvalidConfigurationAliasesValue, "Invalid configuration_aliases value"},
		{InvalidDefaultValueForVariable, "Invalid default value for variable"},
		{InvalidDynamicIteratorName, "Invalid dynamic iterator name"},
		{InvalidIgnoreChangesWildcard, "Invalid ignore_changes wildcard"},
		{InvalidImportAddress, "Invalid import address"},
		{InvalidImportBlock, "Invalid import block"},
		{InvalidKeyword, "Invalid %q keyword"},
		{InvalidLegacyVariableTypeHint, "Invalid legacy variable type hint"},
		{InvalidLifecycleArgument, "Invalid %s lifecycle argument"},
		{InvalidModuleInstanceName, "Invalid module instance name"},
		{InvalidModuleSourceAddress, "Invalid module source address"},
		{InvalidMovedAddresses, `Invalid "moved" addresses`},
		{InvalidOutputName, "Invalid output name"},
		{InvalidProviderConfigurationAlias, "Invalid provider configuration alias"},
		{InvalidProviderConfigurationReference, "Invalid provider configuration reference"},
		{InvalidProviderLocalName, "Invalid provider local name"},
		{InvalidProviderSourceString, "Invalid provider source string"},
		{InvalidQuotedTypeConstraints, "Invalid quoted type constraints"},
		{InvalidReferenceFromDestroyProvisioner, "Invalid reference from destroy provisioner"},
		{InvalidRegistryModuleSourceAddress, "Invalid registry module source address"},
		{InvalidRequiredProvidersObject, "Invalid required_providers object"},
		{InvalidSource, "Invalid source"},
		{InvalidTrigger, "Invalid replace_triggered_by expression"},
		{InvalidTriggerReference, "Invalid reference in replace_triggered_by expression"},
		{InvalidTypeName, "Invalid %s"},
		{InvalidVariableName, "Invalid variable name"},
		{InvalidVariableValidationCondition, "Invalid variable validation condition"},
		{InvalidVersionConstraint, "Invalid version constraint"},
		{MissingBaseLocalValueDefinitionToOverride, "Missing base local value definition to override"},
		{MissingBaseOutputDefinitionToOverride, "Missing base output definition to override"},
		{MissingBaseProviderConfigurationForOverride, "Missing base provider configuration for override"},
		{MissingBaseVariableDeclarationToOverride, "Missing base variable declaration to override"},
		{MissingBlockToOverride, "Missing %s resource to override"},
		{MissingDynamicContentBlock, "Missing dynamic content block"},
		{MissingLabel, "Missing %s for %s"},
		{MissingModuleCallToOverride, "Missing module call to override"},
		{MissingResourceToOverride, "Missing resource to override"},
		{ModuleCannotRepeat, "Module is incompatible with count, for_each, and depends_on"},
		{ModuleInstanceKeysNotAllowed, "Module instance keys not allowed"},
		{ModuleNotInstalled, "Module not installed"},
		{ModuleUsesExperimentalFeatures, "Module uses experimental features"},
		{MultipleDataResourceBlocks, "Multiple data resource blocks"},
		{OpenTofuFilesAreIgnored, "OpenTofu files are ignored"},
		{OverrideHasNoEffect, "Override has no effect"},
		{PostconditionsAreNotAllowed, "Postconditions are not allowed"},
		{ProvisionerRemoved, "The %q provisioner has been removed"},
		{ReservedArgumentNameInProviderBlock, "Reserved argument name in provider block"},
		{ReservedBlockType, "Reserved block type name in %s block"},
		{ResourceInstanceKeysNotAllowed, "Resource instance keys not allowed"},
		{RootModuleOutputDeprecated, "Root module output deprecated"},
		{TerraformCannotReadThisFile, "Terraform cannot read this file"},
		{UnexpectedBlock, "Unexpected %q block"},
		{UnknownBeforePlanning, "Unknown %s"},
		{UnreadableModuleDirectory, "Unreadable module directory"},
		{UnsupportedTerraformCoreVersion, "Unsupported Terraform Core version"},
		{UnsuitableValueType, "Unsuitable value type"},
		{UnsupportedBlockType, "Unsupported block type"},
		{UnsupportedOverride, "Unsupported override"},
		{ValueForUndeclaredVariable, "Value for undeclared variable"},
		{VariableDeclarationInTfvarsFile, "Variable declaration in .tfvars file"},
		{ZeroAssertBlocks, "Zero assert blocks"},
	}
}
