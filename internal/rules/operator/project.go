package operator

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// ProjectFiles are the names under which Pulumi looks for a project.
var ProjectFiles = []string{"Pulumi.yaml", "Pulumi.yml", "Pulumi.json"}

// checkProject compares a Stack with its project, where its source is the repository that it is written in.
// Its findings are warnings, since the revision that the Stack names may differ from the files.
func (w *workspace) checkProject() {
	source, dir, address := w.repository()
	name, isKnown := dir.StrOr("")
	file, workspace := w.pass.Object.Heading().Location().Path, w.pass.Files
	if source == nil || !isKnown {
		return
	}
	folders := files.FoldersAbove(workspace, file)
	isOwn, isCertain := files.IsRemote(workspace, file, address)
	if len(folders) == 0 || isCertain && !isOwn {
		return
	}
	top := folders[len(folders)-1]
	folder := path.Join(top, path.Clean("/"+name))
	// Without the repository's address, a project at the very path, or one typo from it, is the evidence.
	switch project := projectFor(workspace, top, folder); {
	case project == "":
		meant := nearestProject(workspace, top, name)
		if isOwn || meant != "" {
			at := dir
			if dir.Absent() {
				at = source
			}
			report(w.pass, projectNotFound, at, "this repository has no Pulumi project in %s, so the workspace finds none to run; %s",
				syntax.Quote(path.Clean("./"+name)), didYouMean(meant, "name the folder of its Pulumi.yaml")).SuggestValue(dir, meant)
		}
	case isOwn || folder != top && path.Dir(project) == folder:
		w.checkProjectName(project)
	}
}

// repository returns the field that makes git a Stack's source, or nil, with that of its folder and the address, if known.
func (w *workspace) repository() (source, dir *syntax.Node, address string) {
	if url := w.stack.Get("projectRepo"); !isUnset(url) {
		if address, isKnown := url.Str(); isKnown {
			return url, w.stack.Get("repoDir"), address
		}
		return nil, nil, ""
	}
	ref := w.stack.At("fluxSource", "sourceRef")
	name, _ := ref.Get("name").Str()
	if !ref.Get("kind").Equals("GitRepository") {
		return nil, nil, ""
	}
	gitRepository := index.Type{Group: "source.toolkit.fluxcd.io", Kind: "GitRepository"}
	for _, root := range rules.Written(w.pass.Files, w.index, gitRepository, w.namespace, name, w.pass.Source.Path) {
		if !root.At("spec", "include").Empty() {
			return nil, nil, ""
		}
		address, _ = root.At("spec", "url").Str()
	}
	return ref.Entry("name"), w.stack.At("fluxSource", "dir"), address
}

// projectFor returns the project file that Pulumi finds from a folder, or "".
func projectFor(workspace files.Reader, top, folder string) string {
	if !files.CanList(workspace, folder) {
		return ""
	}
	for ; len(folder) >= len(top); folder = path.Dir(folder) {
		for _, name := range ProjectFiles {
			if _, found := files.Find(workspace, folder, name); found {
				return path.Join(folder, name)
			}
		}
		if folder == top {
			break
		}
	}
	return ""
}

// nearestProject returns the path of a project that differs from another by one misspelt name, or "".
func nearestProject(workspace files.Reader, top, dir string) string {
	steps, folder := strings.Split(dir, "/"), top
	for i, step := range steps {
		if !files.CanList(workspace, path.Join(folder, step)) {
			entries, _ := workspace.List(folder)
			var names []string
			for _, entry := range entries[:min(len(entries), maxCompared)] {
				names = append(names, entry.Name)
			}
			meant := slices.Clone(steps)
			meant[i] = rules.Nearest(step, names)
			if whole := path.Join(top, path.Join(meant...)); meant[i] != "" && path.Dir(projectFor(workspace, top, whole)) == whole {
				return strings.Join(meant, "/")
			}
			return ""
		}
		folder = path.Join(folder, step)
	}
	return ""
}

func (w *workspace) checkProjectName(file string) {
	name := w.stack.Get("stack")
	text, _ := name.Str()
	parts := strings.Split(text, "/")
	if len(parts) != 3 {
		return
	}
	source := &syntax.Source{Path: file}
	source.Text, _ = w.pass.Files.Read(file)
	for _, root := range yaml.Parse(source, yaml.Options{}).Roots {
		if project, _ := root.Get("name").Str(); project != "" && project != parts[1] {
			report(w.pass, stackProjectMismatch, name, "the project there is named %s, so Pulumi refuses a stack of project %s",
				syntax.Quote(project), syntax.Quote(parts[1])).
				As(rules.Warning).See(root.Get("name"), "the project is named here").SuggestValue(name, parts[0]+"/"+project+"/"+parts[2])
		}
	}
}
