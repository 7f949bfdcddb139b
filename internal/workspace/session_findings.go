package workspace

import (
	"context"
	"slices"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/parallel"
	"pulumi-k8s-lsp/internal/reads"
	"pulumi-k8s-lsp/internal/rules"
)

// outbox is what the listener has not been notified of yet.
type outbox struct {
	due map[string]bool
	// sending means that the listener is being notified.
	sending bool
	// flagged holds the files that had findings when last published, baselined ones included.
	flagged map[string]bool
	// baselines records the baseline files that those findings were compared with.
	baselines *reads.Record
}

func newOutbox() outbox { return outbox{due: map[string]bool{}, flagged: map[string]bool{}} }

// tellListener gives the listener the findings of the files that are due, unless they are about to change.
func (s *Session) tellListener() {
	s.mu.Lock()
	snapshot, ready := s.snapshot, s.takeReady()
	s.outbox.sending = len(ready) > 0
	s.announce()
	s.mu.Unlock()
	if len(ready) == 0 {
		return
	}
	for path, findings := range ready {
		if err := parallel.Guarded(func() error { s.listener.Checked(snapshot, path, findings); return nil }); err != nil {
			s.fail(err)
		}
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outbox.sending = false
	s.announce()
}

// takeReady holds back closed files until all work is done, since until then their findings may come and go.
func (s *Session) takeReady() map[string][]*rules.Finding {
	if len(s.jobs.urgent) > 0 {
		return nil
	}
	for _, path := range s.ledger.TakeChanged() {
		s.outbox.due[path] = true
	}
	ready := map[string][]*rules.Finding{}
	for path := range s.snapshot.documents {
		if s.outbox.due[path] {
			delete(s.outbox.due, path)
			ready[path] = s.findingsIn(path)
		}
	}
	if !s.isIdle() || len(s.outbox.due) == 0 {
		return ready
	}
	// A keystroke must not wait for thousands of files to be published.
	const maxAtOnce = 64
	for path := range s.outbox.due {
		if len(ready) >= maxAtOnce {
			wakeUp(s.jobs.wakeForeground)
			return ready
		}
		delete(s.outbox.due, path)
		wasFlagged := s.outbox.flagged[path]
		if findings := s.findingsIn(path); len(findings) > 0 || wasFlagged {
			ready[path] = findings
		}
	}
	// An emptied map is as slow to visit as it was when full.
	s.outbox.due = map[string]bool{}
	return ready
}

// findingsIn returns what is shown in a file, in lint's order. The caller holds the lock.
func (s *Session) findingsIn(path string) []*rules.Finding {
	var findings []*rules.Finding
	if s.isOpen(path) || !s.options.Editor.OpenFilesOnly {
		findings = rules.Distinct(append(s.ledger.In(path), s.advisedIn(path)...))
	}
	if len(findings) == 0 {
		delete(s.outbox.flagged, path)
		return nil
	}
	s.outbox.flagged[path] = true
	if s.watch.starting {
		// A file that is yet to be read may hold what seems a near miss, or an overlay that supplies what seems missing.
		own := s.ledger.Report(path)
		findings = slices.DeleteFunc(findings, func(finding *rules.Finding) bool {
			return finding.Group == rules.References || own != nil && own.Built && finding.Rule == rules.MissingField
		})
	}
	return s.withoutBaselined(path, findings)
}

func (s *Session) withoutBaselined(path string, findings []*rules.Finding) []*rules.Finding {
	if s.outbox.baselines == nil || s.outbox.baselines.Outdated() {
		s.outbox.baselines = s.graph.NewRecord(func() {
			for path := range s.outbox.flagged {
				s.outbox.due[path] = true
			}
			wakeUp(s.jobs.wakeForeground)
		})
	}
	baseline := s.snapshot.Workspace.baselineOf(s.known.Files.Recording(s.outbox.baselines), path)
	if baseline.Baseline == nil {
		return findings
	}
	return baseline.unknown(&engine.Text{Content: s.snapshot.Text(path), Masked: s.ledger.Masked(path)}, findings)
}

// Verdict is the state of an open file, once checked.
type Verdict struct {
	Snapshot *Snapshot
	// Report is nil if the file is not open.
	Report *engine.Report
	// Findings are those that stand in the file, whichever file led to them.
	Findings []*rules.Finding
}

// Verdict waits until a file is checked against all that is known so far.
func (s *Session) Verdict(ctx context.Context, path string) (verdict Verdict, err error) {
	err = s.await(ctx, func() bool {
		s.prioritizeAllOf(path)
		if len(s.jobs.urgent) > 0 {
			return false
		}
		// The listener is notified first, so that it can tell when a verdict is out of date.
		if s.ledger.IsChanging() || s.outbox.due[path] && s.isOpen(path) {
			wakeUp(s.jobs.wakeForeground)
			return false
		}
		verdict = Verdict{Snapshot: s.snapshot}
		if document := s.snapshot.documents[path]; document != nil {
			verdict.Findings = s.findingsIn(path)
			if verdict.Report = s.ledger.Report(path); verdict.Report == nil {
				verdict.Report = &engine.Report{File: document.File}
			}
		}
		return true
	})
	return verdict, err
}

// prioritizeAllOf prioritizes every job that is known to affect a file's findings. The caller holds the lock.
func (s *Session) prioritizeAllOf(path string) {
	s.jobs.prioritize(s.jobs.byPath[path])
	for _, others := range [...][]string{s.ledger.Contributors(path), s.known.Deployers(path)} {
		for _, other := range others[:min(len(others), maxUrgentContributors)] {
			s.jobs.prioritize(s.jobs.byPath[other])
		}
	}
}
