package main

import (
	"errors"
	"fmt"

	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/service"
)

// The exit statuses.
const (
	exitOK = 0
	// exitFailed means that an entry, the configuration, the check or the plan failed.
	exitFailed = 1
	// exitFatal means that the command could not start, or could not write its output.
	exitFatal = 2
	// exitUndetermined means that --fail-on found nothing, but could not rule it out.
	exitUndetermined = 3
)

const exitStatusHelp = `Exit status:
  0  success
  1  an expression, a file of the module, the check or the plan failed, or --fail-on applies
  2  the command could not start, or could not write its output
  3  --fail-on found nothing, but could not rule it out`

// statusError ends a command with a status other than exitFatal, which is the default for errors.
type statusError struct {
	status int
	// cause is nil if the command has already printed the reason.
	cause error
}

func (e *statusError) Error() string { return fmt.Sprintf("exit status %d", e.status) }

// These are for outcomes that the command has already printed.
var (
	errFailed       = &statusError{status: exitFailed}
	errUndetermined = &statusError{status: exitUndetermined}
)

// convertOutcome returns nil, errFailed or errUndetermined.
func convertOutcome(outcome service.Outcome) error {
	return map[service.Outcome]error{service.Failed: errFailed, service.Undetermined: errUndetermined}[outcome]
}

// wrapFailure gives a non-nil err the status exitFailed.
func wrapFailure(err error) error {
	if err == nil {
		return nil
	}
	return &statusError{exitFailed, err}
}

// classifyError returns the exit status for a command's result, and the error to print, if any.
func classifyError(err error) (status int, cause error) {
	if statusErr, ok := errors.AsType[*statusError](err); ok {
		return statusErr.status, statusErr.cause
	}
	switch {
	case err == nil:
		return exitOK, nil
	case limit.FindError(err) != nil:
		return exitFailed, err
	default:
		return exitFatal, err
	}
}
