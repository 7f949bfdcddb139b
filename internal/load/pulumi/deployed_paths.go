package pulumi

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/kustomize"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// pathInputs gives the input in which each type names the files that it deploys.
var pathInputs = map[string]string{
	configFileToken: "file", oldConfigFileToken: "file", configGroupToken: "files", oldConfigGroupToken: "files",
	directoryToken: "directory", oldDirectoryToken: "directory",
}

// deployedPaths returns the files or folders that a resource deploys, and those of its paths that cannot be followed. It notes a path that names nothing.
func (r *Resource) deployedPaths() (found []string, unseen []*syntax.Node) {
	key := pathInputs[r.Token]
	visit := func(n *syntax.Node) {
		name, isKnown := n.Str()
		switch {
		case n.Kind == syntax.List || n.Empty():
		case !isKnown || isRemote(name):
			unseen = append(unseen, n)
		default:
			matches := r.Program.glob(name)
			if len(matches) == 0 && !r.noteMissingPath(n) {
				unseen = append(unseen, n)
			}
			found = append(found, matches...)
		}
	}
	if key != "" {
		each(r.Inputs, visit, key)
		eachItem(r.Inputs, visit, key)
	}
	return found, unseen
}

func isRemote(name string) bool {
	host, _, _ := strings.Cut(name, "/")
	return strings.Contains(host, ":") || strings.HasSuffix(host, ".com") || strings.HasSuffix(host, ".org")
}

func (p *Program) glob(pattern string) []string {
	for _, folder := range p.folders {
		if matches := files.Glob(p.project.files, folder, pattern); len(matches) > 0 {
			return matches
		}
	}
	return nil
}

// noteMissingPath reports whether a path that names nothing leads into the workspace, and so is a mistake.
func (r *Resource) noteMissingPath(n *syntax.Node) bool {
	workspace := r.Program.project.files
	missing := files.PathFrom(r.Program.folders[0], n.Text)
	for !files.CanList(workspace, path.Dir(missing)) {
		if missing == path.Dir(missing) {
			return false
		}
		missing = path.Dir(missing)
	}
	entries, _ := workspace.List(path.Dir(missing))
	if _, exists := files.Named(entries, path.Base(missing)); exists {
		// It is a link out of the workspace, or no folder.
		return false
	}
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name)
	}
	r.Program.note(r, func(pass *rules.Pass) {
		effect := "the run fails"
		if files.IsPattern(n.Text) {
			effect = "it deploys nothing"
		}
		finding := pass.Report(pathNotFound, n, "%s names nothing from the program's folder, so %s unless something makes it first",
			syntax.Quote(strings.TrimPrefix(n.Text, r.Program.folders[0]+"/")), effect)
		steps := strings.Split(n.Text, "/")
		if meant, i := rules.Nearest(path.Base(missing), names), slices.Index(steps, path.Base(missing)); meant != "" && i >= 0 {
			steps[i] = meant
			finding.Message += "; did you mean " + syntax.Quote(meant) + "?"
			finding.Suggest("Change to "+meant, n.Set(strings.Join(steps, "/")))
		}
	})
	return true
}

// bringFiles adds the objects of the files that a resource deploys, for the program's own to refer to.
// Each file or kustomization is checked by itself.
func (r *Resource) bringFiles(target *load.Target) {
	workspace := r.Program.project.files
	found, unseen := r.deployedPaths()
	for _, n := range unseen {
		if n.Known() {
			target.Unread = append(target.Unread, rules.Unread{Path: r.TypeSpan.Source.Path, Reason: "the files of " + r.describe() + " are outside the workspace"})
		}
	}
	for _, name := range found {
		var objects []*rules.Object
		if pathInputs[r.Token] != "directory" {
			objects = rules.ManifestsIn(workspace, name)
		} else if kustomization := kustomize.FileIn(workspace, name); kustomization != "" {
			objects = kustomize.Build(workspace, kustomization).Objects
		}
		for _, object := range objects {
			brought := *object
			brought.Unchanged, brought.Origin = true, rules.Template
			target.Objects = append(target.Objects, &brought)
		}
	}
}
