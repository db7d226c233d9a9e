package value

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"io"
	"regexp"
	"strings"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/limit"
)

// AdoptGzipBytes replaces each string in configured by the string in stored that differs from it only in how
// its Base64-encoded gzip data was compressed. hasNewContent reports whether configured holds gzip data with
// a content that stored lacks, so that the two differ whatever the compressor.
func AdoptGzipBytes(configured, stored cty.Value) (adopted cty.Value, hasNewContent bool) {
	storedContents, storedTexts := gzipContents{}, map[string]string{}
	for _, part := range cty.DeepValues(stored) {
		if text, ok := stringOf(part); ok {
			storedTexts[storedContents.normalize(text, 0)] = text
		}
	}
	contents := gzipContents{}
	adopted, _ = cty.Transform(configured, func(_ cty.Path, part cty.Value) (cty.Value, error) {
		if text, ok := stringOf(part); ok {
			if storedText, found := storedTexts[contents.normalize(text, 0)]; found {
				return cty.StringVal(storedText).WithSameMarks(part), nil
			}
		}
		return part, nil
	})
	for digest := range contents {
		hasNewContent = hasNewContent || !storedContents[digest]
	}
	return adopted, hasNewContent
}

func stringOf(v cty.Value) (string, bool) {
	if v, _ = v.Unmark(); v.IsKnown() && !v.IsNull() && v.Type() == cty.String {
		return v.AsString(), true
	}
	return "", false
}

// gzipPrefix is the Base64 encoding of the first three bytes of gzip data.
const gzipPrefix = "H4sI"

// maxGzipDepth bounds the decoding of gzip data inside gzip data.
const maxGzipDepth = 3

var encodedGzip = regexp.MustCompile(gzipPrefix + `[A-Za-z0-9+/]+=*`)

// gzipContents is a set of SHA-256 digests of decompressed data.
type gzipContents map[[sha256.Size]byte]bool

// normalize replaces all encoded gzip data in text by the digest of its content, and adds the digests to the set.
func (c gzipContents) normalize(text string, depth int) string {
	if depth == maxGzipDepth {
		return text
	}
	if !strings.HasPrefix(text, gzipPrefix) {
		// User data is often encoded as a whole, with compressed files inside.
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && strings.Contains(string(decoded), gzipPrefix) {
			return "\x00" + c.normalize(string(decoded), depth+1)
		}
	}
	return encodedGzip.ReplaceAllStringFunc(text, func(encoded string) string {
		reader, err := gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(encoded)))
		if err != nil {
			return encoded
		}
		content, err := io.ReadAll(io.LimitReader(reader, limit.StringBytes+1))
		if err != nil || len(content) > limit.StringBytes {
			return encoded
		}
		digest := sha256.Sum256([]byte(c.normalize(string(content), depth+1)))
		c[digest] = true
		return gzipPrefix + string(digest[:])
	})
}
