package main

import (
	"os"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"
)

// writeLocked is the script command `write-locked FILE CIPHERTEXT`, which writes a file as git-crypt leaves it without its key.
func writeLocked(ts *testscript.TestScript, _ bool, args []string) {
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte("\x00GITCRYPT\x00"+args[1]), 0o600))
}

// reencodeFile is the script command `reencode utf-16|cr FILE`, which saves a file again as UTF-16 or with CR line ends.
func reencodeFile(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[1])
	if args[0] == "cr" {
		text = strings.ReplaceAll(text, "\n", "\r")
	} else {
		var err error
		text, err = unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		ts.Check(err)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[1]), []byte(text), 0o600))
}
