package server

import (
	"context"
	"fmt"
	"path/filepath"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"

	"pulumi-k8s-lsp/internal/workspace"
)

func (s *server) initialize(_ context.Context, params *protocol.InitializeParams) (*protocol.InitializeResult, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session != nil || s.ctx.Err() != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "initialize may be sent only once")
	}
	s.client = clientOf(params.Capabilities)
	// A process that cannot be seen from here is outside the server's container, not dead.
	if id := orZero(params.ProcessID); id > 0 {
		s.exitWith(int(id))
	}
	s.folders = foldersOf(rootsOf(params))
	s.settings.initial = params.InitializationOptions
	s.session = workspace.NewSession(s, s.folderPaths(), s.options())
	return &protocol.InitializeResult{
		Capabilities: s.capabilities(),
		ServerInfo:   protocol.ServerInfo{Name: name, Version: protocol.NewOptional(s.version)},
	}, nil
}

// rootsOf reads the newest of the protocol's three ways to name the workspace that the editor used.
//
//nolint:staticcheck // Some editors send only the deprecated fields.
func rootsOf(params *protocol.InitializeParams) []protocol.WorkspaceFolder {
	folders, _ := params.WorkspaceFolders.Get()
	rootPath, _ := params.RootPath.Get()
	switch {
	case len(folders) > 0:
		return folders
	case orZero(params.RootURI) != "":
		return []protocol.WorkspaceFolder{{URI: *params.RootURI}}
	case filepath.IsAbs(rootPath):
		return []protocol.WorkspaceFolder{{URI: uriOfPath(filepath.ToSlash(rootPath))}}
	}
	return nil
}

func (s *server) capabilities() protocol.ServerCapabilities {
	yes := protocol.Boolean(true)
	all := protocol.ServerCapabilities{
		PositionEncoding: s.client.encoding,
		TextDocumentSync: &protocol.TextDocumentSyncOptions{
			OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindIncremental), Save: yes,
		},
		CompletionProvider:      &protocol.CompletionOptions{TriggerCharacters: []string{" ", ".", "{"}, ResolveProvider: new(true)},
		HoverProvider:           yes,
		InlayHintProvider:       yes,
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
	switch {
	case s.client.actionLiterals:
		kinds := []protocol.CodeActionKind{protocol.CodeActionKindQuickFix, fixAll}
		all.CodeActionProvider = &protocol.CodeActionOptions{CodeActionKinds: kinds}
	case s.client.appliesEdits:
		all.CodeActionProvider = yes
		all.ExecuteCommandProvider.Commands = append(commandNames(), applyEditCommand)
	}
	switch {
	case s.client.registersRename:
	case s.client.preparesRename:
		all.RenameProvider = &protocol.RenameOptions{PrepareProvider: new(true)}
	default:
		all.RenameProvider = yes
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
		watchers := protocol.DidChangeWatchedFilesRegistrationOptions{
			Watchers: []protocol.FileSystemWatcher{{GlobPattern: protocol.Pattern("**/*")}},
		}
		registrations = append(registrations, protocol.Registration{
			ID: "files", Method: protocol.MethodWorkspaceDidChangeWatchedFiles, RegisterOptions: rawJSON(&watchers),
		})
	}
	if s.client.registersSettings {
		registrations = append(registrations, protocol.Registration{
			ID: "settings", Method: protocol.MethodWorkspaceDidChangeConfiguration,
			RegisterOptions: rawJSON(map[string]string{"section": name}),
		})
	}
	if s.client.registersRename {
		// In a program, editors would show our refusal beside the answer of the language's own server.
		options := fmt.Appendf(nil, `{"prepareProvider": %t, "documentSelector": [
			{"language": "yaml"}, {"language": "helm"}, {"language": "json"}, {"pattern": "**/*.{yaml,yml}"}]}`,
			s.client.preparesRename)
		registrations = append(registrations, protocol.Registration{
			ID: "rename", Method: protocol.MethodTextDocumentRename, RegisterOptions: options,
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
