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
type Loader struct{}

// Read handles a program.
func (Loader) Read(input *load.Input) *rules.Unit {
	if _, unit := ReadYAML(input); unit != nil {
		return unit
	}
	return readScript(input)
}

// pathLike matches a relative path, up to any wildcard.
var pathLike = regexp.MustCompile(`[\w.-]+(?:/[\w.-]+)*(?:/|\.ya?ml\b)[\w./-]*`)

// Targets returns the project that a project file declares.
func (Loader) Targets(input *load.Input) []*load.Target {
	if target := Build(input.Files, input.Catalog, input.Source); target != nil {
		return []*load.Target{target}
	}
	return nil
}

// Includes returns a project's source files, or the manifests that a program names if it has a resource that deploys files.
func (Loader) Includes(input *load.Input) (includes []load.Include) {
	file, text := input.Source.Path, input.Source.Text
	for _, source := range entryOf(input.Files, input.Source).sources(input.Files) {
		includes = append(includes, load.Include{Path: source, Inclusion: rules.Inclusion{Role: rules.Part}})
	}
	if syntax.LanguageOf(file, input.Language) == syntax.YAML && !strings.HasPrefix(path.Base(file), "Pulumi.") {
		return nil
	}
	deploysFiles := strings.Contains(text, "ConfigFile") || strings.Contains(text, "ConfigGroup") || strings.Contains(text, "Directory")
	if !deploysFiles || !strings.Contains(text, "kubernetes") || path.Ext(file) == ".go" && !(goSDK{}).mayUsePulumi(input.Source) {
		return includes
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
