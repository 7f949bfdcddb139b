package server

import (
	"context"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// handler answers a request, or applies a notification.
type handler func(s *server, ctx context.Context, params []byte) (any, error)

// route returns the handler of a method, or nil.
func route(method string) handler {
	switch method {
	case protocol.MethodInitialize:
		return request((*server).initialize)
	case protocol.MethodInitialized:
		return (*server).initialized
	case protocol.MethodShutdown:
		return (*server).shutdown
	case protocol.MethodCancelRequest:
		return notification((*server).cancelRequest)

	case protocol.MethodTextDocumentDidOpen:
		return notification((*server).didOpen)
	case protocol.MethodTextDocumentDidChange:
		return notification((*server).didChange)
	case protocol.MethodTextDocumentDidSave:
		return notification((*server).didSave)
	case protocol.MethodTextDocumentDidClose:
		return notification((*server).didClose)
	case protocol.MethodWorkspaceDidChangeWatchedFiles:
		return notification((*server).didChangeWatchedFiles)
	case protocol.MethodWorkspaceDidChangeWorkspaceFolders:
		return notification((*server).didChangeWorkspaceFolders)
	case protocol.MethodWorkspaceDidChangeConfiguration:
		return notification((*server).didChangeConfiguration)

	case protocol.MethodTextDocumentDiagnostic:
		return request((*server).diagnostic)
	case protocol.MethodTextDocumentCodeAction:
		return request((*server).codeAction)
	case protocol.MethodTextDocumentCompletion:
		return request((*server).completion)
	case protocol.MethodCompletionItemResolve:
		return request((*server).resolveCompletion)
	case protocol.MethodTextDocumentHover:
		return request((*server).hover)
	case protocol.MethodTextDocumentInlayHint:
		return request((*server).inlayHint)
	case protocol.MethodTextDocumentDefinition:
		return request((*server).definition)
	case protocol.MethodTextDocumentReferences:
		return request((*server).references)
	case protocol.MethodTextDocumentPrepareRename:
		return request((*server).prepareRename)
	case protocol.MethodTextDocumentRename:
		return request((*server).rename)
	case protocol.MethodTextDocumentDocumentSymbol:
		return request((*server).documentSymbol)
	case protocol.MethodTextDocumentFoldingRange:
		return request((*server).foldingRange)
	case protocol.MethodTextDocumentSelectionRange:
		return request((*server).selectionRange)
	case protocol.MethodWorkspaceSymbol:
		return request((*server).workspaceSymbol)
	case protocol.MethodWorkspaceExecuteCommand:
		return request((*server).executeCommand)
	}
	return nil
}

func request[P, R any](answer func(*server, context.Context, *P) (R, error)) handler {
	return func(s *server, ctx context.Context, raw []byte) (any, error) {
		var params P
		if err := protocol.Unmarshal(raw, &params); err != nil {
			return nil, jsonrpc2.Errorf(jsonrpc2.InvalidParams, "malformed parameters: %v", err)
		}
		return answer(s, ctx, &params)
	}
}

func notification[P any](apply func(*server, *P) error) handler {
	return request(func(s *server, _ context.Context, params *P) (any, error) { return nil, apply(s, params) })
}
