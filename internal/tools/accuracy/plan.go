package main

import (
	"context"
	"fmt"

	"github.com/hclconsole/hclconsole/internal/evalmode"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/render"
	"github.com/hclconsole/hclconsole/render/export"
)

// runPlan returns what hclconsole plan --format json --show-sensitive prints for one plan of a case.
func runPlan(ctx context.Context, dir, name string) ([]byte, error) {
	options, mode := service.LoadOptions{Dir: dir, ShowSensitive: true, Environ: []string{}}, evalmode.Plan
	if name != fromScratch {
		options.Vars, mode = []service.VariableArgument{{Assignment: "edit=" + name}}, evalmode.Next
	}
	var s service.Service
	defer func() { _ = s.Close() }()
	view, err := s.Load(ctx, options)
	if err != nil {
		return nil, err
	}
	preview := view.Plan(mode)
	if preview.Failed() {
		return nil, fmt.Errorf("%s: plan %s fails where Terraform's passes: %s", dir, name, preview.Diagnostics[0].Summary)
	}
	return []byte(export.EncodePlan(render.Printer{Reveal: true}, preview)), nil
}
