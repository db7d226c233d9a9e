package local

import (
	"crypto/md5"
	"crypto/sha1"
	"crypto/sha256"
	"crypto/sha512"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"io/fs"
	"unicode/utf8"
)

// readFile reads local_file and local_sensitive_file. A file that cannot be read here is no error: an
// earlier step of a pipeline may put it where Terraform runs.
func readFile(r *readOperation) {
	source := r.deriveFrom("filename")
	if !r.requireKnown(source) {
		return
	}
	if r.Host.ReadFile == nil {
		r.declined = true
		return
	}
	content, err := r.Host.ReadFile(getString(r.config, "filename"))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		r.markMissing("its file does not exist here, and a plan fails unless it exists where Terraform runs")
		return
	case err != nil:
		r.markMissing("its file cannot be read here")
		return
	}
	md5Sum, sha1Sum, sha256Sum, sha512Sum := md5.Sum(content), sha1.Sum(content), sha256.Sum256(content), sha512.Sum512(content)
	source.Reason = "that is what the file holds"
	r.setStrings(source, map[string]string{
		"id":                   hex.EncodeToString(sha1Sum[:]),
		"content":              replaceInvalidUTF8(content),
		"content_base64":       base64.StdEncoding.EncodeToString(content),
		"content_md5":          hex.EncodeToString(md5Sum[:]),
		"content_sha1":         hex.EncodeToString(sha1Sum[:]),
		"content_sha256":       hex.EncodeToString(sha256Sum[:]),
		"content_sha512":       hex.EncodeToString(sha512Sum[:]),
		"content_base64sha256": base64.StdEncoding.EncodeToString(sha256Sum[:]),
		"content_base64sha512": base64.StdEncoding.EncodeToString(sha512Sum[:]),
	})
}

// replaceInvalidUTF8 replaces each byte that is not UTF-8, where strings.ToValidUTF8 would replace each run of them.
func replaceInvalidUTF8(content []byte) string {
	if utf8.Valid(content) {
		return string(content)
	}
	return string([]rune(string(content)))
}
