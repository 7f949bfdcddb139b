package server

import (
	"context"
	"maps"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"pulumi-k8s-lsp/internal/assist"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/workspace"
	"pulumi-k8s-lsp/lsp/internal/position"
)

// view puts the places of one snapshot into the protocol's terms. It serves one answer.
type view struct {
	*server
	snapshot *workspace.Snapshot
	// document is the one that a request is about, if any.
	document *workspace.Document
	mappers  map[string]*position.Mapper
}

func (s *server) viewOf(snapshot *workspace.Snapshot) *view {
	return &view{server: s, snapshot: snapshot, mappers: map[string]*position.Mapper{}}
}

// begin takes the snapshot that a request reads, and then lets later messages be handled.
func (s *server) begin(ctx context.Context, name uri.URI) (*view, error) {
	v := s.viewOf(s.session.Snapshot())
	if v.document = v.snapshot.Document(s.paths[name]); v.document == nil {
		return nil, errNotOpen
	}
	yield(ctx)
	return v, nil
}

// verdict waits for the findings on the view's document, and moves the view to the moment they describe.
func (v *view) verdict(ctx context.Context) (workspace.Verdict, error) {
	verdict, err := v.session.Verdict(ctx, v.document.Path)
	if err != nil {
		return verdict, err
	}
	if verdict.Snapshot.Document(v.document.Path) != v.document {
		return verdict, protocol.ErrContentModified
	}
	v.snapshot = verdict.Snapshot
	return verdict, nil
}

// assist returns the view's document, ready for questions.
func (v *view) assist() assist.Document {
	return assist.Document{File: v.document.File, Engine: v.snapshot.Workspace.Engine(v.document.Path), Known: v.snapshot.Known}
}

func (v *view) offset(at protocol.Position) int { return v.mapper(v.document.Path).Offset(at) }

// consistently runs a question whose answer takes places from the index, which
// is not part of the snapshot. It fails if any text changed meanwhile.
func (v *view) consistently(ctx context.Context, ask func() error) error {
	if err := v.session.AwaitIndex(ctx); err != nil {
		return err
	}
	// Other documents may have moved on since the request came, but not its own.
	v.snapshot = v.session.Snapshot()
	if v.snapshot.Document(v.document.Path) != v.document {
		return protocol.ErrContentModified
	}
	if err := v.session.AwaitEdits(ctx); err != nil {
		return err
	}
	err := ask()
	if v.session.Snapshot() != v.snapshot {
		return protocol.ErrContentModified
	}
	return err
}

func (v *view) mapper(path string) *position.Mapper {
	if v.mappers[path] == nil {
		v.mappers[path] = position.NewMapper(v.snapshot.Text(path), v.client.encoding)
	}
	return v.mappers[path]
}

func (v *view) rangeOf(at syntax.Location) protocol.Range {
	return v.mapper(at.Path).Range(at.Start, at.End)
}

func (v *view) location(at syntax.Location) protocol.Location {
	return protocol.Location{URI: v.uriOf(v.snapshot, at.Path), Range: v.rangeOf(at)}
}

// workspaceEdit names the version of each open document where the editor lets
// it, so that an edit is refused rather than applied to other text.
func (v *view) workspaceEdit(edits []syntax.Edit) *protocol.WorkspaceEdit {
	byPath := map[string][]protocol.TextEdit{}
	// At one place, the protocol wants insertions before a replacement.
	byPlace := func(a, b syntax.Edit) int { return a.Start + a.End - b.Start - b.End }
	for _, edit := range slices.SortedStableFunc(slices.Values(edits), byPlace) {
		byPath[edit.Path] = append(byPath[edit.Path], protocol.TextEdit{Range: v.rangeOf(edit.Location), NewText: edit.Text})
	}
	all := &protocol.WorkspaceEdit{}
	if !v.client.versionedEdits {
		all.Changes = map[uri.URI][]protocol.TextEdit{}
		for path, made := range byPath {
			all.Changes[v.uriOf(v.snapshot, path)] = made
		}
		return all
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI = v.uriOf(v.snapshot, path)
		if document := v.snapshot.Document(path); document != nil {
			change.TextDocument.Version = &document.Version
		}
		for i := range byPath[path] {
			change.Edits = append(change.Edits, &byPath[path][i])
		}
		all.DocumentChanges = append(all.DocumentChanges, change)
	}
	return all
}
