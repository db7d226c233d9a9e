package terminal

import (
	"path/filepath"
	"strconv"
	"strings"

	"github.com/mattn/go-shellwords"
)

// EditFile opens the file at the absolute path in the editor of FindEditor, with the cursor on line, as RunProgram would.
func EditFile(path string, line int) error {
	editor := FindEditor()
	return RunProgram(editor, nil, listLocationArguments(editor, path, line)...)
}

// listLocationArguments returns the arguments that make the editor of commandLine open path at line.
func listLocationArguments(commandLine, path string, line int) []string {
	// RunProgram reports an invalid command line.
	words, _ := shellwords.Parse(commandLine)
	program, number := "", strconv.Itoa(line)
	if len(words) > 0 {
		program = strings.TrimSuffix(filepath.Base(words[0]), filepath.Ext(words[0]))
	}
	switch program {
	case "code", "code-insiders", "codium", "cursor":
		return []string{"--goto", path + ":" + number}
	case "subl", "zed", "hx":
		return []string{path + ":" + number}
	case "idea", "goland", "kate", "mate":
		return []string{"--line", number, path}
	case "notepad":
		return []string{path}
	default:
		return []string{"+" + number, path}
	}
}
