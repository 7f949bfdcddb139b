package server

import (
	"context"

	"go.lsp.dev/protocol"

	"pulumi-k8s-lsp/internal/assist"
	"pulumi-k8s-lsp/internal/syntax"
)

func (s *server) documentSymbol(ctx context.Context, params *protocol.DocumentSymbolParams) (any, error) {
	v, err := s.begin(ctx, params.TextDocument.URI)
	if err != nil || v.isProgram() {
		return nil, err
	}
	if s.client.nestedSymbols {
		return v.nested(v.assist().Outline()), nil
	}
	return v.flat(v.assist().Outline(), s.client.outlineKinds), nil
}

func (s *server) workspaceSymbol(ctx context.Context, params *protocol.WorkspaceSymbolParams) ([]protocol.SymbolInformation, error) {
	yield(ctx)
	if err := s.session.AwaitIndex(ctx); err != nil {
		return nil, err
	}
	v := s.viewOf(s.session.Snapshot())
	return v.flat(assist.Search(v.snapshot.Known, params.Query), s.client.searchKinds), nil
}

func (v *view) nested(symbols []assist.Symbol) (all []protocol.DocumentSymbol) {
	for _, symbol := range symbols {
		all = append(all, protocol.DocumentSymbol{
			Name: symbol.Name, Detail: &symbol.Detail, Kind: symbolKind(symbol, v.client.outlineKinds),
			Range: v.rangeOf(symbol.Whole), SelectionRange: v.rangeOf(symbol.Heading), Children: v.nested(symbol.Children),
		})
	}
	return all
}

// flat leaves out the parts of objects, which mean nothing without their nesting.
func (v *view) flat(symbols []assist.Symbol, kinds []protocol.SymbolKind) (all []protocol.SymbolInformation) {
	for _, symbol := range symbols {
		all = append(all, protocol.SymbolInformation{
			BaseSymbolInformation: protocol.BaseSymbolInformation{
				Name: symbol.Name, Kind: symbolKind(symbol, kinds), ContainerName: &symbol.Detail,
			},
			Location: v.location(symbol.Heading),
		})
	}
	return all
}

func symbolKind(symbol assist.Symbol, announced []protocol.SymbolKind) protocol.SymbolKind {
	switch {
	case symbol.IsObject:
		return protocol.SymbolKindClass
	case symbol.Kind == syntax.Mapping:
		return ifAnnounced(announced, protocol.SymbolKindObject, protocol.SymbolKindField)
	case symbol.Kind == syntax.List:
		return protocol.SymbolKindArray
	}
	return protocol.SymbolKindProperty
}

// foldingRange answers null for a file with no Kubernetes content, so that the editor folds by its own means.
func (s *server) foldingRange(ctx context.Context, params *protocol.FoldingRangeParams) (any, error) {
	v, err := s.begin(ctx, params.TextDocument.URI)
	if err != nil || v.isProgram() {
		return nil, err
	}
	var folds []protocol.FoldingRange
	for _, fold := range v.assist().Folds() {
		lines := v.rangeOf(fold)
		if lines.End.Character == 0 && lines.End.Line > 0 {
			lines.End.Line--
		}
		if lines.End.Line > lines.Start.Line {
			folds = append(folds, protocol.FoldingRange{StartLine: lines.Start.Line, EndLine: lines.End.Line})
		}
	}
	if folds == nil {
		return nil, nil
	}
	return folds, nil
}

func (s *server) selectionRange(ctx context.Context, params *protocol.SelectionRangeParams) (any, error) {
	v, err := s.begin(ctx, params.TextDocument.URI)
	if err != nil || v.isProgram() {
		return nil, err
	}
	selections := make([]protocol.SelectionRange, len(params.Positions))
	for i, at := range params.Positions {
		if ctx.Err() != nil {
			return nil, ctx.Err()
		}
		selection, offset := &selections[i], v.offset(at)
		selection.Range = v.mapper(v.document.Path).Range(offset, offset)
		for depth, wider := range v.assist().Selections(offset) {
			if depth > 0 {
				selection.Parent = &protocol.SelectionRange{}
				selection = selection.Parent
			}
			selection.Range = v.rangeOf(wider)
		}
	}
	return selections, nil
}
