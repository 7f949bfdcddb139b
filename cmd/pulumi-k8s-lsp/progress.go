package main

import (
	"fmt"
	"io"
	"os"
	"sync"
	"time"

	"golang.org/x/term"

	"pulumi-k8s-lsp/internal/engine"
)

const (
	// progressDelay is how long a run may take before it shows progress.
	progressDelay  = 700 * time.Millisecond
	redrawInterval = 100 * time.Millisecond
)

func isTerminal(stream any) bool {
	file, isFile := stream.(*os.File)
	return isFile && os.Getenv("TERM") != "dumb" && term.IsTerminal(int(file.Fd()))
}

// showProgress keeps one line current, after a delay. Stopping wipes the line, and may be repeated.
func showProgress(out io.Writer, progress *engine.Progress, delay time.Duration) (stop func()) {
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		// A failure to show progress is no failure of the run.
		for width := 0; ; delay = redrawInterval {
			select {
			case <-time.After(delay):
				line := describeProgress(progress)
				width = max(width, len(line))
				_, _ = fmt.Fprintf(out, "\r%-*s", width, line)
			case <-stopping:
				if width > 0 {
					_, _ = fmt.Fprintf(out, "\r%*s\r", width, "")
				}
				return
			}
		}
	}()
	return sync.OnceFunc(func() {
		close(stopping)
		<-stopped
	})
}

func describeProgress(progress *engine.Progress) string {
	switch total, read := progress.Total.Load(), progress.Read.Load(); {
	case total == 0:
		return "Looking for files"
	case read < total:
		return fmt.Sprintf("Checking files: %d of %d", read, total)
	default:
		return fmt.Sprintf("Checking across files: %d of %d", progress.Linked.Load(), total)
	}
}
