package helm_test

import (
	"testing"
	"testing/fstest"

	"pulumi-k8s-lsp/internal/assist"
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/schema"
)

// FuzzChart holds that no chart crashes a rendering or an editor's question, and that every place lies in its file.
func FuzzChart(f *testing.F) {
	const values = "name: a\nlist: [1, b]\nmore:\n  text: '{{ .Release.Name }}'\n  limits: {}\n"
	for _, action := range []string{
		`{{ .Values.name | quote }}`, `{{- toYaml .Values.more | nindent 4 }}`, `{{ tpl .Values.more.text $ }}`,
		`{{ range $i, $v := .Values.list }}{{ $v }}{{ else }}x{{ end }}`, `{{ define "a" }}{{ index . "b" 0 }}{{ end }}{{ include "a" (dict "b" (list 1)) }}`,
		`{{ with merge (fromYaml "a: b") .Values.more }}{{ printf "%v" .a | trunc 3 }}{{ end }}`, `{{ (.Files.Glob "*").AsConfig }}{{ (semver "1.2.3").Major }}`,
	} {
		f.Add("apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: a\n  labels: "+action+"\n", values, uint(70))
	}
	checker := &engine.Engine{Catalog: schema.Bundled(markertest.DefaultRelease)}
	f.Fuzz(func(t *testing.T, template, values string, cursor uint) {
		texts := map[string]string{"/c/Chart.yaml": metadata, "/c/values.yaml": values, "/c/templates/a.yaml": template}
		tree := fstest.MapFS{}
		for name, text := range texts {
			tree[name[1:]] = &fstest.MapFile{Data: []byte(text)}
		}
		known := engine.NewKnowledge(files.FromFS(tree), nil)
		for _, target := range checker.Targets(known, engine.File{Path: "/c/Chart.yaml", Text: metadata}) {
			for _, finding := range checker.CheckTarget(t.Context(), known, target, nil).Findings {
				if at := finding.Location; at.Start > at.End || at.End > len(texts[at.Path]) {
					t.Errorf("%s stands at %v", finding.Message, at)
				}
			}
		}
		for name, text := range texts {
			document := assist.Document{File: engine.File{Path: name, Text: text}, Known: known, Engine: checker}
			offset := int(cursor % uint(len(text)+1))
			document.Complete(offset)
			document.HoverAt(offset)
			document.References(offset)
			document.InlayHints()
		}
	})
}
