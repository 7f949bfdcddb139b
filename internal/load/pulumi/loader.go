package pulumi

import (
	"path"
	"regexp"
	"strings"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Loader reads Pulumi programs.
type Loader struct{ load.Declining }

// Read claims a program.
func (Loader) Read(input *load.Input) *rules.Unit {
	if _, unit := ReadYAML(input); unit != nil {
		return unit
	}
	return readScript(input)
}

// pathLike matches a relative path, up to any wildcard.
var pathLike = regexp.MustCompile(`[\w.-]+(?:/[\w.-]+)*(?:/|\.ya?ml\b)[\w./-]*`)

// Includes returns the manifests that a program names, if it has a resource that deploys files.
func (Loader) Includes(input *load.Input) (includes []load.Include) {
	file, text := input.Source.Path, input.Source.Text
	if syntax.LanguageOf(file, input.Language) == syntax.YAML && !strings.HasPrefix(path.Base(file), "Pulumi.") {
		return nil
	}
	if !strings.Contains(text, "ConfigFile") && !strings.Contains(text, "ConfigGroup") && !strings.Contains(text, "Directory") {
		return nil
	}
	if !strings.Contains(text, "kubernetes") {
		return nil
	}
	for _, name := range pathLike.FindAllString(text, -1) {
		named := path.Join(path.Dir(file), name)
		if strings.HasPrefix(file, named+"/") {
			continue
		}
		for _, manifest := range load.ManifestsAt(input.Files, named) {
			includes = append(includes, load.Include{Path: manifest, Inclusion: rules.Inclusion{Role: rules.Part}})
		}
	}
	return includes
}
