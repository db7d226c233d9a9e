package state

import (
	"github.com/hclconsole/hclconsole/internal/jsondoc"
	"github.com/hclconsole/hclconsole/internal/textfile"
	"github.com/hclconsole/hclconsole/internal/vfs"
)

// Read reads a state from a file or pipe. For a missing file the error is fs.ErrNotExist.
func Read(files vfs.FS, path string) (*State, error) {
	doc, err := jsondoc.Read(files, path)
	if err != nil {
		return nil, err
	}
	return indexState(doc)
}

// Parse reads a version 4 state, the output of terraform show -json, or blank input, which is an empty state. The state shares
// src, which must not change afterwards.
func Parse(src []byte, name string) (*State, error) {
	doc, err := jsondoc.Parse(src, name)
	if err != nil {
		return nil, err
	}
	return indexState(doc)
}

func indexState(doc *jsondoc.Document) (*State, error) {
	x := newIndexer(doc, findWriterVersion(doc.Fields))
	switch doc.Kind {
	case jsondoc.Blank:
		return x.state, nil
	case jsondoc.State:
		if doc.Encoding != textfile.UTF8 {
			x.warn("%s is saved as %s, which Terraform itself would reject", doc.Name, doc.Encoding)
		}
		return x.finish(x.indexStateFile())
	case jsondoc.ShownState:
		return x.finish(x.indexShownValues(doc.Fields["values"]))
	default:
		return nil, doc.NewKindError(jsondoc.State)
	}
}
