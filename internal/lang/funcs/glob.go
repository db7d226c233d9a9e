package funcs

import (
	"errors"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"

	"github.com/hclconsole/hclconsole/internal/lang/release"
	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

func fileSetFunction(t *Table) function.Function {
	return newPathFunction(cty.Set(cty.String), func(args []cty.Value) (cty.Value, error) {
		plain := unmarkAll(args)
		names, err := t.expandAndGlob(plain[0].AsString(), plain[1].AsString())
		switch {
		case errors.Is(err, path.ErrBadPattern):
			return cty.NilVal, fmt.Errorf("%s is not a valid pattern", quoteOrRedact(args[1]))
		case limit.FindError(err) != nil:
			return cty.NilVal, err
		case err != nil:
			return cty.NilVal, newReadError(args[0], err)
		case len(names) == 0:
			return cty.SetValEmpty(cty.String), nil
		}
		return cty.SetVal(names), nil
	}, "path", "pattern")
}

// glob returns the regular files that match pattern, relative to dir. The library matches names; the walk is implemented here so
// that it can start in the module's directory and be bounded.
func (t *Table) glob(dir, pattern string) ([]cty.Value, error) {
	parts := strings.Split(filepath.ToSlash(filepath.Join(filepath.Clean(dir), pattern)), "/")
	literal := slices.IndexFunc(parts, hasWildcard)
	if literal < 0 {
		literal = len(parts)
	}
	start := "."
	if literal > 0 {
		start = strings.Join(parts[:literal], "/") + "/"
	}
	request := globRequest{dir: t.resolvePath(dir), start: t.resolvePath(start), pattern: strings.Join(parts[literal:], "/")}
	request.isExtended = t.has(release.ExtendedGlobs)
	t.notifyAccess(request.start)
	return t.options.Cache.globs.get(request, 0, func() ([]cty.Value, error) { return request.run(t.options.Files) })
}

// globRequest is a search for pattern under start, whose results are named relative to dir.
type globRequest struct {
	dir, start, pattern string
	// isExtended selects the syntax of release.ExtendedGlobs.
	isExtended bool
}

func (r globRequest) run(system vfs.FS) ([]cty.Value, error) {
	var parts []string
	if r.pattern != "" {
		parts = strings.Split(r.pattern, "/")
	}
	s := search{system: system, match: matchBasicPattern}
	if r.isExtended {
		s.match = doublestar.Match
	}
	if err := s.walk(r.start, parts); err != nil {
		return nil, err
	}
	names := make([]cty.Value, len(s.files))
	for i, file := range s.files {
		name, err := filepath.Rel(r.dir, file)
		if err != nil {
			return nil, err
		}
		names[i] = cty.StringVal(filepath.ToSlash(name))
	}
	return names, nil
}

func hasWildcard(part string) bool { return strings.ContainsAny(part, `*?[{\`) }

// maxDirectories bounds one search. Links that form loops would make it endless.
const maxDirectories = 20_000

type search struct {
	system      vfs.FS
	match       func(pattern, name string) (bool, error)
	files       []string
	directories int
}

// walk collects the files under path that match the remaining parts of the pattern.
func (s *search) walk(path string, parts []string) error {
	switch {
	case len(parts) == 0:
		return s.collect(path)
	case !hasWildcard(parts[0]):
		return s.walk(filepath.Join(path, parts[0]), parts[1:])
	}
	if info, err := s.system.Stat(path); err != nil || !info.IsDir() {
		return nil
	}
	s.directories++
	if s.directories > maxDirectories {
		return limit.Exceeded("file", "the search goes through more than %d directories", maxDirectories)
	}
	children, _ := s.system.List(path, nil) // Terraform skips what it cannot read
	for _, child := range children {
		if err := s.visit(path, child.Name(), parts); err != nil {
			return err
		}
	}
	return nil
}

func (s *search) visit(dir, name string, parts []string) error {
	path := filepath.Join(dir, name)
	if parts[0] == "**" {
		if _, err := s.system.Stat(path); err == nil && len(parts) == 1 {
			return errors.Join(s.collect(path), s.walk(path, parts))
		}
		if err := s.walk(path, parts); err != nil || len(parts) == 1 {
			return err
		}
		parts = parts[1:]
	}
	matched, err := s.match(parts[0], name)
	if !matched || err != nil {
		return err
	}
	return s.walk(path, parts[1:])
}

func (s *search) collect(path string) error {
	if _, err := s.system.Lstat(path); err != nil {
		return nil
	}
	info, err := s.system.Stat(path)
	if err == nil && info.Mode().IsRegular() {
		s.files = append(s.files, path)
	}
	return err
}
