package workspace

import (
	"context"
	"errors"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
)

// TargetName identifies a target to the user.
type TargetName struct {
	// Name is the target's path from the top of the workspace.
	Name string
	// declarer is the file that declares it, and path is its own.
	declarer, path string
}

// TargetsOf returns the targets that a file declares or takes part in, by name.
func (s *Session) TargetsOf(ctx context.Context, path string) (targets []TargetName, err error) {
	if err := s.AwaitIndex(ctx); err != nil {
		return nil, err
	}
	if _, err := s.Verdict(ctx, path); err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, declarer := range s.ledger.Contributors(path) {
		for _, target := range s.ledger.Report(declarer).Targets {
			if _, takesPart := slices.BinarySearch(target.Files, path); takesPart {
				targets = append(targets, TargetName{s.ledger.NameOf(target.Path), declarer, target.Path})
			}
		}
	}
	slices.SortStableFunc(targets, func(a, b TargetName) int { return strings.Compare(a.Name, b.Name) })
	return slices.CompactFunc(targets, func(a, b TargetName) bool { return a.Name == b.Name }), nil
}

// Render returns the objects of a target, with secrets masked. With none, it returns those that a file holds.
func (s *Session) Render(ctx context.Context, path string, chosen *TargetName) (*engine.Rendering, error) {
	snapshot := s.Snapshot()
	if chosen != nil {
		path = chosen.declarer
	}
	file, checker := engine.File{Path: path, Text: snapshot.Text(path)}, snapshot.Workspace.Engine(path)
	if document := snapshot.Document(path); document != nil {
		file = document.File
	}
	if chosen == nil {
		return checker.Render(ctx, s.known, checker.Written(s.known, file), false), nil
	}
	for _, target := range checker.Targets(s.known, file) {
		if target.Path == chosen.path {
			return checker.Render(ctx, s.known, target, false), nil
		}
	}
	return nil, errors.New(chosen.Name + " is no longer a target")
}
