package loader

import (
	"maps"
	"slices"
)

// sourceFile is the decoded text of a file.
type sourceFile struct {
	text []byte
	// module is nil for a variable file.
	module *Module
}

func (d *directory) addSource(name string, file *sourceFile) {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.sources[name] = file
}

func (d *directory) findSource(name string) *sourceFile {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.sources[name]
}

// SourceNames returns, in order, the names of the configuration and variable files that have been read so far.
func (p *Project) SourceNames() []string {
	p.workDirectory.mu.Lock()
	defer p.workDirectory.mu.Unlock()
	return slices.Sorted(maps.Keys(p.workDirectory.sources))
}

// RawSource returns the decoded text of a loaded configuration or variable file, secrets included, or nil.
func (p *Project) RawSource(filename string) []byte {
	if file := p.workDirectory.findSource(filename); file != nil {
		return file.text
	}
	return nil
}
