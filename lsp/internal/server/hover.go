package server

import (
	"context"

	"go.lsp.dev/protocol"

	"pulumi-k8s-lsp/internal/assist"
)

func (s *server) hover(ctx context.Context, params *protocol.HoverParams) (any, error) {
	v, err := s.begin(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	if err := s.session.AwaitEdits(ctx); err != nil {
		return nil, err
	}
	hover := v.assist().HoverAt(v.offset(params.Position))
	if field, at := s.session.LiveAt(v.document, v.offset(params.Position)); field != nil {
		hover = hover.WithLive(field, at)
	}
	if hover == nil {
		return nil, nil
	}
	return &protocol.Hover{Contents: markup(hover.Prose, s.client.hoverMarkup), Range: new(v.rangeOf(hover.Location))}, nil
}

func markup(prose assist.Prose, kind protocol.MarkupKind) *protocol.MarkupContent {
	if kind == protocol.MarkupKindMarkdown {
		return &protocol.MarkupContent{Kind: kind, Value: prose.Markdown}
	}
	return &protocol.MarkupContent{Kind: kind, Value: prose.Plain}
}
