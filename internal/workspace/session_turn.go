package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/parallel"
	"pulumi-k8s-lsp/internal/reads"
)

// turn is one step of one job. It works on a snapshot, and its outcome is kept only if nothing that it read has changed.
type turn struct {
	*job
	step     step
	ctx      context.Context
	snapshot *Snapshot
	// previous is the result that the step starts from, or nil.
	previous *engine.Result
	wasRead  bool
	// forReading and forLinking add to the job's records.
	forReading, forLinking *engine.Knowledge
}

// start begins a job's next step. The caller holds the lock.
func (s *Session) start(ctx context.Context, j *job) *turn {
	t := &turn{job: j, step: j.due, snapshot: s.snapshot}
	t.ctx, j.cancel = context.WithCancel(ctx)
	newRecord := func(repeatFrom step) *reads.Record { return s.graph.NewRecord(func() { s.jobs.repeat(j, repeatFrom) }) }
	j.linkRecord.Release()
	if t.step == linking {
		j.linkRecord = newRecord(linking)
	} else if j.readRecord == nil || j.readRecord.Outdated() {
		j.result, j.readRecord = nil, newRecord(reading)
	}
	t.previous, t.wasRead = j.result, j.exists
	t.forReading, t.forLinking = s.known.Recording(j.readRecord), s.known.Recording(j.linkRecord)
	s.jobs.set(j, upToDate, t.step)
	return t
}

// run does a turn, and moves its job on.
func (s *Session) run(t *turn) {
	work, next := s.link, upToDate
	if t.step == reading {
		work, next = s.read, linking
	}
	failure := parallel.Guarded(func() error { return work(t) })
	if failure != nil {
		s.fail(fmt.Errorf("%s: %w", t.path, failure))
	}
	for _, failure := range append(t.snapshot.Workspace.external.TakeFailures(), t.snapshot.Workspace.since.failures.Take()...) {
		s.misconfigured(failure)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if failure != nil {
		s.ledger.Put(t.path, nil)
	}
	if failure != nil || !t.exists {
		next = upToDate
	}
	t.cancel()
	t.cancel = nil
	s.jobs.set(t.job, max(t.due, next), upToDate)
	if t.due == upToDate && !t.exists && !s.isWanted(t.job) {
		t.readRecord.Release()
		delete(s.jobs.byPath, t.path)
	}
	if s.isOpen(t.path) || len(s.jobs.urgent) > 0 || s.jobs.unfinished == 0 || s.ledger.IsChanging() {
		wakeUp(s.jobs.wakeForeground)
	}
	if s.jobs.unfinished > len(s.jobs.urgent) || s.watch.busy {
		wakeUp(s.jobs.wakeBackground)
	}
	s.announce()
}

func (s *Session) isOpen(path string) bool { return s.snapshot.documents[path] != nil }

// isWanted reports whether lint would check a job's file, or the user has a use for it. The caller holds the lock.
func (s *Session) isWanted(j *job) bool {
	isDeployed := func(include load.Include) bool { return include.Role.IsDeployed() }
	return j.listed || j.above || s.isOpen(j.path) || slices.ContainsFunc(s.known.Recording(j.readRecord).Includers(j.path), isDeployed)
}

// file returns the turn's file with its text.
func (t *turn) file() (engine.File, error) {
	if document := t.snapshot.documents[t.path]; document != nil {
		return document.File, nil
	}
	text, err := t.forReading.Files.Read(t.path)
	return engine.File{Path: t.path, Text: text}, err
}

// keep calls change with the lock held, unless something that the turn read has changed, and reports whether it did.
func (s *Session) keep(t *turn, change func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if t.ctx.Err() != nil {
		return false
	}
	change()
	return true
}

// read discovers what a file includes, checks it by itself, and records both in the workspace's knowledge.
func (s *Session) read(t *turn) error {
	wanted := false
	if !s.keep(t, func() { wanted = s.isWanted(t.job) }) {
		return nil
	}
	var file engine.File
	err := fs.ErrNotExist
	if wanted {
		file, err = t.file()
	}
	if err != nil {
		s.keep(t, func() {
			t.exists, t.result = false, nil
			s.known.Forget(t.path)
			s.ledger.Put(t.path, nil)
		})
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return err
	}
	isOpen := t.snapshot.documents[t.path] != nil
	if isOpen && t.previous == nil {
		s.warnOfSettings(t)
	}
	checker := t.snapshot.Workspace.Engine(t.path)
	includes := checker.Discover(t.forReading, file)
	if !s.keep(t, func() { s.declare(t.path, includes) }) {
		return nil
	}
	result := checker.Read(t.ctx, t.forReading, file, t.previous)
	s.keep(t, func() {
		t.exists, t.result = true, nil
		if isOpen {
			t.result = result
		}
		s.known.Learn(result)
	})
	return nil
}

// declare records a file's includes, and makes sure that each file it deploys has a job. The caller holds the lock.
func (s *Session) declare(path string, includes []load.Include) {
	s.known.Declare(path, includes)
	for _, include := range includes {
		if include.Role.IsDeployed() {
			s.jobs.of(include.Path)
		}
	}
}

// link completes a file's result, and puts the report in the ledger.
func (s *Session) link(t *turn) error {
	result := t.previous
	if !t.wasRead {
		return nil
	}
	if result == nil {
		file, err := t.file()
		if err != nil {
			// It has gone since it was read, and the event that says so is on its way.
			return nil //nolint:nilerr
		}
		result = t.snapshot.Workspace.Engine(t.path).Read(t.ctx, t.forReading, file, nil)
	}
	report := result.Link(t.ctx, t.forLinking)
	if t.snapshot.documents[t.path] == nil {
		report.Text = ""
	}
	s.keep(t, func() { s.ledger.Put(t.path, report) })
	return nil
}

// fail and misconfigured keep the calls of several workers from overlapping.
func (s *Session) fail(failure error) {
	s.telling.Lock()
	defer s.telling.Unlock()
	s.listener.Failed(failure)
}

func (s *Session) misconfigured(failure error) {
	s.telling.Lock()
	defer s.telling.Unlock()
	s.listener.Misconfigured(failure)
}
