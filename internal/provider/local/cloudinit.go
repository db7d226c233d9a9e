package local

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"io"
	"mime/multipart"
	"net/textproto"

	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/provenance/assumption"
	"github.com/hclconsole/hclconsole/internal/provider"
	"github.com/hclconsole/hclconsole/internal/value"
)

const (
	defaultBoundary    = "MIMEBOUNDARY"
	defaultContentType = "text/plain"
)

func readCloudinitConfig(r *readOperation) {
	r.setDefault("gzip", cty.True)
	r.setDefault("base64_encode", cty.True)
	r.setDefault("boundary", cty.StringVal(defaultBoundary))
	r.set("part", withContentTypes(getAttribute(r.config, "part")), provider.AttributeSource{Kind: provider.Configured})
	source := r.deriveFrom("part", "gzip", "base64_encode", "boundary")
	if !r.requireKnown(source) {
		return
	}
	compresses, encodes := getString(r.config, "gzip") != "false", getString(r.config, "base64_encode") != "false"
	if compresses && !encodes {
		r.reject(value.Path{value.Name("base64_encode")}, "Invalid Attribute Configuration",
			"Compressed data is not text, so base64_encode can be false only if gzip is false too. gzip is true by default.")
		return
	}
	for i, part := range getElements(r.config, "part") {
		if getAttribute(part, "content_type").RawEquals(cty.StringVal("")) {
			r.reject(value.Path{value.Name("part"), value.Index(i), value.Name("content_type")}, "Invalid Attribute Value Length",
				"content_type must not be empty. Leave it out for "+defaultContentType+".")
			return
		}
	}
	message, err := buildMultipartMessage(cmp.Or(getString(r.config, "boundary"), defaultBoundary), getElements(r.config, "part"))
	if err != nil {
		r.reject(value.Path{value.Name("boundary")}, "Unable to render cloudinit config to MIME multi-part file",
			"A boundary has at most 70 characters: letters, digits, inner spaces and any of '()+_,-./:=?.")
		return
	}
	if compresses {
		message = compress(message)
	}
	rendered := string(message)
	if encodes {
		rendered = base64.StdEncoding.EncodeToString(message)
	}
	source.Assumptions = r.assumptionsFor("2.4.0")
	if compresses {
		source.Assumptions |= assumption.CompressedBytes
	}
	r.setStrings(source, map[string]string{"rendered": rendered, "id": checksum(rendered)})
}

func withContentTypes(parts cty.Value) cty.Value {
	if !parts.IsKnown() || parts.IsNull() {
		return parts
	}
	return value.MapChildren(parts, func(_ value.Key, part cty.Value) cty.Value {
		if !getAttribute(part, "content_type").IsNull() {
			return part
		}
		return value.WithEntry(part, "content_type", cty.StringVal(defaultContentType))
	})
}

func buildMultipartMessage(boundary string, parts []cty.Value) ([]byte, error) {
	var message bytes.Buffer
	writer := multipart.NewWriter(&message)
	if err := writer.SetBoundary(boundary); err != nil {
		return nil, err
	}
	// The first line really ends without a carriage return.
	message.WriteString(`Content-Type: multipart/mixed; boundary="` + boundary + "\"\nMIME-Version: 1.0\r\n\r\n")
	for _, part := range parts {
		header := textproto.MIMEHeader{}
		header.Set("Content-Type", cmp.Or(getString(part, "content_type"), defaultContentType))
		header.Set("Content-Transfer-Encoding", "7bit")
		header.Set("Mime-Version", "1.0")
		if name := getString(part, "filename"); name != "" {
			header.Set("Content-Disposition", `attachment; filename="`+name+`"`)
		}
		if mergeType := getString(part, "merge_type"); mergeType != "" {
			header.Set("X-Merge-Type", mergeType)
		}
		body, err := writer.CreatePart(header)
		if err != nil {
			return nil, err
		}
		if _, err := io.WriteString(body, getString(part, "content")); err != nil {
			return nil, err
		}
	}
	err := writer.Close()
	return message.Bytes(), err
}

func compress(data []byte) []byte {
	var compressed bytes.Buffer
	writer := gzip.NewWriter(&compressed)
	// Writing to a buffer cannot fail.
	_, _ = writer.Write(data)
	_ = writer.Close()
	return compressed.Bytes()
}
