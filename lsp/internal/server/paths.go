package server

import (
	"net/url"
	"path"
	"runtime"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"pulumi-k8s-lsp/internal/workspace"
)

// folder is a workspace folder: its path as the editor names it, and with links followed.
type folder struct{ path, identity string }

func foldersOf(given []protocol.WorkspaceFolder) (folders []folder) {
	for _, each := range given {
		if path, ok := pathOf(each.URI, runtime.GOOS); ok {
			folders = append(folders, folder{path, workspace.Identify(path)})
		}
	}
	return folders
}

// folderPaths needs the lock held.
func (s *server) folderPaths() (paths []string) {
	for _, each := range s.folders {
		paths = append(paths, each.path)
	}
	return paths
}

// pathOf returns the slash-separated path that a URI names on an operating
// system. The root does not count: Neovim gives that name to a new buffer.
func pathOf(name uri.URI, system string) (string, bool) {
	host, file := name.Authority(), path.Clean("/"+name.Path())
	switch isLocal := host == "" || host == "localhost"; {
	case !name.IsFile() || file == "/" || !isLocal && system != "windows":
		return "", false
	case !isLocal:
		return "//" + host + file, true
	case system == "windows" && len(file) >= 3 && file[2] == ':':
		return strings.ToUpper(file[1:2]) + file[2:], true
	}
	return file, true
}

// uriOfPath is the reverse of pathOf.
func uriOfPath(file string) uri.URI {
	name := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(file, "/")}
	if share, isRemote := strings.CutPrefix(file, "//"); isRemote {
		name.Host, name.Path, _ = strings.Cut(share, "/")
	}
	return uri.URI(name.String())
}

// unsavedPath makes up a path for a document that has no file. No workspace holds it.
func unsavedPath(name uri.URI) string { return "/" + url.PathEscape(string(name)) }

// uriOf names a file as the editor does, even through a linked folder.
func (s *server) uriOf(snapshot *workspace.Snapshot, file string) uri.URI {
	if document := snapshot.Document(file); document != nil {
		return uri.URI(document.Name)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, each := range s.folders {
		if rest, inside := strings.CutPrefix(file, each.identity+"/"); inside {
			return uriOfPath(each.path + "/" + rest)
		}
	}
	return uriOfPath(file)
}
