package server

import (
	"context"
	"errors"
	"hash/maphash"
	"strconv"
	"sync/atomic"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/workspace"
)

// publications remembers what the editor was told of each file. Only Checked touches byPath.
type publications struct {
	seed   maphash.Seed
	byPath map[string]publication
	// These count the refreshes that are due, but have not been requested of the editor yet.
	refreshes, hintRefreshes atomic.Int32
}

type publication struct {
	name uri.URI
	// document is nil for a closed file.
	document *workspace.Document
	digest   uint64
	// shown means that diagnostics were pushed, and must be cleared some day.
	shown bool
}

// Checked publishes a file's findings, unless the editor has the same ones already.
func (s *server) Checked(snapshot *workspace.Snapshot, path string, findings []*rules.Finding) {
	diagnostics := s.viewOf(snapshot).diagnostics(findings)
	before := s.published.byPath[path]
	now := publication{name: s.uriOf(snapshot, path), document: snapshot.Document(path), digest: s.digest(diagnostics)}
	pulled := s.client.pulls && now.document != nil
	now.shown = !pulled && len(diagnostics) > 0
	if now.document == nil && !now.shown {
		delete(s.published.byPath, path)
	} else {
		s.published.byPath[path] = now
	}

	if now.document != nil && now.document == before.document {
		s.refreshInlayHints(path)
	}
	if before.shown && (pulled || now.name != before.name) {
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, &protocol.PublishDiagnosticsParams{
			URI: before.name, Diagnostics: []protocol.Diagnostic{},
		})
		before.shown = false
	}
	switch {
	case pulled:
		// After an edit, the editor asks by itself.
		if now.document == before.document && now.digest != before.digest {
			s.refreshDiagnostics()
		}
	case now != before && (now.document != nil || now.shown || before.shown):
		params := &protocol.PublishDiagnosticsParams{URI: now.name, Diagnostics: diagnostics}
		if now.document != nil {
			params.Version.Set(now.document.Version)
		}
		s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
	}
}

// refreshDiagnostics makes the editor pull again.
func (s *server) refreshDiagnostics() {
	if s.client.refreshes {
		s.refresh(protocol.MethodWorkspaceDiagnosticRefresh, &s.published.refreshes)
	}
}

// refresh makes the editor ask again, with at most one request of a method under way.
func (s *server) refresh(method string, pending *atomic.Int32) {
	if pending.Add(1) > 1 {
		return
	}
	go func() {
		for reasons := int32(1); reasons > 0; reasons = pending.Add(-reasons) {
			s.call(method, nil, nil)
		}
	}()
}

func (s *server) digest(diagnostics []protocol.Diagnostic) uint64 {
	return maphash.Bytes(s.published.seed, rawJSON(&protocol.PublishDiagnosticsParams{Diagnostics: diagnostics}))
}

// diagnostic answers an editor that pulls.
func (s *server) diagnostic(ctx context.Context, params *protocol.DocumentDiagnosticParams) (any, error) {
	v, err := s.begin(ctx, params.TextDocument.URI)
	if errors.Is(err, errNotOpen) {
		// Editors ask about a tab before they open its document.
		return &protocol.FullDocumentDiagnosticReport{Kind: "full", Items: []protocol.Diagnostic{}}, nil
	}
	verdict, err := v.verdict(ctx)
	if errors.Is(err, protocol.ErrContentModified) {
		return nil, &jsonrpc2.Error{
			Code: jsonrpc2.Code(protocol.LSPErrorCodesServerCancelled), Message: "the document has changed",
			Data: jsonrpc2.RawMessage(rawJSON(&protocol.DiagnosticServerCancellationData{RetriggerRequest: true})),
		}
	} else if err != nil {
		return nil, err
	}
	diagnostics := v.diagnostics(verdict.Findings)
	id := strconv.FormatUint(s.digest(diagnostics), 36)
	if id == orZero(params.PreviousResultID) {
		return &protocol.UnchangedDocumentDiagnosticReport{Kind: "unchanged", ResultID: id}, nil
	}
	return &protocol.FullDocumentDiagnosticReport{Kind: "full", ResultID: &id, Items: diagnostics}, nil
}

// diagnostics leave the fixes out: those may hold a Secret's value, and editors log and share diagnostics.
func (v *view) diagnostics(findings []*rules.Finding) []protocol.Diagnostic {
	all := make([]protocol.Diagnostic, len(findings))
	for i, finding := range findings {
		all[i] = protocol.Diagnostic{
			Range: v.rangeOf(finding.Location), Severity: protocol.DiagnosticSeverity(finding.Severity),
			Code: protocol.String(finding.Rule.ID), Source: protocol.NewOptional(name), Message: protocol.String(finding.Message),
		}
		if v.client.ruleLinks {
			all[i].CodeDescription.Href = v.pages.link(finding.Rule)
		}
		if !v.client.relatedInformation {
			continue
		}
		for _, related := range finding.Related {
			all[i].RelatedInformation = append(all[i].RelatedInformation,
				protocol.DiagnosticRelatedInformation{Location: v.location(related.Location), Message: related.Message})
		}
	}
	return all
}
