// Package download caches the modules that hclconsole get has fetched. It delegates fetching
// to terraform get or tofu get, which support every kind of source, credential and mirror.
//
// # Cache format
//
// Each entry is a directory, named by the first 10 bytes, in hexadecimal, of the SHA-256 of the source, a NUL and the version.
//
//   - package/ holds the downloaded files.
//   - module.json has "subdir", the module's directory within them, and "pinned", which is true if the source cannot move.
//     An entry without "pinned" predates roots/ and is valid for every root module, though it may be stale.
//   - roots/ has an empty file for each root module that requested the entry, named by the same hash of its real path.
package download

import (
	"cmp"
	"context"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hashicorp/hcl/v2/hclwrite"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/redact"
	"github.com/hclconsole/hclconsole/internal/supervise"
	"github.com/hclconsole/hclconsole/internal/tfcli"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// Request is the source and version of a module call, as written.
type Request struct {
	Source, Version string
}

// String returns the source, with credentials redacted, and the version.
func (r Request) String() string { return strings.TrimSpace(redact.URLs(r.Source) + " " + r.Version) }

const tempPrefix = ".partial-"

// Fetch downloads r and atomically replaces any earlier entry, whose root modules it keeps. The program runs
// on a temporary module with that one call, so no other source can fail it and the user's module is not modified.
func (c Cache) Fetch(ctx context.Context, cli tfcli.Program, r Request) error {
	if err := os.MkdirAll(string(c), 0o700); err != nil {
		return err
	}
	c.removeAbandoned()
	ctx, release := supervise.DelayTermination(ctx)
	defer release()
	tempDir, err := os.MkdirTemp(string(c), tempPrefix)
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(tempDir) }()
	subdir, err := runGet(ctx, cli, tempDir, r)
	if err != nil {
		return err
	}
	entry, downloaded := filepath.Join(tempDir, "entry"), filepath.Join(tempDir, installDir)
	isPinned := r.isPinned(downloaded)
	// A local directory is installed as a symbolic link, whose target must not be modified.
	if info, err := os.Lstat(downloaded); err == nil && info.IsDir() {
		_ = os.RemoveAll(filepath.Join(downloaded, ".git")) // It is unused, and may contain the source's password.
	}
	text, err := json.Marshal(metadata{Subdir: subdir, Pinned: &isPinned})
	err = errors.Join(err, os.Mkdir(entry, 0o700), os.Rename(downloaded, filepath.Join(entry, packageName)),
		os.WriteFile(filepath.Join(entry, metadataName), text, 0o600))
	if err != nil {
		return err
	}
	// Both fail if there is no earlier entry.
	_ = os.Rename(filepath.Join(c.getEntryDir(r), rootsName), filepath.Join(entry, rootsName))
	_ = os.Rename(c.getEntryDir(r), filepath.Join(tempDir, "earlier"))
	return os.Rename(entry, c.getEntryDir(r))
}

// installDir is where the program puts the package of the call named m.
const installDir = ".terraform/modules/m"

// runGet runs the program in tempDir, and returns the module's directory within the package.
func runGet(ctx context.Context, cli tfcli.Program, tempDir string, r Request) (string, error) {
	file := hclwrite.NewEmptyFile()
	call := file.Body().AppendNewBlock("module", []string{"m"}).Body()
	call.SetAttributeValue("source", cty.StringVal(r.Source))
	if r.Version != "" {
		call.SetAttributeValue("version", cty.StringVal(r.Version))
	}
	if err := os.WriteFile(filepath.Join(tempDir, "main.tf"), file.Bytes(), 0o600); err != nil {
		return "", err
	}
	cli.Env = append(slices.Clip(cli.Env), "TMPDIR="+tempDir, "TF_DATA_DIR=.terraform", "TF_WORKSPACE=", "GIT_TERMINAL_PROMPT=0")
	// The program starts in the user's module, where a version manager finds its file, and then changes directory.
	output, err := cli.Run(ctx, "-chdir="+tempDir, "get", "-no-color")
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	// The run as a whole usually fails, as the call lacks the module's arguments, and then writes no
	// manifest. But this line is printed once the package is complete, and not before.
	for line := range strings.Lines(string(output)) {
		if rest, found := strings.CutPrefix(filepath.ToSlash(strings.TrimSpace(line)), "- m in "+installDir); found {
			subdir := path.Clean("./" + rest)
			if !filepath.IsLocal(subdir) || !vfs.Exists(vfs.Disk{}, filepath.Join(tempDir, installDir, subdir)) {
				return "", fmt.Errorf("the package has no directory %s", subdir)
			}
			return subdir, nil
		}
	}
	message := cmp.Or(err, fmt.Errorf("%s get downloaded nothing", cli.Name())).Error()
	// The lines of the temporary module would be mistaken for the user's.
	message = regexp.MustCompile(`(?m)\n +(on main\.tf line \d.*|\d: .*)$| \((from )?main\.tf:\d\)`).ReplaceAllString(message, "")
	return "", errors.New(redact.URLs(message))
}

// removeAbandoned deletes the temporary directories of killed runs, which are those older than a day.
func (c Cache) removeAbandoned() {
	entries, _ := vfs.Disk{}.List(string(c), func(name string) bool { return strings.HasPrefix(name, tempPrefix) })
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(filepath.Join(string(c), entry.Name()))
		}
	}
}
