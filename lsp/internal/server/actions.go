package server

import (
	"context"
	"slices"
	"strings"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// fixAll is the kind of action that editors run on save.
const fixAll = protocol.CodeActionKindSourceFixAll + "." + name

// applyEditCommand carries a code action's edit for an editor that takes only commands.
const applyEditCommand = name + ".applyEdit"

func (s *server) codeAction(ctx context.Context, params *protocol.CodeActionParams) ([]protocol.CommandOrCodeAction, error) {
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
			actions = append(actions, protocol.CodeAction{
				Title: "Apply all safe Kubernetes fixes", Kind: new(fixAll), Edit: v.workspaceEdit(edits),
			})
		}
	}
	return s.client.offerActions(actions), ctx.Err()
}

// offerActions puts actions in the form that the editor takes.
func (c client) offerActions(actions []protocol.CodeAction) []protocol.CommandOrCodeAction {
	offered := []protocol.CommandOrCodeAction{}
	for _, action := range actions {
		if !c.preferredActions {
			action.IsPreferred = nil
		}
		if c.actionLiterals {
			offered = append(offered, &action)
		} else if c.appliesEdits {
			request := rawJSON(&protocol.ApplyWorkspaceEditParams{Label: &action.Title, Edit: *action.Edit})
			offered = append(offered, &protocol.Command{
				Title: action.Title, Command: applyEditCommand, Arguments: []protocol.LSPAny{request},
			})
		}
	}
	return offered
}

// applyEdit hands the edit of a command that offerActions made back to the editor.
func (s *server) applyEdit(ctx context.Context, arguments []protocol.LSPAny) error {
	var request protocol.ApplyWorkspaceEditParams
	if len(arguments) != 1 || protocol.Unmarshal(arguments[0], &request) != nil {
		return jsonrpc2.Errorf(jsonrpc2.InvalidParams, "the argument of %s must be that of a code action", applyEditCommand)
	}
	yield(ctx)
	s.call(protocol.MethodWorkspaceApplyEdit, &request, nil)
	return nil
}

// quickFixes offers the fixes of the findings in a range. If there are none, it offers those on the
// range's lines, since in a terminal editor the cursor is seldom on the exact word.
func (v *view) quickFixes(all []*rules.Finding, within protocol.Range) (actions []protocol.CodeAction) {
	offer := func(title string, edits []syntax.Edit, preferred bool, findings ...*rules.Finding) {
		actions = append(actions, protocol.CodeAction{
			Title: title, Kind: new(protocol.CodeActionKindQuickFix), IsPreferred: &preferred,
			Diagnostics: v.diagnostics(findings), Edit: v.workspaceEdit(edits),
		})
	}
	lines := protocol.Range{
		Start: protocol.Position{Line: within.Start.Line}, End: protocol.Position{Line: within.End.Line, Character: 1 << 30},
	}
	for _, searched := range []protocol.Range{within, lines} {
		start, end := v.mapper(v.document.Path).Offsets(searched)
		findings := slices.DeleteFunc(slices.Clone(all), func(f *rules.Finding) bool {
			return f.Location.End < start || end < f.Location.Start
		})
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
