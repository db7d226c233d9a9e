package session

import "context"

// A source supplies files, inputs or overrides from outside the root module's configuration. It runs at every load,
// before the module is read, and does nothing if it does not apply.
//
// It reads through the builder's Files, so that its files are part of the snapshot, and modifies the builder's Options.
// Work that needs the module, the state or the schemas goes to addFinalStep.
type source func(context.Context, *builder) error

// listSources returns the sources in the order in which they run.
func listSources() []source {
	return []source{
		applyTerragrunt,
		applyCLIArgs,
		applySettings,
		applyVarFileRenames,
		applyTest,
	}
}

// addFinalStep adds a step that runs when the module, the state and the schemas are in the snapshot.
func (b *builder) addFinalStep(step func(context.Context) error) {
	b.finalSteps = append(b.finalSteps, step)
}
