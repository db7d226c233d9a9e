package revision

import (
	"bytes"
	"errors"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/hclconsole/hclconsole/internal/vfs"
)

// checkout converts blobs to the bytes that a checkout would write. The number of processes is independent of the number of files.
type checkout struct {
	repo repository
	// dir is the absolute directory that the names of entries are relative to.
	dir string
	// files is the working tree.
	files         vfs.FS
	raw, filtered batchReader
	// getNormalizedNames returns the entries whose line endings Git converts to LF when it stores them.
	getNormalizedNames func() (map[string]bool, error)
	getGitDir          func() (string, error)
}

func newCheckout(repo repository, dir string, files vfs.FS, entries []entry) *checkout {
	return &checkout{
		repo: repo, dir: dir, files: files,
		raw:                batchReader{repo: repo, args: []string{"cat-file", "--batch"}},
		filtered:           batchReader{repo: repo, args: []string{"cat-file", "--batch", "--filters"}},
		getNormalizedNames: sync.OnceValues(func() (map[string]bool, error) { return repo.findNormalizedNames(entries) }),
		getGitDir:          sync.OnceValues(func() (string, error) { return repo.readLine("rev-parse", "--git-common-dir") }),
	}
}

func (c *checkout) getPath(e entry) string { return filepath.Join(c.dir, filepath.FromSlash(e.name)) }

func (c *checkout) close() {
	c.raw.close()
	c.filtered.close()
}

var errMissingLFSObject = errors.New("its Git LFS object is not downloaded")

var lfsPointer = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\Aversion https://git-lfs\.github\.com/spec/v1\noid sha256:([0-9a-f]{64})\nsize \d+\n\z`)
})

// readFile returns the content of a regular file.
func (c *checkout) readFile(e entry) ([]byte, error) {
	blob, err := c.raw.read(e.objectID)
	if err != nil {
		return nil, err
	}
	// It is nil for a deleted file.
	working, _ := vfs.ReadFile(c.files, c.getPath(e))
	pointer := lfsPointer().FindSubmatch(blob)
	if pointer != nil && lfsPointer().Match(working) {
		// LFS objects are not checked out in this working tree, so both sides are pointers.
		return blob, nil
	}
	if pointer != nil {
		return c.readLFSObject(string(pointer[1]))
	}
	// The path only selects attributes, and a request is one line.
	content, err := c.filtered.read(e.objectID + " " + strings.ReplaceAll(e.name, "\n", "?"))
	if err != nil {
		return nil, err
	}
	return c.matchLineEndings(e.name, blob, content, working)
}

// readLFSObject reads from the local store, without running the LFS filter.
func (c *checkout) readLFSObject(objectID string) ([]byte, error) {
	gitDir, err := c.getGitDir()
	if err != nil {
		return nil, err
	}
	content, err := vfs.ReadFile(c.files, filepath.Join(c.repo.toAbsolute(gitDir), "lfs", "objects", objectID[:2], objectID[2:4], objectID))
	if vfs.IsAbsent(err) {
		return nil, errMissingLFSObject
	}
	return content, err
}

// matchLineEndings gives content the line endings of the working file, if Git stores either kind as blob.
// A file that an editor created keeps its line endings until the next checkout, and Git reports no modification for them.
func (c *checkout) matchLineEndings(name string, blob, content, working []byte) ([]byte, error) {
	lf, crlf := []byte("\n"), []byte("\r\n")
	isText := !bytes.ContainsAny(blob, "\x00\r") && bytes.Equal(blob, bytes.ReplaceAll(content, crlf, lf))
	if !isText || !bytes.Contains(working, lf) || startsWithCRLFLine(working) == startsWithCRLFLine(content) {
		return content, nil
	}
	if !startsWithCRLFLine(working) {
		return blob, nil
	}
	isNormalized, err := c.getNormalizedNames()
	if isNormalized[name] {
		content = bytes.ReplaceAll(blob, lf, crlf)
	}
	return content, err
}

func startsWithCRLFLine(content []byte) bool {
	firstLine, _, _ := bytes.Cut(content, []byte("\n"))
	return bytes.HasSuffix(firstLine, []byte("\r"))
}

// findNormalizedNames applies core.autocrlf and the attributes text and eol to the names of entries.
func (r repository) findNormalizedNames(entries []entry) (map[string]bool, error) {
	autoCRLF, err := r.readLine("config", "--type=bool-or-str", "--default=false", "--get", "core.autocrlf")
	if err != nil {
		return nil, err
	}
	var input strings.Builder
	for _, e := range entries {
		input.WriteString(e.name + "\x00")
	}
	output, err := r.run(input.String(), "check-attr", "-z", "--stdin", "text", "eol")
	if err != nil {
		return nil, err
	}
	isNormalized := map[string]bool{}
	// A record is PATH, "text", VALUE, PATH, "eol", VALUE.
	for record := range slices.Chunk(splitFields(output), 6) {
		name, text, eol := record[0], record[2], record[5]
		isNormalized[name] = text != "unset" && (text != "unspecified" || eol != "unspecified" || autoCRLF != "false")
	}
	return isNormalized, nil
}
