package engine

import (
	"path"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// otherLanguages names, by extension, the languages that may declare objects but that we cannot read.
var otherLanguages = map[string]string{
	".cs": "C#", ".fs": "F#", ".vb": "Visual Basic", ".java": "Java", ".kt": "Kotlin", ".scala": "Scala",
	".hcl": "HCL", ".jsonnet": "Jsonnet", ".libsonnet": "Jsonnet", ".cue": "CUE", ".dhall": "Dhall",
	".pkl": "Pkl", ".k": "KCL", ".nix": "Nix", ".rs": "Rust", ".rb": "Ruby", ".sh": "shell",
}

// otherRuntimes names the languages of the Pulumi runtimes whose programs we cannot read.
var otherRuntimes = map[string]string{"dotnet": ".NET", "java": "Java"}

// declines reports whether a file is of a sort that we cannot read, and lists it if it may hold objects.
func declines(workspace files.Reader, file File) (declined bool, unread []rules.Unread) {
	if language := otherLanguages[path.Ext(file.Path)]; language != "" && file.Language == "" {
		return true, []rules.Unread{{Path: file.Path, Reason: "it is written in " + language}}
	}
	isInChart := func() bool {
		return strings.Contains(file.Path, "/templates/") && files.Above(workspace, file.Path, "Chart.yaml") != ""
	}
	if !isTemplateOnly(file.Path) || file.Named || file.Language != "" || isInChart() {
		return false, nil
	}
	if looksLikeManifest(file.Text) {
		unread = []rules.Unread{{Path: file.Path, Reason: "it is a template outside any chart"}}
	}
	return true, unread
}

// unreadProgram lists the program of a Pulumi project, if it is in a language that we cannot read.
func unreadProgram(file File) []rules.Unread {
	if name := path.Base(file.Path); name != "Pulumi.yaml" && name != "Pulumi.yml" {
		return nil
	}
	for _, project := range yaml.Parse(&syntax.Source{Path: file.Path, Text: file.Text}, yaml.Options{}).Roots {
		runtime, isName := project.Get("runtime").Str()
		if !isName {
			runtime, _ = project.At("runtime", "name").Str()
		}
		if language := otherRuntimes[runtime]; language != "" {
			return []rules.Unread{{Path: file.Path, Reason: "its program is written in " + language}}
		}
	}
	return nil
}
