package loader

import (
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	tfaddr "github.com/hashicorp/terraform-registry-address"

	"github.com/hclconsole/hclconsole/internal/diag/code"
)

func isLocalSource(source string) bool {
	return slices.ContainsFunc([]string{"./", "../", `.\`, `..\`}, func(prefix string) bool { return strings.HasPrefix(source, prefix) })
}

func isRegistrySource(source string) bool {
	_, err := tfaddr.ParseModuleSource(source)
	return err == nil && !isLocalSource(source)
}

// isRemoteSource reports whether source is a URL, an absolute path or one of Terraform's shorthands, with a subdirectory that stays inside the package.
func isRemoteSource(source string) bool {
	source, _, _ = strings.Cut(source, "?")
	if getter, rest, found := strings.Cut(source, "::"); found && isIdentifier(getter) {
		source = rest
	}
	if _, subdirectory, found := strings.Cut(strings.Replace(source, "://", ":", 1), "//"); found && strings.HasPrefix(path.Clean(subdirectory), "../") {
		return false
	}
	firstSegment, _, _ := strings.Cut(source, "/")
	prefix, _, hasColon := strings.Cut(firstSegment, ":")
	switch {
	case hasColon:
		// The prefix is a URL's scheme, a drive letter, or the user and host of an scp-like address.
		return prefix != "" && (!strings.Contains(prefix, "@") || strings.HasPrefix(prefix, "git@"))
	case firstSegment == "github.com":
		return strings.Count(source, "/") >= 2
	default:
		return firstSegment == "bitbucket.org" || strings.HasPrefix(source, "git@") || strings.HasPrefix(source, "/") || strings.HasPrefix(source, `\`) ||
			strings.Contains(source, ".amazonaws.com/") || strings.Contains(source, "googleapis.com/")
	}
}

// checkSource returns an error if the call's source or version is invalid. The error never quotes the source, which may hold a password.
func (c *Call) checkSource() *hcl.Diagnostic {
	switch {
	case c.Version != "" && !isRegistrySource(c.Source):
		return newError(c.source.Range(), code.InvalidRegistryModuleSourceAddress, "Only a module from a registry can have a version argument.")
	case c.Version != "":
		return checkConstraint(c.Version, c.version.Range())
	case !isLocalSource(c.Source) && !isRegistrySource(c.Source) && !isRemoteSource(c.Source):
		return newError(c.source.Range(), code.InvalidModuleSourceAddress,
			"This is neither a registry address nor a URL. A local directory starts with ./ or ../.")
	}
	return nil
}

// isSameSource compares a source as written in a module block with the expanded form in the manifest.
func isSameSource(written, recorded string) bool {
	a, b := normalizeSource(written), normalizeSource(recorded)
	if strings.Contains(a, ".amazonaws.com/") && !strings.Contains(written, "://") {
		// The bucket moves from the host name into the path.
		_, key, _ := strings.Cut(a, "/")
		return strings.HasSuffix(b, "/"+key)
	}
	return a == b
}

// normalizeSource returns a form of source that is equal for its shorthand and its expanded address.
func normalizeSource(source string) string {
	source, query, _ := strings.Cut(strings.ReplaceAll(source, `\`, "/"), "?")
	if values, err := url.ParseQuery(query); err == nil {
		query = values.Encode()
	}
	if address, err := tfaddr.ParseModuleSource(source); err == nil && !isLocalSource(source) {
		// Each program fills in its own registry for a source that names none.
		source = strings.TrimPrefix(strings.ToLower(address.ForDisplay()), "registry.opentofu.org/")
	}
	for _, prefixEnd := range []string{"::", "://"} {
		if _, rest, found := strings.Cut(source, prefixEnd); found {
			source = rest
		}
	}
	if plain, err := url.PathUnescape(source); err == nil {
		source = plain
	}
	source = strings.ReplaceAll(path.Clean("/"+strings.ReplaceAll(source, ":", "/"))+"/", ".git/", "/")
	return source[1:] + "?" + query
}
