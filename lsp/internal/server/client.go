package server

import (
	"slices"

	"go.lsp.dev/protocol"

	"pulumi-k8s-lsp/lsp/internal/position"
)

// client is what the editor announced that it can do. Whatever the protocol
// makes optional is sent only if a field here allows it.
type client struct {
	encoding position.Encoding

	// pulls means that the editor asks for the diagnostics of open documents.
	pulls, refreshes                   bool
	relatedInformation, ruleLinks      bool
	answersSettings, registersSettings bool
	refreshesHints                     bool
	watchesFiles, showsProgress        bool
	versionedEdits, appliesEdits       bool
	registersRename, preparesRename    bool
	// actionLiterals means that a code action may carry its edit. Otherwise it must be a command.
	actionLiterals, preferredActions bool

	hoverMarkup   protocol.MarkupKind
	nestedSymbols bool
	// outlineKinds and searchKinds are the symbol kinds beyond those that every editor knows.
	outlineKinds, searchKinds []protocol.SymbolKind

	completion completionSupport
}

type completionSupport struct {
	snippets, preselect           bool
	deprecatedTag, deprecatedFlag bool
	markup                        protocol.MarkupKind
	kinds                         []protocol.CompletionItemKind
	insertModes                   []protocol.InsertTextMode
	// suggestAgain is the editor's own command that opens the completions, or "".
	suggestAgain string
}

func clientOf(all protocol.ClientCapabilities) client {
	text, space := orZero(all.TextDocument), orZero(all.Workspace)
	pushed, pulled := orZero(text.PublishDiagnostics), orZero(text.Diagnostic)
	actions, outline := orZero(text.CodeAction), orZero(text.DocumentSymbol)
	c := client{
		encoding:           protocol.PositionEncodingKindUTF16,
		refreshes:          orZero(orZero(space.Diagnostics).RefreshSupport),
		refreshesHints:     orZero(orZero(space.InlayHint).RefreshSupport),
		relatedInformation: orZero(pushed.RelatedInformation) || orZero(pulled.RelatedInformation),
		ruleLinks:          orZero(pushed.CodeDescriptionSupport) || orZero(pulled.CodeDescriptionSupport),
		answersSettings:    orZero(space.Configuration),
		registersSettings:  orZero(orZero(space.DidChangeConfiguration).DynamicRegistration),
		watchesFiles:       orZero(orZero(space.DidChangeWatchedFiles).DynamicRegistration),
		showsProgress:      orZero(orZero(all.Window).WorkDoneProgress),
		versionedEdits:     orZero(orZero(space.WorkspaceEdit).DocumentChanges),
		appliesEdits:       orZero(space.ApplyEdit),
		registersRename:    orZero(orZero(text.Rename).DynamicRegistration),
		preparesRename:     orZero(orZero(text.Rename).PrepareSupport),
		actionLiterals:     actions.CodeActionLiteralSupport.CodeActionKind.ValueSet != nil,
		preferredActions:   orZero(actions.IsPreferredSupport),
		hoverMarkup:        preferred(orZero(text.Hover).ContentFormat),
		nestedSymbols:      orZero(outline.HierarchicalDocumentSymbolSupport),
		outlineKinds:       orZero(outline.SymbolKind).ValueSet,
		searchKinds:        orZero(orZero(space.Symbol).SymbolKind).ValueSet,
		completion:         completionSupportOf(all),
	}
	// An editor that cannot be told to ask again would miss what a change in another file brings.
	c.pulls = text.Diagnostic != nil && (c.refreshes || text.PublishDiagnostics == nil)
	if slices.Contains(orZero(all.General).PositionEncodings, protocol.PositionEncodingKindUTF8) {
		c.encoding = protocol.PositionEncodingKindUTF8
	}
	return c
}

func completionSupportOf(all protocol.ClientCapabilities) completionSupport {
	completion := orZero(orZero(all.TextDocument).Completion)
	item := orZero(completion.CompletionItem)
	support := completionSupport{
		snippets:       orZero(item.SnippetSupport),
		preselect:      orZero(item.PreselectSupport),
		deprecatedTag:  slices.Contains(item.TagSupport.ValueSet, protocol.CompletionItemTagDeprecated),
		deprecatedFlag: orZero(item.DeprecatedSupport),
		markup:         preferred(item.DocumentationFormat),
		kinds:          orZero(completion.CompletionItemKind).ValueSet,
		insertModes:    item.InsertTextModeSupport.ValueSet,
	}
	var own struct {
		SuggestCommand string `json:"suggestCommand"`
	}
	if protocol.Unmarshal(all.Experimental, &own) == nil {
		support.suggestAgain = own.SuggestCommand
	}
	return support
}

func preferred(formats []protocol.MarkupKind) protocol.MarkupKind {
	if len(formats) > 0 && formats[0] == protocol.MarkupKindMarkdown {
		return protocol.MarkupKindMarkdown
	}
	return protocol.MarkupKindPlainText
}

// ifAnnounced returns wanted if the editor listed it, and else the fallback.
func ifAnnounced[T comparable](announced []T, wanted, fallback T) T {
	if slices.Contains(announced, wanted) {
		return wanted
	}
	return fallback
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}
