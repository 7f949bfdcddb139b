package pulumi

import (
	"cmp"
	"path"
	"strings"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"

	"pulumi-k8s-lsp/internal/files"
)

// goModule is what a folder's go.mod says. The zero value is that of a folder without one.
type goModule struct {
	path     string
	versions []module.Version
	// replaced gives the folders that stand in for other modules.
	replaced map[string]string
}

var goModules, goWorkspaces files.Memo[string, goModule]

func goModuleAt(workspace files.Reader, folder string) goModule {
	return goModules.Get(workspace, folder, func(workspace files.Reader, folder string) (own goModule) {
		text := readIfFile(workspace, path.Join(folder, "go.mod"))
		// One that does not parse, as with a directive of a later Go, still has its name.
		own.path = modfile.ModulePath([]byte(text))
		if parsed, err := modfile.Parse("", []byte(text), nil); err == nil {
			for _, required := range parsed.Require {
				own.versions = append(own.versions, required.Mod)
			}
			own.replaced = localReplacements(folder, parsed.Replace)
		}
		return own
	})
}

// goWorkspaceAt returns the modules that a folder's go.work uses or replaces.
func goWorkspaceAt(workspace files.Reader, folder string) goModule {
	return goWorkspaces.Get(workspace, folder, func(workspace files.Reader, folder string) (own goModule) {
		if parsed, err := modfile.ParseWork("", []byte(readIfFile(workspace, path.Join(folder, "go.work"))), nil); err == nil {
			own.replaced = localReplacements(folder, parsed.Replace)
			for _, used := range parsed.Use {
				member := files.PathFrom(folder, used.Path)
				own.replaced[goModuleAt(workspace, member).path] = member
			}
		}
		return own
	})
}

func localReplacements(folder string, replacements []*modfile.Replace) map[string]string {
	folders := map[string]string{}
	for _, replacement := range replacements {
		if modfile.IsDirectoryPath(replacement.New.Path) {
			folders[replacement.Old.Path] = files.PathFrom(folder, replacement.New.Path)
		}
	}
	return folders
}

func (s goSDK) find(workspace files.Reader, from, imported string) string {
	top := files.Above(workspace, from, "go.mod")
	if library := s.library(imported)[0]; top == "" || library == "@pulumi" || library == "@kubernetes" {
		return ""
	}
	own, shared := goModuleAt(workspace, top), goModule{}
	if above := files.Above(workspace, from, "go.work"); above != "" {
		shared = goWorkspaceAt(workspace, above)
	}
	// The longest module path wins.
	for name := imported; name != "." && name != "/"; name = path.Dir(name) {
		folder := cmp.Or(shared.replaced[name], own.replaced[name])
		if name == own.path {
			folder = top
		}
		if pkg := path.Join(folder, strings.TrimPrefix(imported, name)); folder != "" && len(s.filesOf(workspace, pkg)) > 0 {
			return pkg
		}
	}
	return ""
}
