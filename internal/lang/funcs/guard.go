package funcs

import (
	"errors"
	"slices"
	"strings"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/supervise"
	"github.com/hclconsole/hclconsole/internal/value/ctymem"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

// guard keeps two things out of f's errors: the text of a Go panic, and the
// content of a sensitive or ephemeral argument.
func (t *Table) guard(name string, f function.Function) function.Function {
	return wrapFunction(f, func(args []cty.Value) (result cty.Value, err error) {
		defer func() {
			cause := recover()
			if caught, ok := errors.AsType[function.PanicError](err); ok {
				cause = caught
			}
			if cause != nil {
				result, err = cty.NilVal, errors.New("it has no result for these arguments"+supervise.FormatStack(cause))
			}
		}()
		result, err = t.call(name, f, args)
		if err != nil && limit.FindError(err) == nil && mayQuoteSecret(name, args, err) {
			err = redactError(err)
		}
		return result, err
	})
}

// call returns a memoized result if f has been called with the same large arguments before.
func (t *Table) call(name string, f function.Function, args []cty.Value) (result cty.Value, err error) {
	if strings.HasPrefix(name, "template") {
		// A template may call anything, and its steps are counted and recorded.
		return fastcty.Call(f, args, t.memo)
	}
	result, _ = t.memo.Memoize(ctymem.SpecOf(f), args, func() (cty.Value, bool) {
		result, err = fastcty.Call(f, args, t.memo)
		return result, err == nil
	})
	return result, err
}

// mayQuoteSecret reports whether err may quote a marked argument. The errors of the listed functions come from a parser, which
// quotes its input.
func mayQuoteSecret(name string, args []cty.Value, err error) bool {
	switch name {
	case "templatefile", "templatestring":
		if _, aboutArgument := errors.AsType[function.ArgError](err); aboutArgument && !args[0].IsMarked() {
			return false
		}
	case "format", "formatlist", "regex", "regexall":
		args = args[:1]
	case "cidrhost", "cidrsubnet", "cidrsubnets", "convert", "csvdecode", "formatdate", "jsondecode",
		"parseint", "provider::terraform::decode_tfvars", "replace", "timeadd", "yamldecode":
	default:
		return false
	}
	return slices.ContainsFunc(args, ctymem.ContainsMarked)
}

// redactError keeps only the index of the invalid argument.
func redactError(err error) error {
	redacted := errors.New("the reason could reveal a sensitive or ephemeral value, so it is redacted; wrap the argument in nonsensitive() to see it")
	if argErr, ok := errors.AsType[function.ArgError](err); ok {
		return function.NewArgError(argErr.Index, redacted)
	}
	return redacted
}
