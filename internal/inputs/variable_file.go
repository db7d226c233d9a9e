package inputs

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"sync"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provenance"
	"github.com/hclconsole/hclconsole/internal/vfs"
	"github.com/hclconsole/hclconsole/loader"
)

// StreamCache retains the content of variable files that are pipes or devices, which cannot be read twice.
// The zero value is ready to use, and it is safe for concurrent use.
type StreamCache struct {
	// readers maps a path to a func() ([]byte, error) that reads it once.
	readers sync.Map
}

func (c *StreamCache) read(path string) ([]byte, error) {
	reader, _ := c.readers.LoadOrStore(path, sync.OnceValues(func() ([]byte, error) { return vfs.ReadStream(path) }))
	return reader.(func() ([]byte, error))()
}

func (r *resolver) applyDefaultFiles() {
	for _, name := range r.project.DefaultVariableFiles {
		// Terraform skips a terraform.tfvars that is a dangling link, but not such a .auto.tfvars.
		if vfs.Exists(r.project.Files(), r.project.ResolveWorkPath(name)) {
			r.applyAutomaticFile(name)
		}
	}
}

func (r *resolver) applyAutoFiles() {
	for _, name := range r.project.AutoVariableFiles {
		r.applyAutomaticFile(name)
	}
}

// applyAutomaticFile applies a file in the working directory that Terraform loads without an argument.
func (r *resolver) applyAutomaticFile(name string) {
	content, err := vfs.ReadFile(r.project.Files(), r.project.ResolveWorkPath(name))
	if lock, isLocked := errors.AsType[*vfs.LockedError](err); isLocked {
		r.applyLockedFile(name, lock)
	} else if err != nil {
		r.applyFile(r.project.RejectVariableFile(name, err), name)
	} else {
		r.applyFile(r.project.ParseVariableFile(name, content), r.project.FileName(name))
	}
}

func (r *resolver) applyFileArgument(argument Argument) error {
	name, content, err := r.readFileArgument(argument.File)
	switch lock, isLocked := errors.AsType[*vfs.LockedError](err); {
	case isLocked:
		r.applyLockedFile(name, lock)
		return nil
	case errors.Is(err, fs.ErrNotExist):
		hint := ""
		if argument.From == "" && vfs.Exists(r.project.Files(), r.project.ResolveWorkPath(argument.File)) {
			hint = ": paths in flags start at the current directory, so write " + filepath.Join(r.project.Dir, argument.File)
		}
		return fmt.Errorf("the variable file %s does not exist%s", argument.File, hint)
	case err != nil:
		return fmt.Errorf("cannot read the variable file %s: %w", argument.File, err)
	}
	origin := argument.File
	if argument.Range != nil {
		origin = r.project.FileName(name)
	}
	r.applyFile(r.project.ParseVariableFile(name, content), origin)
	return nil
}

// readFileArgument reads the file, pipe or device at path, which is relative to the current directory.
// The name of a file is relative to the working directory, and that of a stream is path.
func (r *resolver) readFileArgument(path string) (name string, content []byte, err error) {
	files := r.project.Files()
	info, err := files.Stat(path)
	if err != nil {
		return "", nil, vfs.UnwrapPathError(err)
	}
	if !info.Mode().IsRegular() && !info.IsDir() {
		content, err = r.Streams.read(path)
		return filepath.ToSlash(path), content, err
	}
	directory, base := filepath.Split(path)
	directory, err = files.RealPath(directory + ".")
	if err != nil {
		return "", nil, vfs.UnwrapPathError(err)
	}
	path = filepath.Join(directory, base)
	content, err = vfs.ReadFile(files, path)
	return r.project.RelativizeWorkPath(path), content, err
}

func (r *resolver) applyFile(file *loader.VariableFile, origin string) {
	r.report(file.Diagnostics...)
	for _, a := range file.Assignments {
		if a.Failure != nil {
			r.assign(a.Name, assignment{input: loader.Input{Value: cty.DynamicVal, Origin: origin, Failure: a.Failure}})
		} else {
			r.assign(a.Name, assignment{input: loader.Input{Origin: origin, Range: a.Expr.Range().Ptr(), Expr: a.Expr}, evaluate: a.Evaluate})
		}
	}
}

// applyLockedFile makes every root variable missing, since the file that git-crypt has encrypted may set any of them.
// Sources of higher precedence still override that.
func (r *resolver) applyLockedFile(name string, lock *vfs.LockedError) {
	r.report(r.project.AddLockedVariableFile(name))
	origin := r.project.FileName(name)
	for _, variable := range r.project.Root.Variables {
		source := provenance.NewLockedSource("var."+variable.Name, origin, lock, &variable.Header)
		r.assign(variable.Name, assignment{input: loader.Input{Value: cty.DynamicVal, Origin: origin, From: source}})
	}
}
