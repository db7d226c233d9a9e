package supervise

import (
	"fmt"
	"io"
	"sync"
	"time"
)

// ShowProgress writes label() and the elapsed time to one line of a terminal, once a second, until stop is called.
// Stop erases the line. Write errors are ignored.
func ShowProgress(terminal io.Writer, label func() string) (stop func()) {
	const clearLine = "\r\x1b[K"
	start, stopped := time.Now(), make(chan struct{})
	var writer sync.WaitGroup
	writer.Go(func() {
		ticker := time.NewTicker(time.Second)
		defer ticker.Stop()
		for isShown := false; ; isShown = true {
			select {
			case <-ticker.C:
				_, _ = fmt.Fprintf(terminal, clearLine+"%s… %d s (Ctrl-C stops it)", label(), int(time.Since(start).Seconds()))
			case <-stopped:
				if isShown {
					_, _ = io.WriteString(terminal, clearLine)
				}
				return
			}
		}
	})
	return func() {
		close(stopped)
		writer.Wait()
	}
}
