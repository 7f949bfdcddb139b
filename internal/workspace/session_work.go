package workspace

import (
	"context"
	"runtime"
	"slices"
	"sync"
	"time"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/load/kustomize"
	"pulumi-k8s-lsp/internal/load/pulumi"
)

// These bound the work between a keystroke and its findings. The further overlays of a base
// that very many share, and a project of very many files, are checked once typing pauses.
const (
	maxUrgentContributors = 32
	maxUrgentSources      = 100
)

// textChanged follows an edit, or the opening or closing of a file. The caller holds the lock.
func (s *Session) textChanged(path string) {
	s.jobs.lastEdit = time.Now()
	j := s.jobs.of(path)
	j.open = s.isOpen(path)
	s.jobs.repeat(j, reading)
	s.outbox.due[path] = true
	sources := 0
	for i, contributor := range s.ledger.Contributors(path) {
		// A program's file gives most of its findings by itself.
		if (engine.File{Path: path}).IsProgram() {
			sources += len(s.known.Includes(contributor))
		}
		if i < maxUrgentContributors && sources <= maxUrgentSources || s.snapshot.documents[contributor] != nil {
			s.jobs.prioritize(s.jobs.byPath[contributor])
		} else {
			// Its findings have their places in the former text.
			s.ledger.Put(contributor, nil)
			s.jobs.repeat(s.jobs.of(contributor), linking)
		}
	}
}

// admitDeclarersAbove finds out at once whether a newly opened file is a patch or a template, without waiting for a walk.
func (s *Session) admitDeclarersAbove(path string) {
	for _, declarer := range slices.Concat(kustomize.Above(s.known.Files, path), helm.Above(s.known.Files, path), pulumi.Above(s.known.Files, path)) {
		j := s.jobs.of(declarer)
		j.above = true
		s.jobs.prioritize(j)
	}
}

// workInForeground takes a keystroke from Put through run to tellListener.
func (s *Session) workInForeground(ctx context.Context) {
	for ctx.Err() == nil {
		s.tellListener()
		if next, pause := s.nextInForeground(ctx); next != nil {
			s.run(next)
		} else {
			sleep(ctx, s.jobs.wakeForeground, pause)
		}
	}
}

// nextInForeground starts an urgent job, or that of an open file. If that must wait, it says how long.
func (s *Session) nextInForeground(ctx context.Context) (*turn, time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if j := s.jobs.nextUrgent(); j != nil {
		return s.start(ctx, j), 0
	}
	for path := range s.snapshot.documents {
		if j := s.jobs.byPath[path]; j.due != upToDate && j.running == upToDate {
			if pause := s.jobs.debounceRemaining(); pause > 0 {
				return nil, pause
			}
			return s.start(ctx, j), 0
		}
	}
	return nil, 0
}

// workInBackground follows the saved files, and checks those that are not open.
func (s *Session) workInBackground(ctx context.Context) {
	for ctx.Err() == nil {
		if s.runPendingWork() {
			s.reportProgress()
		}
		ran := s.runQueued(ctx)
		s.reportProgress()
		if !ran {
			s.mu.Lock()
			pause := s.jobs.debounceRemaining()
			// The debounce delay may have passed since runQueued gave up.
			if s.jobs.unfinished > 0 {
				pause = max(pause, debounceDelay)
			}
			s.mu.Unlock()
			sleep(ctx, s.jobs.wakeBackground, pause)
		}
	}
}

// runQueued does the work between two reports of progress, and reports whether there was any.
func (s *Session) runQueued(ctx context.Context) bool {
	const batch = 128
	started := 0
	next := func() *turn {
		s.mu.Lock()
		defer s.mu.Unlock()
		if started == batch || ctx.Err() != nil || s.jobs.debounceRemaining() > 0 {
			return nil
		}
		j := s.jobs.nextQueued()
		if j == nil {
			return nil
		}
		started++
		return s.start(ctx, j)
	}
	var workers sync.WaitGroup
	// One core stays free for typing.
	for range max(runtime.GOMAXPROCS(0)-1, 1) {
		workers.Go(func() {
			for t := next(); t != nil; t = next() {
				s.run(t)
			}
		})
	}
	workers.Wait()
	// Otherwise the next keystroke would pay for all the files since the last.
	s.known.Index.Flush()
	return started > 0
}

// sleep waits to be woken or, if it is positive, a pause.
func sleep(ctx context.Context, wake <-chan struct{}, pause time.Duration) {
	var pauseEnds <-chan time.Time
	if pause > 0 {
		pauseEnds = time.After(pause)
	}
	select {
	case <-wake:
	case <-pauseEnds:
	case <-ctx.Done():
	}
}
