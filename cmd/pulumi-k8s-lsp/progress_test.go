package main

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pulumi-k8s-lsp/internal/engine"
)

func TestProgressShowsOnlyInLongRunsAndIsWiped(t *testing.T) {
	const line = "Checking files: 3 of 9"
	for duration, want := range map[time.Duration]string{
		progressDelay / 2:                "",
		progressDelay + redrawInterval/2: "\r" + line + "\r" + strings.Repeat(" ", len(line)) + "\r",
	} {
		synctest.Test(t, func(t *testing.T) {
			var out strings.Builder
			var progress engine.Progress
			progress.Total.Store(9)
			progress.Read.Store(3)
			stop := showProgress(&out, &progress, progressDelay)
			time.Sleep(duration)
			if stop(); out.String() != want {
				t.Errorf("after %v: got %q, want %q", duration, out.String(), want)
			}
		})
	}
}
