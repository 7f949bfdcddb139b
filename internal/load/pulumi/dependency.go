package pulumi

import (
	"encoding/json"
	"path"
	"regexp"
	"strings"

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
			text, declares := p.requirement(language, folder, pkg)
			if found = declares; found && parseRange(text) != newest {
				declared = parseRange(text)
			}
		}
		if locked, ok := p.locked(language, folder, pkg, declared); ok {
			return locked
		}
	}
	if declared == (versions{0, endless}) {
		return newest
	}
	return declared
}

func (p *project) requirement(language syntax.Language, folder, pkg string) (string, bool) {
	if language == syntax.TypeScript {
		var manifest struct{ Dependencies, DevDependencies, PeerDependencies map[string]string }
		// A manifest that does not parse declares nothing.
		_ = json.Unmarshal([]byte(p.read(path.Join(folder, "package.json"))), &manifest)
		for _, section := range []map[string]string{manifest.Dependencies, manifest.DevDependencies, manifest.PeerDependencies} {
			if text, found := section["@pulumi/"+pkg]; found {
				return text, true
			}
		}
		return "", false
	}
	// A requirement stands alone, in a list of strings, or as a key whose value may be a table.
	pattern := regexp.MustCompile(`(?im)^[^#\n]*?\bpulumi[-_.]` + pkg + `(?:\[[^\]\n]*\])?(?:"?[ \t]*=[ \t]*(?:\{[^"\n]*)?["']([^"'\n]*)|([ \t<>=~!(][^"';#\\\n]*|["'\r]|$))`)
	for _, name := range []string{"requirements.txt", "pyproject.toml", "Pipfile"} {
		if match := pattern.FindStringSubmatch(p.read(path.Join(folder, name))); match != nil {
			return strings.TrimSpace(match[1] + match[2]), true
		}
	}
	return "", false
}

// locked returns the hull of the versions within a range that a folder's lock file holds.
func (p *project) locked(language syntax.Language, folder, pkg string, declared versions) (hull versions, found bool) {
	const number = `(\d+\.\d+\.\d+)`
	locks := [][2]string{
		{"package-lock.json", `"(?:node_modules/)?@pulumi/` + pkg + `": \{\s*"version": "` + number},
		{"yarn.lock", `(?m)^"@pulumi/` + pkg + `@.*\s+version:? "?` + number},
		{"pnpm-lock.yaml", `@pulumi/` + pkg + `[@/]` + number},
		{"bun.lock", `"@pulumi/` + pkg + `@` + number},
	}
	if language == syntax.Python {
		table := `(?m)^name = "pulumi[-_]` + pkg + `"\s+version = "` + number
		locks = [][2]string{
			{"uv.lock", table}, {"poetry.lock", table}, {"pdm.lock", table},
			{"Pipfile.lock", `"pulumi[-_]` + pkg + `": \{[^{}]*"version": "==` + number},
		}
	}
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
