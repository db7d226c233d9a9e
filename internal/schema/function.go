package schema

import (
	"errors"
	"fmt"

	"github.com/tidwall/gjson"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/jsondoc"
)

// Functions is the whole list of one release's functions. It may be empty.
type Functions struct {
	ByName map[string]*Function
	Origin Origin
}

// Function is the signature of a provider's function.
type Function struct {
	Parameters []Parameter `json:"parameters,omitempty"`
	// Variadic, unless it is nil, takes the arguments after Parameters.
	Variadic *Parameter `json:"variadic_parameter,omitempty"`
	Return   cty.Type   `json:"return_type"`
}

// Parameter is one parameter of a Function.
type Parameter struct {
	Name      string   `json:"name"`
	Type      cty.Type `json:"type"`
	AllowNull bool     `json:"is_nullable,omitzero"`
}

// decodeFunctions reads the notation of terraform providers schema -json.
func decodeFunctions(node gjson.Result) (map[string]*Function, error) {
	if !node.IsObject() {
		return nil, errors.New("the list of functions is not an object")
	}
	functions, err := decodeMembers(node, decodeFunction)
	if err != nil {
		return nil, fmt.Errorf("the list of functions is malformed: %w", err)
	}
	return functions, nil
}

func decodeFunction(node gjson.Result) (*Function, error) {
	returned, typed := jsondoc.ParseType(node.Get("return_type"))
	if !typed {
		return nil, errors.New("the return type is missing or malformed")
	}
	function := &Function{Return: returned}
	for _, member := range node.Get("parameters").Array() {
		parameter, err := decodeParameter(member)
		if err != nil {
			return nil, err
		}
		function.Parameters = append(function.Parameters, *parameter)
	}
	var err error
	if variadic := node.Get("variadic_parameter"); variadic.Type != gjson.Null {
		function.Variadic, err = decodeParameter(variadic)
	}
	return function, err
}

func decodeParameter(node gjson.Result) (*Parameter, error) {
	ty, typed := jsondoc.ParseType(node.Get("type"))
	if !typed {
		return nil, errors.New("the type of a parameter is missing or malformed")
	}
	return &Parameter{Name: node.Get("name").Str, Type: ty, AllowNull: node.Get("is_nullable").Bool()}, nil
}
