package program

import (
	"encoding/json"
	"math"
	"path"
	"regexp"
	"strconv"
	"strings"
)

// version packs major, minor and patch so that they compare as numbers.
type version int64

const (
	patchStep version = 1
	minorStep         = patchStep << 20
	majorStep         = minorStep << 20
	endless   version = math.MaxInt64
)

func release(major, minor version) version { return major*majorStep + minor*minorStep }

// versions is a range, without its high end.
type versions struct{ low, high version }

// newest is assumed where no file names a version.
var newest = versions{endless - 1, endless}

func (v versions) within(low, high version) bool { return v.low >= low && v.high <= high }

func (v versions) hull(other versions) versions {
	return versions{min(v.low, other.low), max(v.high, other.high)}
}

// parseVersion returns a version and the step of its last given part, which is 0 if it has none.
func parseVersion(text string) (v, step version) {
	parts := strings.SplitN(strings.TrimPrefix(text, "v"), ".", 3)
	for i, part := range parts {
		digits := part[:len(part)-len(strings.TrimLeft(part, "0123456789"))]
		number, err := strconv.ParseUint(digits, 10, 19)
		if err != nil {
			break
		}
		step = []version{majorStep, minorStep, patchStep}[i]
		v += version(number) * step
	}
	return v, step
}

// parseRange reads the ranges of npm, pip and Poetry. One that names no version means the newest.
func parseRange(text string) versions {
	var all versions
	for i, option := range strings.Split(text, "||") {
		if next := parseBounds(option); i == 0 {
			all = next
		} else {
			all = all.hull(next)
		}
	}
	return all
}

func parseBounds(text string) versions {
	if low, high, between := strings.Cut(text, " - "); between {
		text = ">=" + low + " <=" + high
	}
	bounds, bounded := versions{0, endless}, false
	for rest := text; rest != ""; {
		rest = strings.TrimLeft(rest, " ,()")
		number := strings.TrimLeft(rest, "<>=~^! ")
		operator := strings.TrimSpace(rest[:len(rest)-len(number)])
		rest = ""
		if end := strings.IndexAny(number, " ,)"); end >= 0 {
			number, rest = number[:end], number[end:]
		}
		v, step := parseVersion(number)
		if step == 0 || operator == "!=" {
			continue
		}
		next := versions{v, v + step}
		switch operator {
		case ">", ">=":
			next.high = endless
		case "<":
			next = versions{0, v}
		case "<=":
			next.low = 0
		case "^":
			next.high = v - v%majorStep + majorStep
		case "~":
			next.high = v - v%max(step, minorStep) + max(step, minorStep)
		case "~=":
			wider := min(step<<20, majorStep)
			next.high = v - v%wider + wider
		}
		bounds, bounded = versions{max(bounds.low, next.low), min(bounds.high, next.high)}, true
	}
	if !bounded {
		return newest
	}
	return bounds
}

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
	case p.Language == YAML:
		return parseRange(p.versions[pkg])
	}
	type key struct {
		folder, pkg string
		language    Language
	}
	return p.project.files.Memo(key{p.project.folder, pkg, p.Language}, func() any {
		return p.project.dependency(p.Language, pkg)
	}).(versions)
}

// dependency returns the range that the nearest manifest declares, narrowed by the nearest lock file.
func (p *project) dependency(language Language, pkg string) versions {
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

func (p *project) requirement(language Language, folder, pkg string) (string, bool) {
	if language == TypeScript {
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
func (p *project) locked(language Language, folder, pkg string, declared versions) (hull versions, found bool) {
	const number = `(\d+\.\d+\.\d+)`
	locks := [][2]string{
		{"package-lock.json", `"(?:node_modules/)?@pulumi/` + pkg + `": \{\s*"version": "` + number},
		{"yarn.lock", `(?m)^"@pulumi/` + pkg + `@.*\s+version:? "?` + number},
		{"pnpm-lock.yaml", `@pulumi/` + pkg + `[@/]` + number},
		{"bun.lock", `"@pulumi/` + pkg + `@` + number},
	}
	if language == Python {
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
