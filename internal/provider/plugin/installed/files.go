package installed

import (
	"bytes"
	"cmp"
	"os"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/hclconsole/hclconsole/internal/addr"
	"github.com/hclconsole/hclconsole/internal/lang/syntax"
	"github.com/hclconsole/hclconsole/internal/textfile"
)

// maxFileSize bounds the lock file and the CLI configuration. Real ones have a few kilobytes.
const maxFileSize = 4 << 20

// NewSearchPaths returns the directories in which Terraform keeps the providers of the module in dir.
func NewSearchPaths(dir string, getenv func(string) string) SearchPaths {
	resolve := func(path string) string {
		if path == "" || filepath.IsAbs(path) {
			return path
		}
		return filepath.Join(dir, path)
	}
	return SearchPaths{
		DataDir:     resolve(cmp.Or(getenv("TF_DATA_DIR"), ".terraform")),
		PluginCache: resolve(cmp.Or(getenv("TF_PLUGIN_CACHE_DIR"), readCacheSetting(getenv))),
	}
}

// findCacheSetting returns the value of plugin_cache_dir in a CLI configuration, or "".
// The file is in HCL 1, which HCL 2 cannot always parse, so only its tokens are read.
func findCacheSetting(text []byte) string {
	tokens := slices.Collect(syntax.Scan(text))
	textOf := func(token syntax.Token) string { return string(text[token.Start:token.End]) }
	for index := 0; index+2 < len(tokens); index++ {
		name, equals, quote := tokens[index], tokens[index+1], tokens[index+2]
		if name.Type == hclsyntax.TokenIdent && textOf(name) == "plugin_cache_dir" && textOf(equals) == "=" && quote.Type == hclsyntax.TokenOQuote {
			directory, _, _ := bytes.Cut(text[quote.End:], []byte(`"`))
			return string(directory)
		}
	}
	return ""
}

func readCacheSetting(getenv func(string) string) string {
	paths := []string{getenv("TF_CLI_CONFIG_FILE")}
	switch home := getenv("HOME"); {
	case paths[0] != "":
	case runtime.GOOS == "windows":
		paths = []string{filepath.Join(getenv("APPDATA"), "terraform.rc"), filepath.Join(getenv("APPDATA"), "tofu.rc")}
	case home != "":
		paths = []string{filepath.Join(home, ".terraformrc"), filepath.Join(home, ".tofurc")}
	}
	for _, path := range paths {
		if directory := findCacheSetting(readText(path)); directory != "" {
			return filepath.Clean(os.Expand(directory, getenv))
		}
	}
	return ""
}

// ReadLocks reads the lock file in dir. An invalid file yields no locks; the loader reports its errors.
func ReadLocks(dir string) map[addr.Provider]Lock {
	return parseLocks(readText(filepath.Join(dir, ".terraform.lock.hcl")))
}

func parseLocks(text []byte) map[addr.Provider]Lock {
	body, diags := syntax.ParseConfig(text, "")
	if diags.HasErrors() {
		return nil
	}
	locks := map[addr.Provider]Lock{}
	for _, block := range body.Blocks {
		version, hashes := block.Body.Attributes["version"], block.Body.Attributes["hashes"]
		if block.Type != "provider" || len(block.Labels) != 1 || version == nil {
			continue
		}
		lock := Lock{Source: block.Labels[0], Version: readStringLiteral(version.Expr)}
		if hashes != nil {
			items, _ := hcl.ExprList(hashes.Expr)
			for _, item := range items {
				lock.Hashes = append(lock.Hashes, readStringLiteral(item))
			}
		}
		locks[addr.ParseProvider(lock.Source)] = lock
	}
	return locks
}

func readStringLiteral(expr hcl.Expression) string {
	if template, ok := expr.(*hclsyntax.TemplateExpr); ok && template.IsStringLiteral() {
		if v, _ := template.Value(nil); v.Type() == cty.String && v.IsKnown() {
			return v.AsString()
		}
	}
	return ""
}

// readText returns nil for anything but a regular file of text within the limit.
func readText(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > maxFileSize {
		return nil
	}
	raw, _ := os.ReadFile(path)
	text, _, _ := textfile.Decode(raw)
	return text
}
