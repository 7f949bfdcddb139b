package pulumi

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/syntax"
)

func (s typeScriptSDK) find(workspace files.Reader, from, module string) string {
	library := s.library(module)
	switch {
	case library == nil:
		return typeScriptFile(workspace, path.Dir(from), module)
	case library[0] == "@pulumi" || library[0] == "@kubernetes":
		// An alias for one of these leads to an SDK, which is known better by its name.
		return ""
	}
	if file := aliasesFor(workspace, from).resolve(workspace, module); file != "" {
		return file
	}
	return findInPackages(workspace, from, module)
}

// typeScriptFile returns the file that a path names from a folder, or "".
func typeScriptFile(reader files.Reader, folder, name string) string {
	base := files.PathFrom(folder, name)
	stems := []string{path.Join(base, "index")}
	// A name such as ".." or "./lib/" is a folder, even if a file is named alike.
	if last := name[strings.LastIndexByte(name, '/')+1:]; last != "" && last != "." && last != ".." {
		// An import may name the compiled file.
		stems = slices.Insert(stems, 0, strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(base, ".js"), ".mjs"), ".cjs"))
	}
	for _, stem := range stems {
		for _, extension := range []string{".ts", ".tsx", ".mts", ".cts", ".js", ".mjs", ".cjs", ""} {
			if language, isScript := scriptLanguage(stem+extension, ""); isScript && language == syntax.TypeScript && files.IsFile(reader, stem+extension) {
				return stem + extension
			}
		}
	}
	return ""
}
