package cli

import (
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/tombcheck/tombcheck/internal/output/escape"
)

// progress shows on a terminal that a long task is going on, until stop is first called.
// Defer that too, so that the message about a panic is not drawn over.
func (a *app) progress(task string) (stop func()) {
	if !isTerminal(a.Stderr) {
		return func() {}
	}
	return spin(a.Stderr, escape.Line(task))
}

// spin keeps one line up to date from the first second on, and erases it at the end.
func spin(w io.Writer, task string) (stop func()) {
	const (
		patience  = time.Second
		frameTime = 100 * time.Millisecond
		eraseLine = "\r\x1b[K"
		frames    = `|/-\`
	)
	done := make(chan struct{})
	var spinner sync.WaitGroup
	spinner.Go(func() {
		start, wait := time.Now(), patience
		for frame := 0; ; frame, wait = frame+1, frameTime {
			select {
			case <-time.After(wait):
				fmt.Fprintf(w, "%s%c %s (%.0f s)", eraseLine, frames[frame%len(frames)], task, time.Since(start).Seconds())
			case <-done:
				if frame > 0 {
					fmt.Fprint(w, eraseLine)
				}
				return
			}
		}
	})
	return sync.OnceFunc(func() {
		close(done)
		spinner.Wait()
	})
}
