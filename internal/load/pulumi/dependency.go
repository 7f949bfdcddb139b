package pulumi

import (
	"path"
	"regexp"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
)

// version returns the versions of a package, such as kubernetes or gcp, that may serve a resource.
func (r *Resource) version(pkg string) versions {
	pinned, _ := r.Options.Get("version").Str()
	if provider, _ := r.provider(); pinned == "" && provider != nil && pkg == "kubernetes" {
		pinned, _ = provider.Options.Get("version").Str()
	}
	p := r.Program
	switch {
	case pinned != "":
		return parseRange(pinned)
	case p.Language == syntax.YAML:
		return parseRange(p.pinned[pkg])
	}
	return dependencies.Get(p.project.files, dependencyKey{p.project.folder, pkg, p.Language}, func(workspace files.Reader, key dependencyKey) versions {
		return (&project{files: workspace, folder: key.folder}).dependency(key.language, key.pkg)
	})
}

type dependencyKey struct {
	folder, pkg string
	language    syntax.Language
}

var dependencies files.Memo[dependencyKey, versions]

// dependency returns the range that the nearest manifest declares, narrowed by the nearest lock file.
func (p *project) dependency(language syntax.Language, pkg string) versions {
	declared, found := versions{0, endless}, false
	for folder := range ancestors(p.files, p.folder) {
		if !found {
			text, declares := sdks[language].requirement(p, folder, pkg)
			if found = declares; found && parseRange(text) != newest {
				declared = parseRange(text)
			}
		}
		if locked, ok := p.locked(sdks[language].locks(pkg), folder, declared); ok {
			return locked
		}
	}
	if declared == (versions{0, endless}) {
		return newest
	}
	return declared
}

// exactVersion captures a version in a lock file.
const exactVersion = `(\d+\.\d+\.\d+)`

// locked returns the hull of the versions within a range that a folder's lock file holds.
func (p *project) locked(locks [][2]string, folder string, declared versions) (hull versions, found bool) {
	for _, lock := range locks {
		text := p.read(path.Join(folder, lock[0]))
		if text == "" {
			continue
		}
		for _, match := range regexp.MustCompile(lock[1]).FindAllStringSubmatch(text, -1) {
			switch exact := parseRange(match[1]); {
			case !exact.within(declared.low, declared.high):
			case found:
				hull = hull.hull(exact)
			default:
				hull, found = exact, true
			}
		}
	}
	return hull, found
}
