package workspace

import (
	"context"
	"errors"
	"slices"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Consult asks an adviser about an open file's objects. The findings on each
// object are shown beside the offline ones, until its text is edited.
func (s *Session) Consult(ctx context.Context, path string, adviser engine.Adviser) (*engine.Advice, error) {
	if err := s.AwaitIndex(ctx); err != nil {
		return nil, err
	}
	verdict, err := s.Verdict(ctx, path)
	if err != nil {
		return nil, err
	}
	if verdict.Report == nil || verdict.Report.Objects == 0 {
		return nil, errors.New("this file holds no Kubernetes object")
	}
	asked := verdict.Snapshot
	advice := asked.Workspace.consult(ctx, adviser, asked.Known, s.sendersOf(verdict), map[string]*engine.Report{path: verdict.Report}, s.filter)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	changed := func(path string) bool { return asked.documents[path] != s.snapshot.documents[path] }
	if changed(path) {
		return nil, errors.New("the file changed while the cluster was being asked")
	}
	s.republish(s.answers[path]...)
	s.answers[path] = slices.DeleteFunc(slices.Clone(advice.Answers), func(answer *engine.Answer) bool {
		return slices.ContainsFunc(placesOf(answer), func(at syntax.Location) bool { return changed(at.Path) })
	})
	s.republish(s.answers[path]...)
	return advice, nil
}

func (s *Session) filter(findings []*rules.Finding) []*rules.Finding {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ledger.Filter(findings)
}

// sendersOf returns the reports of a file and of those whose targets build it, with their texts.
func (s *Session) sendersOf(verdict Verdict) []*engine.Report {
	s.mu.Lock()
	defer s.mu.Unlock()
	senders := []*engine.Report{verdict.Report}
	for _, path := range s.ledger.Contributors(verdict.Report.Path) {
		sender := *s.ledger.Report(path)
		sender.Text = s.snapshot.Text(path)
		senders = append(senders, &sender)
	}
	return senders
}

// LiveAt returns what the cluster last had for the field at an offset of a document, or nil.
func (s *Session) LiveAt(document *Document, offset int) (field *engine.LiveField, at syntax.Location) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.snapshot.documents[document.Path] != document {
		return nil, at
	}
	for _, answer := range s.answers[document.Path] {
		for _, field := range answer.Live {
			for _, at := range [...]syntax.Location{field.Key, field.Value} {
				if at.Path == document.Path && at.Start <= offset && offset <= at.End {
					return &field, at
				}
			}
		}
	}
	return nil, at
}

// advisedIn returns the cluster's findings in a file. The caller holds the lock, as for all below.
func (s *Session) advisedIn(path string) (all []*rules.Finding) {
	for _, answers := range s.answers {
		for _, answer := range answers {
			for _, finding := range answer.Findings {
				if finding.Location.Path == path {
					all = append(all, finding)
				}
			}
		}
	}
	return all
}

// republish notifies the listener again of each file in which some answers have findings.
func (s *Session) republish(answers ...*engine.Answer) {
	for _, answer := range answers {
		for _, finding := range answer.Findings {
			s.outbox.due[finding.Location.Path] = true
		}
		wakeUp(s.jobs.wakeForeground)
	}
}

// followEdit drops the answers about objects whose text an edit touches, and moves those after it.
func (s *Session) followEdit(path, before, after string) {
	if before == after {
		return
	}
	start, end, delta := 0, len(before), len(after)-len(before)
	for start < min(len(before), len(after)) && before[start] == after[start] {
		start++
	}
	for end > start && end+delta > start && before[end-1] == after[end+delta-1] {
		end--
	}
	// A line that is added right after an object most likely belongs to it, and one added before it does not.
	touched := func(at syntax.Location) bool {
		return at.Path == path && start <= at.End+len("\r\n") && (end > at.Start || end == at.Start && end+delta > 0 && after[end+delta-1] != '\n')
	}
	move := func(at syntax.Location) syntax.Location {
		if at.Path == path && at.Start >= end {
			return at.Shifted(delta)
		}
		return at
	}
	for source, answers := range s.answers {
		var kept []*engine.Answer
		for _, answer := range answers {
			if slices.ContainsFunc(placesOf(answer), touched) {
				s.republish(answer)
			} else {
				kept = append(kept, moved(answer, move))
			}
		}
		if s.answers[source] = kept; kept == nil {
			delete(s.answers, source)
		}
	}
}

// forgetAdvice drops the answers that rest on a file's text, as it is closed.
func (s *Session) forgetAdvice(path string) {
	for source, answers := range s.answers {
		s.republish(answers...)
		s.answers[source] = slices.DeleteFunc(answers, func(answer *engine.Answer) bool {
			return source == path || slices.ContainsFunc(placesOf(answer), func(at syntax.Location) bool { return at.Path == path })
		})
	}
	delete(s.answers, path)
}

// placesOf returns the texts that an answer is about. A program may write part of an object outside its extent.
func placesOf(answer *engine.Answer) []syntax.Location {
	places := []syntax.Location{answer.Extent}
	for _, finding := range answer.Findings {
		places = append(places, finding.Location)
	}
	for _, field := range answer.Live {
		places = append(places, field.Key, field.Value)
	}
	return places
}

// moved copies an answer, since a listener may still hold its findings.
func moved(answer *engine.Answer, move func(syntax.Location) syntax.Location) *engine.Answer {
	next := &engine.Answer{Extent: move(answer.Extent), Live: slices.Clone(answer.Live)}
	for _, finding := range answer.Findings {
		copied := *finding
		copied.Location = move(finding.Location)
		next.Findings = append(next.Findings, &copied)
	}
	for i, field := range next.Live {
		next.Live[i].Key, next.Live[i].Value = move(field.Key), move(field.Value)
	}
	return next
}
