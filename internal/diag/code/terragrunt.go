package code

// The codes for Terragrunt units: diagnostics and causes of unknown values.
const (
	InvalidTerragruntConfiguration Code = "invalid-terragrunt-configuration"
	TerragruntCycle                Code = "terragrunt-cycle"
	TerragruntSourceMissing        Code = "terragrunt-source-not-at-hand"
	TerragruntValueNeeded          Code = "terragrunt-value-needed"
	UnusedInput                    Code = "unused-input"

	DependencyNotRead Code = "dependency-not-read"
	FunctionNotRun    Code = "function-not-run"
	SecretWithheld    Code = "secret-withheld"
)

func listTerragruntEntries() []Entry {
	return []Entry{
		{DependencyNotRead, "The outputs of the dependency are not available"},
		{FunctionNotRun, "The function would run a command or call a cloud"},
		{InvalidTerragruntConfiguration, "Invalid Terragrunt configuration"},
		{SecretWithheld, "A sensitive output would lose its mark"},
		{TerragruntCycle, "Cycle of Terragrunt files"},
		{TerragruntSourceMissing, "Source not downloaded"},
		{TerragruntValueNeeded, "Value not available"},
		{UnusedInput, "Input for undeclared variable"},
	}
}
