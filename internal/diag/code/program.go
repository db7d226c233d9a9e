package code

// The codes for hclconsole's own limits and commands.
const (
	AssertionFailed              Code = "assertion-failed"
	CannotEvaluateThisExpression Code = "cannot-evaluate-this-expression"
	CommandFailed                Code = "command-failed"
	InternalError                Code = "internal-error"
	Interrupted                  Code = "interrupted"
	InvalidOverride              Code = "invalid-override"
	InvalidScope                 Code = "invalid-scope"
	InvalidSetting               Code = "invalid-setting"
	LimitExceeded                Code = "limit-exceeded"
)

func listProgramEntries() []Entry {
	return []Entry{
		{AssertionFailed, "Assertion failed"},
		{CannotEvaluateThisExpression, "Cannot evaluate this expression"},
		{CommandFailed, "Command failed"},
		{InternalError, "Internal error"},
		{Interrupted, "Interrupted"},
		{InvalidOverride, "Invalid override"},
		{InvalidScope, "Invalid scope"},
		{InvalidSetting, "Invalid setting"},
		{LimitExceeded, "Limit exceeded"},
	}
}
