package server

import (
	"context"
	"slices"

	"go.lsp.dev/protocol"

	"pulumi-k8s-lsp/internal/assist"
	"pulumi-k8s-lsp/internal/syntax"
)

func (s *server) definition(ctx context.Context, params *protocol.DefinitionParams) ([]protocol.Location, error) {
	return s.locate(ctx, params.TextDocumentPositionParams, assist.Document.Definitions)
}

func (s *server) references(ctx context.Context, params *protocol.ReferenceParams) ([]protocol.Location, error) {
	return s.locate(ctx, params.TextDocumentPositionParams, func(document assist.Document, offset int) []syntax.Location {
		if params.Context.IncludeDeclaration {
			return slices.Concat(document.Definitions(offset), document.References(offset))
		}
		return document.References(offset)
	})
}

func (s *server) locate(
	ctx context.Context, at protocol.TextDocumentPositionParams, find func(assist.Document, int) []syntax.Location,
) ([]protocol.Location, error) {
	v, err := s.begin(ctx, at.TextDocument.URI)
	if err != nil || v.isProgram() {
		return nil, err
	}
	var locations []protocol.Location
	err = v.consistently(ctx, func() error {
		for _, found := range find(v.assist(), v.offset(at.Position)) {
			locations = append(locations, v.location(found))
		}
		return nil
	})
	return locations, err
}

// isProgram reports whether the document is in a programming language, whose own server navigates it.
func (v *view) isProgram() bool { return v.document.IsProgram() }

func (s *server) prepareRename(ctx context.Context, params *protocol.PrepareRenameParams) (prepared any, err error) {
	v, err := s.begin(ctx, params.TextDocument.URI)
	if err != nil || v.isProgram() {
		return nil, err
	}
	err = v.consistently(ctx, func() error {
		name, at, err := v.assist().PrepareRename(v.offset(params.Position))
		if err != nil {
			return refusal(err)
		}
		prepared = &protocol.PrepareRenamePlaceholder{Range: v.rangeOf(at), Placeholder: name}
		return nil
	})
	return prepared, err
}

func (s *server) rename(ctx context.Context, params *protocol.RenameParams) (edit any, err error) {
	v, err := s.begin(ctx, params.TextDocument.URI)
	if err != nil || v.isProgram() {
		return nil, err
	}
	// An editor that does not watch files may have missed a change, and these edits must fit what is saved.
	s.session.Rescan()
	err = v.consistently(ctx, func() error {
		edits, err := v.assist().Rename(v.offset(params.Position), params.NewName)
		if err != nil {
			return refusal(err)
		}
		edit = v.workspaceEdit(edits)
		return nil
	})
	return edit, err
}
