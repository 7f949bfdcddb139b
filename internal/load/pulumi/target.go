package pulumi

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// entryPoint is where a project's program starts.
type entryPoint struct {
	sourceKey
	// folder is the project's, and workingFolder the one in which Pulumi runs the program.
	folder, workingFolder string
}

// entryOf returns that of a project file. Its path is "" unless the program is in sight, in a language that has an sdk.
func entryOf(workspace files.Reader, source *syntax.Source) (entry entryPoint) {
	if !slices.Contains(projectFiles, path.Base(source.Path)) {
		return entry
	}
	document := parseSettings(source)
	runtime, isName := document.Get("runtime").Str()
	if !isName {
		runtime, _ = document.At("runtime", "name").Str()
	}
	language, isKnown := runtimes[runtime]
	if !isKnown {
		return entry
	}
	entry.folder, entry.language = path.Dir(source.Path), language
	main, _ := document.Get("main").Str()
	main = files.PathFrom(entry.folder, main)
	if entry.path, entry.workingFolder = sdks[language].entry(workspace, main), main; files.IsFile(workspace, main) {
		entry.workingFolder = path.Dir(main)
	}
	return entry
}

// outline is what a package imports from the workspace, and whether it may make Kubernetes objects.
type outline struct {
	files, imports     []string
	mentionsKubernetes bool
}

var outlines files.Memo[sourceKey, outline]

func outlineOf(workspace files.Reader, key sourceKey) (o outline) {
	pkg := packages.Get(workspace, key, readPackage)
	if pkg == nil {
		// It is a generated SDK.
		return outline{mentionsKubernetes: true}
	}
	for _, file := range pkg.Files {
		own := fileOutlines.Get(workspace, sourceKey{file.Source.Path, key.language}, outlineOfFile)
		o.files, o.imports = append(o.files, own.files...), append(o.imports, own.imports...)
		o.mentionsKubernetes = o.mentionsKubernetes || own.mentionsKubernetes
	}
	return o
}

var fileOutlines files.Memo[sourceKey, outline]

func outlineOfFile(workspace files.Reader, key sourceKey) (o outline) {
	file := parsedFiles.Get(workspace, key, parseFile)
	if file == nil {
		return o
	}
	if files.IsFile(workspace, key.path) {
		o.files = []string{key.path}
	}
	for _, module := range file.Imports() {
		if found := importedPath(workspace, key, module); found != "" {
			o.imports = append(o.imports, found)
		}
		o.mentionsKubernetes = o.mentionsKubernetes || strings.Contains(module, "kubernetes") || strings.Contains(module, "crd")
	}
	return o
}

// sources returns the files that a program may run, or nil if it has nothing to do with Kubernetes.
func (e entryPoint) sources(workspace files.Reader) (sources []string) {
	if e.path == "" {
		return nil
	}
	first, matters := sdks[e.language].packageOf(e.path), false
	seen := map[string]bool{first: true}
	for pending := []string{first}; len(pending) > 0; pending = pending[1:] {
		o := outlines.Get(workspace, sourceKey{pending[0], e.language}, outlineOf)
		sources, matters = append(sources, o.files...), matters || o.mentionsKubernetes
		for _, imported := range o.imports {
			if !seen[imported] {
				seen[imported], pending = true, append(pending, imported)
			}
		}
	}
	if !matters {
		return nil
	}
	return sources
}

// Above returns the file of the nearest project above a source file, if any.
func Above(workspace files.Reader, file string) []string {
	if _, isScript := scriptLanguage(file, ""); !isScript {
		return nil
	}
	if folder := files.Above(workspace, file, projectFiles...); folder != "" {
		if found := ProjectIn(workspace, folder); found != "" {
			return []string{found}
		}
	}
	return nil
}

// ProjectIn returns a folder's project file, or "".
func ProjectIn(workspace files.Reader, folder string) string {
	for _, name := range projectFiles {
		if file := path.Join(folder, name); files.IsFile(workspace, file) {
			return file
		}
	}
	return ""
}

// Build runs the program of a project file from its entry point. It returns nil if there is no such program.
func Build(workspace files.Reader, catalog *schema.Catalog, source *syntax.Source) *load.Target {
	entry := entryOf(workspace, source)
	sources := entry.sources(workspace)
	if len(sources) == 0 {
		return nil
	}
	text, _ := workspace.Read(entry.path)
	pkg, file := packageWith(workspace, entry.language, &syntax.Source{Path: entry.path, Text: text})
	h := newHost(newProgram(entry.language, catalog, workspace, source.Path))
	h.folders, h.maxReached = []string{entry.workingFolder, entry.folder}, maxReached+4*len(sources)
	machine := script.NewMachine(h, pkg, file)
	machine.RunProgram(h.sdk.mainFunction())
	h.build(machine, nil)

	target := &load.Target{Path: entry.folder, Files: []string{source.Path}}
	for _, entered := range machine.Files() {
		target.Files = append(target.Files, entered.Source.Path)
	}
	slices.Sort(target.Files)
	target.Unit = *h.unit(problemsOf(machine))
	for _, r := range h.Resources {
		r.bringFiles(target)
	}
	return target
}

// FillNames gives each value that is the name of another of a target's objects that name, where it is written out.
func FillNames(target *load.Target) {
	for _, object := range target.Objects {
		r, isResource := object.Deployer.(*Resource)
		if !isResource {
			continue
		}
		object.Root.Visit(func(n *syntax.Node) {
			if named := r.Program.referent(n, namePath); named != nil && !n.Known() && named.Object != nil {
				if name := named.Inputs.At("metadata", "name"); name.Filled() && name.Kind == syntax.String && r.Program.firstSecret(name) == nil {
					n.Kind, n.Text = syntax.String, name.Text
				}
			}
		})
	}
}
