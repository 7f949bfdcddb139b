package pulumi

import (
	"cmp"
	"encoding/json"
	"path"
	"regexp"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
)

const tsconfigFile = "tsconfig.json"

// aliases are what a tsconfig.json says about imports that are not relative. The zero value has none.
type aliases struct {
	// baseURL is an absolute path, or "".
	baseURL string
	// paths gives the targets of each pattern. Without a baseURL they start at pathsFolder.
	paths       map[string][]string
	pathsFolder string
}

var aliasesByFolder files.Memo[string, aliases]

// aliasesFor returns the aliases of the nearest tsconfig.json above a file. There are none if it cannot be read whole.
func aliasesFor(reader files.Reader, file string) aliases {
	folder := files.Above(reader, file, tsconfigFile)
	if folder == "" {
		return aliases{}
	}
	return aliasesByFolder.Get(reader, folder, func(reader files.Reader, folder string) aliases {
		r := &tsconfigReader{files: reader, folder: folder}
		if !r.read(path.Join(folder, tsconfigFile)) {
			return aliases{}
		}
		return r.aliases
	})
}

// resolve returns the file that the compiler would take for a module, or "" if that is unsure or in an installed package.
func (a aliases) resolve(reader files.Reader, module string) string {
	folder := cmp.Or(a.baseURL, a.pathsFolder)
	for _, target := range a.targets(module) {
		whole := files.PathFrom(folder, target)
		if strings.Contains(whole, "/node_modules/") {
			break
		}
		// A later target counts only if this one is certainly missing.
		if file := typeScriptFile(reader, folder, target); file != "" || mayExist(reader, whole) {
			return file
		}
	}
	return ""
}

// targets returns the paths to try for a module: those of the pattern that matches most of its start.
func (a aliases) targets(module string) (targets []string) {
	if exact, found := a.paths[module]; found {
		return exact
	}
	longest := -1
	for pattern, substitutions := range a.paths {
		prefix, suffix, starred := strings.Cut(pattern, "*")
		rest, starts := strings.CutPrefix(module, prefix)
		matched, ends := strings.CutSuffix(rest, suffix)
		if !starred || !starts || !ends || len(prefix) < longest {
			continue
		}
		// The compiler settles a tie by the order in the file, which is not kept.
		if targets = nil; len(prefix) > longest {
			for _, substitution := range substitutions {
				targets = append(targets, strings.Replace(substitution, "*", matched, 1))
			}
		}
		longest = len(prefix)
	}
	if longest < 0 && a.baseURL != "" {
		return []string{module}
	}
	return targets
}

// mayExist reports whether a module could be at a path: as a folder, with some extension, or out of sight.
func mayExist(reader files.Reader, module string) bool {
	entries, err := reader.List(path.Dir(module))
	stem, _, _ := strings.Cut(path.Base(module), ".")
	return err != nil || slices.ContainsFunc(entries, func(entry files.Entry) bool { return strings.HasPrefix(entry.Name+".", stem+".") })
}

// tsconfigReader gathers the aliases of one folder's tsconfig.json and of the files that it extends.
type tsconfigReader struct {
	aliases
	files  files.Reader
	folder string
	count  int
}

// maxExtended bounds the files that are read for one tsconfig.json, which may extend each other.
const maxExtended = 16

// read lays a file's settings over those of the files that it extends, and reports whether all could be read.
func (r *tsconfigReader) read(file string) bool {
	if r.count++; r.count > maxExtended {
		return false
	}
	text, err := r.files.Read(file)
	var config struct {
		Extends any
		// An option that is null undoes what is inherited, so it must be told from an absent one.
		CompilerOptions struct{ BaseURL, Paths json.RawMessage }
	}
	if err != nil || json.Unmarshal(strictJSON(text), &config) != nil {
		return false
	}
	bases, isList := config.Extends.([]any)
	if !isList {
		bases = []any{config.Extends}
	}
	folder := path.Dir(file)
	for _, base := range bases {
		// A package's settings, such as those of @tsconfig/node22, know nothing of the project's folders.
		name, _ := base.(string)
		if !strings.HasPrefix(name, ".") && !path.IsAbs(name) {
			continue
		}
		if name = files.PathFrom(folder, name); !files.IsFile(r.files, name) {
			name += ".json"
		}
		if !r.read(name) {
			return false
		}
	}
	return r.setBaseURL(config.CompilerOptions.BaseURL, folder) && r.setPaths(config.CompilerOptions.Paths, folder)
}

func (r *tsconfigReader) setBaseURL(option json.RawMessage, folder string) bool {
	if option == nil {
		return true
	}
	var name *string
	err := json.Unmarshal(option, &name)
	if r.baseURL = ""; name != nil {
		r.baseURL = files.PathFrom(folder, r.expand(*name))
	}
	return err == nil
}

func (r *tsconfigReader) setPaths(option json.RawMessage, folder string) bool {
	if option == nil {
		return true
	}
	r.paths, r.pathsFolder = nil, folder
	err := json.Unmarshal(option, &r.paths)
	for _, targets := range r.paths {
		for i, target := range targets {
			targets[i] = r.expand(target)
		}
	}
	return err == nil
}

// expand fills in the variable by which a shared file names the folder of the one that extends it.
func (r *tsconfigReader) expand(name string) string {
	if rest, found := strings.CutPrefix(name, "${configDir}"); found {
		return r.folder + "/" + rest
	}
	return name
}

// strictJSON removes the comments and trailing commas that a tsconfig.json may have.
func strictJSON(text string) []byte {
	// Strings are matched first, and kept, since a pattern such as "@lib/*" looks like the start of a comment.
	const quoted = `("(?:\\.|[^"\\])*")`
	text = regexp.MustCompile(quoted+`|//[^\r\n]*|(?s:/\*.*?\*/)`).ReplaceAllString(text, "$1 ")
	return []byte(regexp.MustCompile(quoted+`|,\s*([]}])`).ReplaceAllString(text, "$1$2"))
}
