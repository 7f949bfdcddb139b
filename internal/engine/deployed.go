package engine

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/index"
)

// DeployedPaths returns what may be paths that a file deploys, as they are written in it.
// Only a kustomization, a program, and the objects of Flux and Argo CD deploy other files.
func (r *Result) DeployedPaths() (paths []string) {
	isDeployer := func(object *index.Object) bool {
		return object.Group == "argoproj.io" || strings.HasSuffix(object.Group, ".toolkit.fluxcd.io")
	}
	name := strings.ToLower(path.Base(r.Path))
	isProgram := r.claimed && (r.IsProgram() || strings.HasPrefix(name, "pulumi."))
	if !strings.HasPrefix(name, "kustomization") && !isProgram && !slices.ContainsFunc(r.Summaries(), isDeployer) {
		return nil
	}
	for line := range strings.Lines(r.Text) {
		line, _, _ = strings.Cut(line, "#")
		for word := range strings.FieldsFuncSeq(line, func(r rune) bool { return strings.ContainsRune(" \t\r\n\"'`,[]{}()=", r) }) {
			folder, _, _ := strings.Cut(word, "*")
			paths = append(paths, folder)
		}
	}
	return paths
}
