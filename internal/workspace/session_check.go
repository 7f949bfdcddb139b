package workspace

import (
	"context"
	"fmt"
	"strings"
	"time"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/rules"
)

// lull is how long typing must pause before the other open files are checked
// again. The edited file itself never waits.
const lull = 40 * time.Millisecond

// staleness says how much of a file's checking must be repeated.
type staleness uint8

const (
	current staleness = iota
	// staleLinks follows a change in the objects or CRDs of other files.
	staleLinks
	// staleContext follows an edit to another file, which may be this one's import, chart or kustomization.
	staleContext
	// staleAll follows a change in the settings or the saved files.
	staleAll
)

// checker is the state of the goroutine that checks open files.
type checker struct {
	files map[string]*openFile
	// due holds the paths whose findings the listener has yet to hear.
	due      map[string]bool
	lastEdit time.Time
	// running is the check under way, or nil.
	running *check
	// warned holds what the user was last told of each settings file. Only the checker touches it.
	warned map[string]string
	wake   chan struct{}
}

type openFile struct {
	// urgent means that the user is waiting for this file; it stays set while the check runs.
	urgent bool
	stale  staleness

	result *engine.Result
	report *engine.Report
	// seen is the snapshot that report was made from.
	seen *Snapshot
	// findings are the report's, by the file that they lie in.
	findings map[string][]*rules.Finding
}

// check is one file's turn.
type check struct {
	path     string
	file     *openFile
	stale    staleness
	snapshot *Snapshot
	ctx      context.Context
	cancel   context.CancelFunc
}

func (c *checker) textChanged(path string) {
	c.lastEdit = time.Now()
	for other, file := range c.files {
		if other != path {
			file.stale = max(file.stale, staleContext)
		}
		file.urgent = file.urgent || other == path || file.findings[path] != nil
	}
	if run := c.running; run != nil && (run.path == path || !run.file.urgent || run.file.findings[path] != nil) {
		run.cancel()
	}
	nudge(c.wake)
}

func (c *checker) closed(path string) {
	for target := range c.files[path].findings {
		c.due[target] = true
	}
	c.due[path] = true
	delete(c.files, path)
	c.textChanged(path)
}

// outdate marks every open file but one, which may be nil.
func (c *checker) outdate(stale staleness, except *openFile) {
	for _, file := range c.files {
		if file != except {
			file.stale = max(file.stale, stale)
		}
	}
	nudge(c.wake)
}

func (c *checker) caughtUp() bool {
	for _, file := range c.files {
		if file.urgent {
			return false
		}
	}
	return true
}

// keepChecking is the checker. A keystroke goes from Put through run to tellListener.
func (s *Session) keepChecking(ctx context.Context) {
	for ctx.Err() == nil {
		s.tellListener()
		next, pause := s.nextCheck(ctx)
		if next != nil {
			s.run(next)
			continue
		}
		var lullEnds <-chan time.Time
		if pause > 0 {
			lullEnds = time.After(pause)
		}
		select {
		case <-s.checker.wake:
		case <-lullEnds:
		case <-ctx.Done():
		}
	}
}

// nextCheck starts the most pressing check. If that must wait, it says how long.
func (s *Session) nextCheck(ctx context.Context) (*check, time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var next *check
	for path, file := range s.checker.files {
		if file.urgent || file.stale != current && next == nil {
			next = &check{path: path, file: file, stale: file.stale, snapshot: s.snapshot}
		}
	}
	if next == nil {
		return nil, 0
	}
	if pause := lull - time.Since(s.checker.lastEdit); pause > 0 && !next.file.urgent {
		return nil, pause
	}
	next.ctx, next.cancel = context.WithCancel(ctx)
	next.file.stale, s.checker.running = current, next
	return next, 0
}

// run reads and links one open file, and keeps its findings unless an edit has overtaken it.
func (s *Session) run(c *check) {
	defer c.cancel()
	report := &engine.Report{File: c.snapshot.documents[c.path].File}
	err := guarded(func() error {
		if c.file.result == nil || c.stale == staleAll {
			s.warnOfSettings(c)
		}
		if result := c.read(); s.learnOpen(c, result) {
			report = result.Link(c.ctx, c.snapshot.Known)
		}
		return nil
	})
	if err != nil {
		s.listener.Failed(fmt.Errorf("%s: %w", c.path, err))
	}
	for _, failure := range c.snapshot.Workspace.external.TakeFailures() {
		s.listener.Misconfigured(failure)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	s.checker.running = nil
	if c.ctx.Err() != nil {
		c.file.stale = max(c.file.stale, c.stale)
		return
	}
	findings := map[string][]*rules.Finding{}
	for _, finding := range report.Findings {
		// What seems a near miss may have its match in a file that is yet to be read.
		if finding.Group != rules.References || !s.indexer.partial {
			findings[finding.Location.Path] = append(findings[finding.Location.Path], finding)
		}
	}
	for _, affected := range []map[string][]*rules.Finding{c.file.findings, findings, {c.path: nil}} {
		for path := range affected {
			s.checker.due[path] = true
		}
	}
	c.file.urgent, c.file.report, c.file.findings, c.file.seen = false, report, findings, c.snapshot
}

// read returns the file's result, reusing as much of the last one as still holds.
func (c *check) read() *engine.Result {
	file, previous := c.snapshot.documents[c.path].File, c.file.result
	// Of a plain manifest, only a schema comment reads another file.
	if c.stale == staleAll || c.stale == staleContext && strings.Contains(file.Text, external.Marker) {
		previous = nil
	}
	if previous != nil && previous.File == file && c.stale <= staleLinks {
		return previous
	}
	return c.snapshot.Workspace.Engine(c.path).Read(c.ctx, file, previous)
}

// learnOpen records a result, and returns false if it was overtaken.
func (s *Session) learnOpen(c *check, result *engine.Result) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if c.ctx.Err() != nil {
		return false
	}
	// Findings point into other files, so even objects that only moved matter.
	moved := c.file.result == nil || c.file.result.Text != result.Text
	c.file.result, c.stale = result, staleLinks
	if s.snapshot.Known.Learn(result) || moved {
		s.checker.outdate(staleLinks, c.file)
	}
	return true
}
