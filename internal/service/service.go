// Package service is the one interface between the front ends and the engine. Every rule of evaluation that the
// console and the subcommands share is here or below; a front end parses its own input and prints the results.
//
// Service.Load returns a View, which serves the requests about one root module. The package prints nothing.
// A method that takes no context may panic or exceed the memory limit, so call it under supervise.Run.
package service

import (
	"context"

	"github.com/hclconsole/hclconsole/internal/check"
	"github.com/hclconsole/hclconsole/internal/diag"
	"github.com/hclconsole/hclconsole/internal/inputs"
	"github.com/hclconsole/hclconsole/internal/session"
)

type (
	// LoadOptions selects a root module, its inputs, its state and its release.
	LoadOptions = session.Options
	// VariableArgument is one --var or --var-file.
	VariableArgument = inputs.Argument
)

// Service holds what outlives a View: parsed files, schemas and provider processes.
// The zero Service is ready, and safe for concurrent use.
type Service struct {
	session session.Session
}

// RunProviderSupervisor never returns in a process that was started to supervise providers, and otherwise does nothing.
// A program that sets LoadOptions.Providers must call it first in main.
func RunProviderSupervisor() { session.RunProviderSupervisor() }

// Load reads a root module, and stops at the memory limit. An error means that there is nothing to evaluate; errors in
// the module's files are in View.ListFileDiagnostics. Cancelling ctx invalidates the View and those derived from it.
func (s *Service) Load(ctx context.Context, options LoadOptions) (*View, error) {
	snapshot, err := s.session.Load(ctx, options)
	if err != nil {
		return nil, err
	}
	return newView(newLifetime(ctx), viewInputs{snapshot: snapshot}), nil
}

// Close stops the provider processes. No View of s may be used afterwards.
func (s *Service) Close() error { return s.session.Close() }

// DiagnosticError is the error of a request that fails with a diagnostic, such as a query with a syntax error.
type DiagnosticError struct {
	Diagnostic diag.Diagnostic
}

func (e *DiagnosticError) Error() string { return e.Diagnostic.Summary + ": " + e.Diagnostic.Detail }

// DiagnoseFailure converts an error with which supervise.Run ended its work.
func DiagnoseFailure(err error) *DiagnosticError { return &DiagnosticError{check.DiagnoseFailure(err)} }
