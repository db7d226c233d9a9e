package tfcli

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
)

// Variable is one -var or -var-file argument.
type Variable struct {
	// Assignment is NAME=TEXT, and File is absolute.
	Assignment, File string
	// Content replaces a File that was a pipe. It is passed through a new pipe, and is never written to disk.
	Content []byte
}

// OutputWithVariables is Output with the Variables after the arguments. If the release
// rejects those flags for the command, it needs no variables, and is run again without them.
func (p *Program) OutputWithVariables(ctx context.Context, args ...string) ([]byte, error) {
	program, flags := *p, slices.Clone(args)
	for _, v := range p.Variables {
		switch {
		case v.Content != nil:
			reader, writer, err := os.Pipe()
			if err != nil {
				return nil, err
			}
			defer func() { _ = reader.Close() }()
			go func() {
				_, _ = writer.Write(v.Content) // It fails only if the program does not read.
				_ = writer.Close()
			}()
			const firstExtraDescriptor = 3
			flags = append(flags, fmt.Sprint("-var-file=/dev/fd/", firstExtraDescriptor+len(program.pipes)))
			program.pipes = append(program.pipes, reader)
		case v.File != "":
			flags = append(flags, "-var-file="+v.File)
		default:
			flags = append(flags, "-var="+v.Assignment)
		}
	}
	output, err := program.Output(ctx, flags...)
	if err != nil && strings.Contains(err.Error(), "not defined: -var") {
		return p.Output(ctx, args...)
	}
	return output, err
}
