package terminal

func (e *editor) onTick() error {
	if !e.config.HasPendingOutput() {
		return nil
	}
	e.cancelPreview()
	e.screen.commit(e.view(), "")
	e.tty.restore()
	e.config.PrintPendingOutput()
	e.stale = true
	return e.resume()
}

func (w plainHandler) onTick() error {
	if w.config.HasPendingOutput() {
		w.tty.write("\n")
		w.config.PrintPendingOutput()
		w.tty.write(w.prompt)
	}
	return nil
}
