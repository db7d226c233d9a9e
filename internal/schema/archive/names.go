package archive

import (
	"embed"
	"io"
	"io/fs"
	"net/url"
	"strings"

	"github.com/hclconsole/hclconsole/internal/addr"
)

const suffix = ".zip"

// FileName is NAMESPACE_TYPE_VERSION.zip. It escapes its parts, which come from a lock file, to keep them in one directory.
func FileName(provider addr.Provider, version string) string {
	return url.QueryEscape(provider.Namespace+"_"+provider.Type+"_"+version) + suffix
}

// Versions returns the versions of provider that a directory holds.
func Versions(entries []fs.DirEntry, provider addr.Provider) []string {
	prefix := strings.TrimSuffix(FileName(provider, ""), suffix)
	var versions []string
	for _, entry := range entries {
		rest, ofProvider := strings.CutPrefix(entry.Name(), prefix)
		escaped, isArchive := strings.CutSuffix(rest, suffix)
		if version, err := url.QueryUnescape(escaped); ofProvider && isArchive && err == nil {
			versions = append(versions, version)
		}
	}
	return versions
}

// OpenEmbedded reads an embedded archive without copying it, so only the pages of the binary that hold requested lines are
// loaded.
func (f Format) OpenEmbedded(files embed.FS, path string) (*Archive, error) {
	file, err := files.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil {
		return nil, err
	}
	return f.Open(file.(io.ReaderAt), info.Size())
}
