package export

import (
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provider/bundled"
	"github.com/hclconsole/hclconsole/internal/service"
	"github.com/hclconsole/hclconsole/render"
)

type documentationJSON struct {
	Functions []functionJSON    `json:"functions"`
	Variables []variableDocJSON `json:"variables,omitempty"`
	Type      *typeDocJSON      `json:"resource_type,omitempty"`
	TypeNames []string          `json:"resource_types,omitempty"`
}

type functionJSON struct {
	Name      string `json:"name"`
	Signature string `json:"signature"`
	Summary   string `json:"summary"`
	Example   string `json:"example"`
	Result    string `json:"example_result"`
}

type variableDocJSON struct {
	Address     string     `json:"address"`
	Description string     `json:"description"`
	Type        string     `json:"type"`
	Required    bool       `json:"required"`
	Default     *valueJSON `json:"default,omitzero"`
}

type typeDocJSON struct {
	Name   string         `json:"name"`
	Fields []fieldDocJSON `json:"fields"`
}

type fieldDocJSON struct {
	Name            string              `json:"name"`
	Type            string              `json:"type"`
	Block           bool                `json:"block"`
	Required        bool                `json:"required"`
	Optional        bool                `json:"optional"`
	Computed        bool                `json:"computed"`
	Sensitive       bool                `json:"sensitive"`
	Default         *valueJSON          `json:"default,omitzero"`
	RequiresReplace bundled.Replacement `json:"requires_replace,omitzero"`
}

// EncodeDocumentation returns the reply to :doc.
func EncodeDocumentation(printer render.Printer, found service.Documentation) string {
	describeDefault := func(v cty.Value) *valueJSON {
		if v == cty.NilVal {
			return nil
		}
		return converter{printer}.describeValue(v)
	}
	document := documentationJSON{Functions: []functionJSON{}, TypeNames: found.TypeNames}
	for _, f := range found.Functions {
		document.Functions = append(document.Functions, functionJSON{f.Name, f.Signature, f.Summary, f.Example.Expr, f.Example.Result})
	}
	for _, v := range found.Variables {
		document.Variables = append(document.Variables,
			variableDocJSON{v.Address, v.Description, render.FormatTypeConstraint(v.Type), v.Default == cty.NilVal, describeDefault(v.Default)})
	}
	if found.Type != nil {
		document.Type = &typeDocJSON{Name: found.Type.Name}
		for _, f := range found.Type.Fields {
			document.Type.Fields = append(document.Type.Fields, fieldDocJSON{
				Name: f.Name, Type: render.FormatTypeConstraint(f.Type), Block: f.IsBlock, Required: f.IsRequired, Optional: f.IsOptional,
				Computed: f.IsComputed, Sensitive: f.IsSensitive, Default: describeDefault(f.Default), RequiresReplace: f.RequiresReplace,
			})
		}
	}
	return EncodeJSON(document)
}
