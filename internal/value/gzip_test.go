package value

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"testing"

	"github.com/zclconf/go-cty/cty"
)

func TestAdoptGzipBytes(t *testing.T) {
	compress := func(level int, content string) string {
		var data bytes.Buffer
		writer, _ := gzip.NewWriterLevel(&data, level)
		_, err := writer.Write([]byte(content))
		if err := errors.Join(err, writer.Close()); err != nil {
			t.Fatal(err)
		}
		return base64.StdEncoding.EncodeToString(data.Bytes())
	}
	for name, format := range map[string]func(level int, content string) string{
		"whole":    compress,
		"embedded": func(level int, content string) string { return `{"data":"` + compress(level, content) + `"}` },
		"nested":   func(level int, content string) string { return compress(level, "file: "+compress(level, content)) },
		"encoded": func(level int, content string) string {
			return base64.StdEncoding.EncodeToString([]byte("file: " + compress(level, content)))
		},
	} {
		build := func(level int, content string) cty.Value {
			return cty.ListVal([]cty.Value{cty.StringVal(format(level, content)).Mark(Sensitive)})
		}
		stored, same, edited := build(gzip.NoCompression, "old"), build(gzip.BestCompression, "old"), build(gzip.BestCompression, "new")
		if adopted, hasNewContent := AdoptGzipBytes(same, stored); same.RawEquals(stored) || !adopted.RawEquals(stored) || hasNewContent {
			t.Errorf("%s: equal content gives %#v, hasNewContent = %t", name, adopted, hasNewContent)
		}
		if adopted, hasNewContent := AdoptGzipBytes(edited, stored); !adopted.RawEquals(edited) || !hasNewContent {
			t.Errorf("%s: edited content gives %#v, hasNewContent = %t", name, adopted, hasNewContent)
		}
	}
}
