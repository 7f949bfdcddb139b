package server

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"
)

func (s *server) inlayHint(ctx context.Context, params *protocol.InlayHintParams) ([]protocol.InlayHint, error) {
	v, err := s.begin(ctx, params.TextDocument.URI)
	if err != nil || v.isProgram() {
		return nil, err
	}
	if err := s.session.AwaitEdits(ctx); err != nil {
		return nil, err
	}
	hints := []protocol.InlayHint{}
	start, end := v.offset(params.Range.Start), v.offset(params.Range.End)
	for _, hint := range v.assist().InlayHints() {
		if start <= hint.Offset && hint.Offset <= end {
			at := v.mapper(v.document.Path).Range(hint.Offset, hint.Offset).Start
			hints = append(hints, protocol.InlayHint{Position: at, Label: protocol.String(hint.Label), PaddingLeft: new(true)})
		}
	}
	return hints, nil
}

// refreshInlayHints makes the editor ask again, if a file that was checked is an open template. Its hints rest on other files.
func (s *server) refreshInlayHints(checked string) {
	if s.client.refreshesHints && strings.Contains(checked, "/templates/") {
		s.refresh(protocol.MethodWorkspaceInlayHintRefresh, &s.published.hintRefreshes)
	}
}
