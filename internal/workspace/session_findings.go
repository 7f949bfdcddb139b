package workspace

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

// tellListener gives the listener the findings of each file that is due, unless they are about to change.
func (s *Session) tellListener() {
	s.mu.Lock()
	snapshot, ready := s.snapshot, map[string][]*rules.Finding{}
	for path := range s.checker.due {
		if !s.checker.expects(path) {
			ready[path] = s.findingsIn(path)
			delete(s.checker.due, path)
		}
	}
	s.announce()
	s.mu.Unlock()
	for path, findings := range ready {
		if err := guarded(func() error { s.listener.Checked(snapshot, path, findings); return nil }); err != nil {
			s.listener.Failed(err)
		}
	}
}

// expects reports whether an urgent check is about to change the findings in a file.
func (c *checker) expects(path string) bool {
	for source, file := range c.files {
		if file.urgent && (source == path || file.findings[path] != nil) {
			return true
		}
	}
	return false
}

// findingsIn gathers what all open files report on the present text of one file, in lint's order.
func (s *Session) findingsIn(path string) (all []*rules.Finding) {
	all = s.advisedIn(path)
	for _, file := range s.checker.files {
		if file.seen != nil && file.seen.documents[path] == s.snapshot.documents[path] {
			all = append(all, file.findings[path]...)
		}
	}
	slices.SortStableFunc(all, func(a, b *rules.Finding) int {
		return cmp.Or(a.Location.Start-b.Location.Start, strings.Compare(a.Rule.ID, b.Rule.ID), strings.Compare(a.Message, b.Message))
	})
	return slices.CompactFunc(all, sameMistake)
}

// Verdict is the state of an open file, once checked.
type Verdict struct {
	Snapshot *Snapshot
	// Report is nil if the file is not open.
	Report *engine.Report
	// Findings are those that lie in the file, whichever open file led to them.
	Findings []*rules.Finding
}

// Verdict waits until a file is checked against all that is known so far.
func (s *Session) Verdict(ctx context.Context, path string) (verdict Verdict, err error) {
	err = s.await(ctx, func() bool {
		file := s.checker.files[path]
		if file != nil && (file.stale != current || s.checker.running != nil && s.checker.running.file == file) {
			file.urgent = true
			nudge(s.checker.wake)
		}
		// A verdict never overtakes the listener, which can so tell when one is out of date.
		if !s.checker.caughtUp() || s.checker.due[path] {
			return false
		}
		if verdict = (Verdict{Snapshot: s.snapshot, Findings: s.findingsIn(path)}); file != nil {
			verdict.Report = file.report
		}
		return true
	})
	return verdict, err
}
