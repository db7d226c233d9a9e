package extract

import (
	"fmt"
	"path"
	"path/filepath"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsimple"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/convert"
)

// Seeds supply values for the types that reject synthetic ones. internal/tools/bundle/seeds/seeds.hcl describes their notation.
type Seeds struct {
	Types []seed `hcl:"seed,block"`
}

type seed struct {
	// Pattern matches the names of types, as in path.Match.
	Pattern string               `hcl:"pattern,label"`
	Base    []string             `hcl:"base,optional"`
	Unknown []string             `hcl:"unknown,optional"`
	Samples map[string]cty.Value `hcl:"samples,optional"`
}

// ReadSeeds reads a file of seeds, in which the variable dir is the file's directory.
func ReadSeeds(file string) (Seeds, error) {
	dir, err := filepath.Abs(filepath.Dir(file))
	if err != nil {
		return Seeds{}, err
	}
	var seeds Seeds
	if err := hclsimple.DecodeFile(file, &hcl.EvalContext{Variables: map[string]cty.Value{"dir": cty.StringVal(dir)}}, &seeds); err != nil {
		return Seeds{}, err
	}
	for _, s := range seeds.Types {
		for name, values := range s.Samples {
			if !values.Type().IsTupleType() || values.LengthInt() < 2 {
				return Seeds{}, fmt.Errorf("%s: %s needs a list of at least two samples for %s", file, s.Pattern, name)
			}
		}
	}
	return seeds, nil
}

func (s seed) matches(typeName string) bool {
	matched, _ := path.Match(s.Pattern, typeName)
	return matched
}

// buildBase returns the initial configuration. A seed serves several releases, so a path that this one lacks is not an error.
func (s Seeds) buildBase(typeName string, root *field) config {
	base := config{}
	for _, seed := range s.Types {
		if !seed.matches(typeName) {
			continue
		}
		root.walk(func(f *field) {
			if slices.Contains(seed.Base, f.path()) && f.isProbed() {
				base.set(f, max(1, f.minimum))
			}
			if slices.Contains(seed.Unknown, f.path()) {
				base.set(f, unknown)
			}
		})
	}
	return base
}

// findSamples returns the samples of the last seed that has any of the type of f.
func (s Seeds) findSamples(typeName string, f *field) (samples, bool) {
	fieldPath := f.path()
	for _, seed := range slices.Backward(s.Types) {
		given, found := seed.Samples[fieldPath]
		if !found || !seed.matches(typeName) {
			continue
		}
		if list, err := convert.Convert(given, cty.List(f.ty)); err == nil {
			return samples{values: list.AsValueSlice(), exhaustive: f.ty == cty.Bool}, true
		}
	}
	return samples{}, false
}
