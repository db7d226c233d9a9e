package terminal

import (
	"context"
	"time"
)

// stalePreviewTimeout is how long the previous preview stays while the next is computed. Erasing it at each key would flicker.
const stalePreviewTimeout = 50 * time.Millisecond

// PreviewRequest is the state of the editor that a preview describes.
type PreviewRequest struct {
	Entry string
	// Cursor is a byte offset into Entry.
	Cursor int
	// Width is the number of cells of the line. Longer text is truncated.
	Width int
}

// Preview produces the line below the entry, which may hold colour escapes. The zero Preview is no line.
type Preview struct {
	// Fallback is the line if Compute is nil, and while Compute is slow.
	Fallback string
	// Compute runs on its own goroutine, possibly beside earlier calls and after Read has returned. ctx is cancelled when
	// the request is stale.
	Compute func(ctx context.Context) string
}

// previewState is the latest request of an editor, and the line that is shown.
type previewState struct {
	request PreviewRequest
	line    string
	cancel  context.CancelFunc
}

// updatePreview starts the preview of the entry, unless that is unchanged. It never waits for the result.
func (e *editor) updatePreview() {
	before, after := e.buffer.split()
	width, _ := e.tty.size()
	// A full row would wrap on some terminals.
	request := PreviewRequest{Entry: before + after, Cursor: len(before), Width: width - 1}
	if e.config.Preview == nil || request == e.preview.request {
		return
	}
	previousLine := e.preview.line
	e.cancelPreview()
	e.preview.request = request
	if request.Entry == "" || len(request.Entry) > maxAnalyzedBytes || e.search != nil {
		e.preview.request = PreviewRequest{}
		return
	}
	preview := e.config.Preview(request)
	if preview.Compute == nil {
		e.preview.line = preview.Fallback
		return
	}
	ctx, cancel := context.WithCancel(context.Background())
	e.preview.line, e.preview.cancel, e.input.previewLines = previousLine, cancel, preview.start(ctx)
}

// start runs p.Compute, and returns the lines to show in turn. No goroutine blocks if they are never received.
func (p Preview) start(ctx context.Context) <-chan string {
	computed, lines := make(chan string, 1), make(chan string, 2)
	go func() { computed <- p.Compute(ctx) }()
	go func() {
		select {
		case line := <-computed:
			lines <- line
		case <-time.After(stalePreviewTimeout):
			lines <- p.Fallback
			lines <- <-computed
		}
	}()
	return lines
}

// cancelPreview discards the preview, so that the next redraw requests a new one.
func (e *editor) cancelPreview() {
	if e.preview.cancel != nil {
		e.preview.cancel()
		e.input.previewLines = nil
	}
	e.preview = previewState{}
}

func (e *editor) onPreview(line string) {
	e.stale = e.stale || line != e.preview.line
	e.preview.line = line
}
