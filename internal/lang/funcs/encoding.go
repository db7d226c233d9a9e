package funcs

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"errors"
	"io"
	"net/url"
	"strings"
	"unicode/utf8"

	"github.com/zclconf/go-cty/cty"
	"github.com/zclconf/go-cty/cty/function"
	"github.com/zclconf/go-cty/cty/function/stdlib"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/ianaindex"

	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/limit"
	"github.com/hclconsole/hclconsole/internal/value/fastcty"
)

func encodingEntries() []entry {
	return []entry{
		{"base64decode(string) string", "Decodes Base64; the bytes must be UTF-8 text.", defineStringFunction("str", base64Decode)},
		{
			"base64encode(string) string", "The UTF-8 bytes of the string in Base64.",
			defineStringFunction("str", withNilError(func(s string) string { return toBase64([]byte(s)) })),
		},
		{"base64gunzip(string) string", "Undoes base64gzip. Only OpenTofu has it.", defineStringFunction("str", base64Gunzip)},
		{"base64gzip(string) string", "Compresses the string with gzip and writes the bytes in Base64.", defineStringFunction("str", base64Gzip)},
		{"csvdecode(string) list(object)", "One object per row of CSV, with attributes named by the first row.", useChecked(stdlib.CSVDecodeFunc, checkSeparators)},
		{"jsondecode(string) any", "Reads JSON; arrays become tuples and objects become objects.", jsonDecodeFunction},
		{"jsonencode(value) string", "Writes the value as compact JSON with sorted keys.", jsonEncodeFunction},
		{
			"textdecodebase64(string, encoding) string", "Decodes Base64 whose bytes are text in the named character encoding.",
			defineFunction(cty.String, textDecode, stringParams("source", "encoding")...),
		},
		{
			"textencodebase64(string, encoding) string", "The string in a character encoding such as UTF-16LE, in Base64.",
			defineFunction(cty.String, textEncode, stringParams("string", "encoding")...),
		},
		{"urldecode(string) string", "Undoes urlencode. Only OpenTofu has it.", defineStringFunction("str", urlDecode)},
		{"urlencode(string) string", "Escapes the string for a URL's query; a space becomes +.", defineStringFunction("str", withNilError(url.QueryEscape))},
		{"yamldecode(string) any", "Reads one YAML document; sequences become tuples and mappings become objects.", yamlDecodeFunction},
		{"yamlencode(value) string", "Writes the value as block-style YAML with quoted strings.", yamlEncodeFunction},
	}
}

func toBase64(data []byte) string { return base64.StdEncoding.EncodeToString(data) }

func fromBase64(text string) ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		return nil, errors.New("the string is not Base64 in the standard alphabet with padding")
	}
	return data, nil
}

func base64Decode(text string) (string, error) {
	data, err := fromBase64(text)
	if err == nil && !utf8.Valid(data) {
		err = errors.New("the decoded bytes are not UTF-8 text")
	}
	return string(data), err
}

func base64Gzip(text string) (string, error) {
	var compressed bytes.Buffer
	w := gzip.NewWriter(&compressed)
	_, err := io.WriteString(w, text)
	// The flush adds an empty block, which Terraform's output has too.
	err = errors.Join(err, w.Flush(), w.Close())
	return toBase64(compressed.Bytes()), err
}

func base64Gunzip(text string) (string, error) {
	data, err := fromBase64(text)
	if err != nil {
		return "", err
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(r, limit.StringBytes+1))
	}
	if err != nil {
		return "", errors.New("the decoded bytes are not complete gzip data")
	}
	return string(data), nil
}

func urlDecode(text string) (string, error) {
	decoded, err := url.QueryUnescape(text)
	if err != nil {
		return "", errors.New("a % is not followed by two hexadecimal digits")
	}
	return decoded, nil
}

// checkSeparators estimates the number of values in CSV or YAML.
func checkSeparators(args []cty.Value) error {
	text := args[0].AsString()
	return checkDocument(strings.Count(text, ",") + strings.Count(text, "\n"))
}

func jsonEncodeFunction(t *Table) function.Function {
	library := withCheck(stdlib.JSONEncodeFunc, checkTextSize)
	return wrapFunction(library, func(args []cty.Value) (cty.Value, error) {
		if s := t.memo.Summarise(args[0]); s.Marks == nil && !s.Unknown && checkTextSize(args) == nil {
			if text, ok := fastcty.EncodeJSON(args[0]); ok {
				return cty.StringVal(text), nil
			}
		}
		return fastcty.Call(library, args, t.memo)
	})
}

func jsonDecodeFunction(t *Table) function.Function {
	library := withCheck(stdlib.JSONDecodeFunc, checkJSON)
	return wrapFunction(library, func(args []cty.Value) (cty.Value, error) {
		if !isPlain(args[0], cty.String) {
			return fastcty.Call(library, args, nil)
		}
		text := args[0].AsString()
		return t.options.Cache.documents.get(text, len(text), func() (cty.Value, error) {
			if err := checkJSON(args); err != nil {
				return cty.NilVal, err
			}
			if decoded, ok := fastcty.DecodeJSON(text); ok {
				return decoded, nil
			}
			return fastcty.Call(stdlib.JSONDecodeFunc, args, nil)
		})
	})
}

func checkJSON(args []cty.Value) error {
	src := []byte(args[0].AsString())
	if exceeded := limit.FindError(syntax.CheckJSON(src)); exceeded != nil {
		return exceeded
	}
	values := 0
	for i := 0; i < len(src); i++ {
		switch src[i] {
		case '"':
			i = syntax.StringEnd(src, i) - 1
		case ',', '[', '{':
			values++
		}
	}
	return checkDocument(values)
}

// maxDocumentValues is lower than the limit on elements, because the decoders
// take some microseconds and some hundred bytes for each value.
const maxDocumentValues = 1_000_000

func checkDocument(values int) error {
	if values > maxDocumentValues {
		return limit.Exceeded("elements", "the document has more than %d values or lines", maxDocumentValues)
	}
	return nil
}

func checkTextSize(args []cty.Value) error { return checkBytes(estimateTextSize(args[0])) }

func lookUpEncoding(args []cty.Value) (encoding.Encoding, error) {
	found, err := ianaindex.IANA.Encoding(args[1].AsString())
	if err != nil || found == nil {
		return nil, function.NewArgErrorf(1, "it is not the IANA name of a supported character encoding, such as UTF-16LE")
	}
	return found, nil
}

func textEncode(args []cty.Value) (cty.Value, error) {
	characters, err := lookUpEncoding(args)
	if err != nil {
		return cty.NilVal, err
	}
	data, err := characters.NewEncoder().Bytes([]byte(args[0].AsString()))
	if err != nil {
		return cty.NilVal, function.NewArgErrorf(0, "the string has a character that this encoding lacks")
	}
	return newStringResult(toBase64(data), nil)
}

func textDecode(args []cty.Value) (cty.Value, error) {
	characters, err := lookUpEncoding(args)
	if err != nil {
		return cty.NilVal, err
	}
	data, err := fromBase64(args[0].AsString())
	if err != nil {
		return cty.NilVal, function.NewArgError(0, err)
	}
	text, err := characters.NewDecoder().Bytes(data)
	if err != nil || bytes.ContainsRune(text, '\uFFFD') {
		return cty.NilVal, function.NewArgErrorf(0, "the decoded bytes are not text in this encoding")
	}
	return newStringResult(string(text), nil)
}
