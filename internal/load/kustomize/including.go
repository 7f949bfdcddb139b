package kustomize

import (
	"path"
	"slices"

	"pulumi-k8s-lsp/internal/files"
)

func layersIncluding(workspace files.Reader, file string) (layers []*layer) {
	if u := graphAround(workspace, path.Dir(file)).uses[file]; u != nil {
		layers = slices.Clone(u.owners)
	}
	for i := 0; i < len(layers); i++ {
		for _, next := range slices.Concat(layers[i].includers, layers[i].components) {
			if !slices.Contains(layers, next) {
				layers = append(layers, next)
			}
		}
	}
	return layers
}

// Including returns the kustomizations that take part in a build of a file.
func Including(workspace files.Reader, file string) (kustomizations []string) {
	for _, l := range layersIncluding(workspace, file) {
		kustomizations = append(kustomizations, fileIn(workspace, l.folder))
	}
	return kustomizations
}

// Changing returns the kustomizations and patches that may change a file's objects.
func Changing(workspace files.Reader, file string) []string {
	changing := Including(workspace, file)
	for _, l := range layersIncluding(workspace, file) {
		for _, patch := range l.graph.patchesOf(l) {
			if patch.file != "" {
				changing = append(changing, path.Join(l.folder, patch.file))
			}
		}
	}
	return changing
}
