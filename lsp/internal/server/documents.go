package server

import (
	"errors"
	"runtime"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/workspace"
	"pulumi-k8s-lsp/lsp/internal/position"
)

const byteOrderMark = "\ufeff"

var errNotOpen = errors.New("the document is not open")

// didOpenParams keeps the URI as the editor spells it, which the library's type does not.
type didOpenParams struct {
	TextDocument struct {
		URI        string `json:"uri"`
		LanguageID string `json:"languageId"`
		Version    int32  `json:"version"`
		Text       string `json:"text"`
	} `json:"textDocument"`
}

func (s *server) didOpen(params *didOpenParams) error {
	opened := params.TextDocument
	canonical, err := uri.Parse(opened.URI)
	if err != nil {
		return err
	}
	if s.paths[canonical] == "" {
		s.paths[canonical] = s.identify(canonical)
	}
	s.session.Put(&workspace.Document{
		File: engine.File{Path: s.paths[canonical], Text: strings.TrimPrefix(opened.Text, byteOrderMark), Language: opened.LanguageID},
		Name: opened.URI, Version: opened.Version,
	})
	return nil
}

func (s *server) identify(name uri.URI) string {
	if given, isFile := pathOf(name, runtime.GOOS); isFile {
		// A file that is open under two names, through a link, has two texts.
		if identity := s.session.Admit(given); s.session.Snapshot().Document(identity) == nil {
			return identity
		}
	}
	return unsavedPath(name)
}

func (s *server) didChange(params *protocol.DidChangeTextDocumentParams) error {
	before := s.session.Snapshot().Document(s.paths[params.TextDocument.URI])
	if before == nil {
		return errNotOpen
	}
	after := *before
	after.Version = params.TextDocument.Version
	for _, change := range params.ContentChanges {
		switch change := change.(type) {
		case *protocol.TextDocumentContentChangePartial:
			start, end := position.NewMapper(after.Text, s.client.encoding).Offsets(change.Range)
			after.Text = after.Text[:start] + change.Text + after.Text[end:]
		case *protocol.TextDocumentContentChangeWholeDocument:
			after.Text = strings.TrimPrefix(change.Text, byteOrderMark)
		}
	}
	s.session.Put(&after)
	// The check would otherwise queue behind this goroutine's blocking read, for milliseconds if no core is idle.
	runtime.Gosched()
	return nil
}

func (s *server) didSave(params *protocol.DidSaveTextDocumentParams) error {
	if path := s.paths[params.TextDocument.URI]; path != "" && !s.client.watchesFiles {
		s.session.Changed([]string{path})
		s.session.Rescan()
	}
	return nil
}

func (s *server) didClose(params *protocol.DidCloseTextDocumentParams) error {
	s.session.Close(s.paths[params.TextDocument.URI])
	delete(s.paths, params.TextDocument.URI)
	return nil
}

func (s *server) didChangeWatchedFiles(params *protocol.DidChangeWatchedFilesParams) error {
	paths := make([]string, 0, len(params.Changes))
	for _, change := range params.Changes {
		if path, isFile := pathOf(change.URI, runtime.GOOS); isFile {
			paths = append(paths, path)
		}
	}
	s.session.Changed(paths)
	return nil
}

func (s *server) didChangeWorkspaceFolders(params *protocol.DidChangeWorkspaceFoldersParams) error {
	added, removed := foldersOf(params.Event.Added), foldersOf(params.Event.Removed)
	s.mu.Lock()
	defer s.mu.Unlock()
	s.folders = slices.DeleteFunc(s.folders, func(known folder) bool {
		return slices.ContainsFunc(slices.Concat(added, removed), func(named folder) bool { return named.path == known.path })
	})
	s.folders = append(s.folders, added...)
	s.session.Configure(s.folderPaths(), s.options())
	return nil
}
