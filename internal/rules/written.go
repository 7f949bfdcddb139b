package rules

import (
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

var manifestsByFile files.Memo[string, []*Object]

// ManifestsIn returns the objects of a file as it is written. They are shared, and must not be changed.
func ManifestsIn(workspace files.Reader, file string) []*Object {
	return manifestsByFile.Get(workspace, file, func(workspace files.Reader, file string) []*Object {
		text, err := workspace.Read(file)
		if err != nil || len(text) > syntax.MaxFileSize || syntax.LanguageOf(file, "") != syntax.YAML {
			return nil
		}
		source := &syntax.Source{Path: file, Text: text, Dialect: yaml.DialectOf(text)}
		return Manifests(Manifest, yaml.Parse(source, ManifestOptions).Roots...)
	})
}

// Written returns the trees of the nearest objects with a name, for a check that needs more than their summaries.
// The trees are shared, and must not be changed.
func Written(workspace files.Reader, x *index.Index, t index.Type, namespace, name, from string) (roots []*syntax.Node) {
	for _, summary := range x.Find(t, namespace, name, from).Objects {
		at := summary.Locate(summary.NameAt)
		for _, object := range ManifestsIn(workspace, summary.Path) {
			if own := object.Root.At("metadata", "name"); own != nil && object.Kind == t.Kind && own.Span.Location() == at {
				roots = append(roots, object.Root)
			}
		}
	}
	return roots
}
