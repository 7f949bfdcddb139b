package server

import (
	"context"
	"slices"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"pulumi-k8s-lsp/internal/workspace"
	"pulumi-k8s-lsp/lsp/internal/position"
)

// client is what the editor can do.
type client struct {
	encoding position.Encoding
	// pulls means that the editor asks for the diagnostics of open documents.
	pulls, refreshes                   bool
	answersSettings, registersSettings bool
	watchesFiles, showsProgress        bool
	versionedEdits, registersRename    bool
	snippets, nestedSymbols            bool
	hoverMarkup, completionMarkup      protocol.MarkupKind
	// suggestAgain is the editor's own command that opens the completions, or "".
	suggestAgain string
}

func clientOf(all protocol.ClientCapabilities) client {
	text, space := orZero(all.TextDocument), orZero(all.Workspace)
	item := orZero(orZero(text.Completion).CompletionItem)
	c := client{
		encoding:          protocol.PositionEncodingKindUTF16,
		refreshes:         orZero(orZero(space.Diagnostics).RefreshSupport),
		answersSettings:   orZero(space.Configuration),
		registersSettings: orZero(orZero(space.DidChangeConfiguration).DynamicRegistration),
		watchesFiles:      orZero(orZero(space.DidChangeWatchedFiles).DynamicRegistration),
		showsProgress:     orZero(orZero(all.Window).WorkDoneProgress),
		versionedEdits:    orZero(orZero(space.WorkspaceEdit).DocumentChanges),
		registersRename:   orZero(orZero(text.Rename).DynamicRegistration),
		snippets:          orZero(item.SnippetSupport),
		nestedSymbols:     orZero(orZero(text.DocumentSymbol).HierarchicalDocumentSymbolSupport),
		hoverMarkup:       preferred(orZero(text.Hover).ContentFormat),
		completionMarkup:  preferred(item.DocumentationFormat),
	}
	// An editor that cannot be told to ask again would miss what a change in another file brings.
	c.pulls = text.Diagnostic != nil && (c.refreshes || text.PublishDiagnostics == nil)
	var own struct {
		SuggestCommand string `json:"suggestCommand"`
	}
	if protocol.Unmarshal(all.Experimental, &own) == nil {
		c.suggestAgain = own.SuggestCommand
	}
	if slices.Contains(orZero(all.General).PositionEncodings, protocol.PositionEncodingKindUTF8) {
		c.encoding = protocol.PositionEncodingKindUTF8
	}
	return c
}

func preferred(formats []protocol.MarkupKind) protocol.MarkupKind {
	if len(formats) > 0 && formats[0] == protocol.MarkupKindMarkdown {
		return protocol.MarkupKindMarkdown
	}
	return protocol.MarkupKindPlainText
}

func orZero[T any](pointer *T) (value T) {
	if pointer != nil {
		value = *pointer
	}
	return value
}

func (s *server) initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil || s.ctx.Err() != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "initialize may be sent only once")
	}
	s.client = clientOf(params.Capabilities)
	given, _ := params.WorkspaceFolders.Get()
	if root := params.RootURI; len(given) == 0 && root != nil { //nolint:staticcheck // Some editors send nothing else.
		given = []protocol.WorkspaceFolder{{URI: *root}}
	}
	s.folders = foldersOf(given)
	s.settings.initial = params.InitializationOptions
	s.session = workspace.NewSession(s, s.folderPaths(), s.options())
	return &protocol.InitializeResult{
		Capabilities: s.capabilities(),
		ServerInfo:   protocol.ServerInfo{Name: name, Version: protocol.NewOptional(s.version)},
	}, nil
}

func (s *server) capabilities() protocol.ServerCapabilities {
	yes := protocol.Boolean(true)
	all := protocol.ServerCapabilities{
		PositionEncoding: s.client.encoding,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes,
		},
		CodeActionProvider:      &protocol.CodeActionOptions{CodeActionKinds: []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, fixAll}},
		CompletionProvider:      &protocol.CompletionOptions{TriggerCharacters: []string{" ", ".", "{"}, ResolveProvider: new(true)},
		HoverProvider:           yes,
		DefinitionProvider:      yes,
		ReferencesProvider:      yes,
		DocumentSymbolProvider:  yes,
		WorkspaceSymbolProvider: yes,
		FoldingRangeProvider:    yes,
		SelectionRangeProvider:  yes,
		ExecuteCommandProvider:  protocol.ExecuteCommandOptions{Commands: commandNames()},
		Workspace: &protocol.WorkspaceOptions{
			WorkspaceFolders: &protocol.WorkspaceFoldersServerCapabilities{Supported: new(true), ChangeNotifications: yes},
		},
	}
	if !s.client.registersRename {
		all.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	}
	if s.client.pulls {
		all.DiagnosticProvider = &protocol.DiagnosticOptions{Identifier: new(name), InterFileDependencies: true}
	}
	return all
}

func (s *server) initialized(context.Context, []byte) (any, error) {
	var registrations []protocol.Registration
	if s.client.watchesFiles {
		// Every name, since a folder that is moved or deleted is announced under its own.
		watchers := protocol.DidChangeWatchedFilesRegistrationOptions{Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*")}}}
		registrations = append(registrations, protocol.Registration{
			ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: rawJSON(&watchers),
		})
	}
	if s.client.registersSettings {
		registrations = append(registrations, protocol.Registration{
			ID: "settings", Method: protocol.MethodWorkspaceDidChangeConfiguration, RegisterOptions: rawJSON(map[string]string{"section": name}),
		})
	}
	if s.client.registersRename {
		// In a program, editors would show our refusal beside the answer of the language's own server.
		registrations = append(registrations, protocol.Registration{
			ID: "rename", Method: protocol.MethodTextDocumentRename, RegisterOptions: protocol.LSPAny(`{"prepareProvider": true, "documentSelector": [
				{"language": "yaml"}, {"language": "helm"}, {"language": "json"}, {"pattern": "**/*.{yaml,yml}"}]}`),
		})
	}
	if len(registrations) > 0 {
		go s.call(protocol.MethodClientRegisterCapability, &protocol.RegistrationParams{Registrations: registrations}, nil)
	}
	if s.client.showsProgress {
		go s.showProgress()
	}
	s.askForSettings()
	return nil, nil
}

func (s *server) shutdown(context.Context, []byte) (any, error) {
	s.shutDown = true
	return nil, nil
}
