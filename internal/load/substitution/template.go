package substitution

import (
	"path"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/placeholder"
	"pulumi-k8s-lsp/internal/syntax/template"
)

// readTemplate handles a manifest that is no YAML until a template language other than Helm's has rendered it.
func readTemplate(input *load.Input) *rules.Unit {
	source := input.Source
	if !IsYAML(input) {
		return nil
	}
	if isYtt(source.Text) {
		return readYtt(input)
	}
	first := firstAction(source)
	if first.Source == nil || !strings.Contains(source.Text, "kind") && !strings.Contains(source.Text, "apiVersion") {
		return nil
	}
	unit := NewUnit(input, template.Parse(source, template.Mixed, rules.ManifestOptions))
	if strings.HasPrefix(first.Text(), "$") || isRendered(input.Files, source.Path) {
		return unit
	}
	check := unit.Check
	unit.Check = func(p *rules.Pass) {
		if check(p); slices.ContainsFunc(unit.Objects, func(object *rules.Object) bool { return !object.Skip }) {
			p.ReportAt(rules.UnrenderedTemplate, first.Location(), "%s, or quote the value", syntax.RenderFirst)
		}
	}
	return unit
}

// IsTemplate reports whether a text is no YAML until something has rendered it.
func IsTemplate(source *syntax.Source) bool {
	return isYtt(source.Text) || firstAction(source).Source != nil
}

// IsYAML reports whether a file could be YAML, rendered or not: any but a program or a Pulumi project.
func IsYAML(input *load.Input) bool {
	file := input.Source.Path
	return syntax.LanguageOf(file, input.Language) == syntax.YAML && !strings.HasPrefix(path.Base(file), "Pulumi.")
}

// isRendered reports whether a file's name or project says that it is a template, so that it needs no warning.
func isRendered(workspace files.Reader, file string) bool {
	for _, mark := range [...]string{".j2", ".jinja", ".jinja2", ".gotmpl", ".tmpl", ".tpl", ".tftpl", ".erb", ".mustache"} {
		if name := path.Base(file); strings.HasSuffix(name, mark) || strings.Contains(name, mark+".") {
			return true
		}
	}
	if isAnsibleTemplate(workspace, file) {
		return true
	}
	return files.Above(workspace, file, ".kluctl.yaml", ".kluctl.yml", ".kluctl-library.yaml", "cookiecutter.json") != ""
}

// warnOfActions reports "{{ }}" where it cannot be meant as text: in the object's
// own name or namespace, or unquoted in a built-in field that holds no free text.
func warnOfActions(p *rules.Pass) {
	object := p.Object
	if object.Schema == nil {
		return
	}
	metadata := object.Root.Entry("metadata")
	var search func(*syntax.Node) *syntax.Node
	search = func(n *syntax.Node) *syntax.Node {
		identifies := n.Parent == metadata && (n.Key == "name" || n.Key == "namespace")
		if n.Kind == syntax.String && (identifies || n.Style == syntax.Plain && !object.Schema.Custom) && placeholder.Encloses(n.Text, "{{", "}}") {
			return n
		}
		for _, item := range n.Items {
			if slices.Contains(freeText, item.Key) {
				continue
			}
			if found := search(item); found != nil {
				return found
			}
		}
		return nil
	}
	if found := search(object.Root); found != nil && !isRendered(p.Files, p.Source.Path) {
		p.Report(rules.UnrenderedTemplate, found, "%s", syntax.RenderFirst)
	}
}

// freeText are the fields whose text may be a template for some program in the cluster.
var freeText = []string{"annotations", "data", "stringData", "args", "command", "value", "schema", "message", "parameters", "options", "volumeAttributes", "status"}
