package server

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// fixAll is the kind of action that editors run on save.
const fixAll = protocol.CodeActionKindSourceFixAll + "." + name

func (s *server) codeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CodeAction, error) {
	v, err := s.begin(ctx, params.TextDocument.URI)
	if err != nil {
		return nil, err
	}
	verdict, err := v.verdict(ctx)
	if err != nil {
		return nil, err
	}
	only := params.Context.Only
	wants := func(kind protocol.CodeActionKind) bool {
		return len(only) == 0 || slices.ContainsFunc(only, func(asked protocol.CodeActionKind) bool {
			return strings.HasPrefix(string(kind)+".", string(asked)+".")
		})
	}

	actions := []protocol.CodeAction{}
	if wants(protocol.CodeActionKindQuickFix) {
		actions = append(actions, v.quickFixes(verdict.Findings, params.Range)...)
	}
	// Editors ask whenever the cursor moves, and then show no action of this kind.
	if wants(fixAll) && (len(only) > 0 || params.Context.TriggerKind != protocol.CodeActionTriggerKindAutomatic) {
		if edits := s.session.FixAll(ctx, verdict); len(edits) > 0 {
			actions = append(actions, protocol.CodeAction{Title: "Apply all safe Kubernetes fixes", Kind: new(fixAll), Edit: v.workspaceEdit(edits)})
		}
	}
	return actions, ctx.Err()
}

// quickFixes offers what can be done about the findings in a range or, if
// nothing, on its lines: in a terminal, the cursor is seldom on the very word.
func (v *view) quickFixes(all []*rules.Finding, within protocol.Range) (actions []protocol.CodeAction) {
	offer := func(title string, edits []syntax.Edit, preferred bool, findings ...*rules.Finding) {
		actions = append(actions, protocol.CodeAction{
			Title: title, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: &preferred,
			Diagnostics: v.diagnostics(findings), Edit: v.workspaceEdit(edits),
		})
	}
	lines := protocol.Range{Start: protocol.Position{Line: within.Start.Line}, End: protocol.Position{Line: within.End.Line, Character: 1 << 30}}
	for _, searched := range []protocol.Range{within, lines} {
		start, end := v.mapper(v.document.Path).Offsets(searched)
		findings := slices.DeleteFunc(slices.Clone(all), func(f *rules.Finding) bool { return f.Location.End < start || end < f.Location.Start })
		for _, finding := range findings {
			for i, fix := range finding.Fixes {
				offer(fix.Title, fix.Edits, fix.Safe && i == 0, finding)
			}
		}
		for _, action := range v.assist().Actions(findings) {
			offer(action.Title, action.Edits, false, action.Findings...)
		}
		if len(actions) > 0 {
			break
		}
	}
	return actions
}
