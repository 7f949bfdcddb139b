package helm_test

import (
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"pulumi-k8s-lsp/internal/assist"
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/schema"
)

const typedTemplate = `apiVersion: {{ include "version" . }}
kind: Deployment
spec:
  {{- if .Values.fixed }}
  replicas: {{ .Values.count }}
  {{- else }}
  ¦
  {{- end }}
`

func TestCompletionInABranch(t *testing.T) {
	for name, file := range map[string]engine.File{
		"in a chart":         {Path: "/chart/templates/a.yaml"},
		"by the language id": {Path: "/elsewhere/a.tpl", Language: "helm"},
	} {
		file.Text = strings.Replace(typedTemplate, "¦", "", 1)
		known := engine.NewKnowledge(files.FromFS(fstest.MapFS{"chart/Chart.yaml": {}}), nil)
		document := assist.Document{File: file, Known: known, Engine: &engine.Engine{Catalog: schema.Bundled(markertest.DefaultRelease)}}
		offers := document.Complete(strings.Index(typedTemplate, "¦"))
		if !slices.ContainsFunc(offers, func(offer assist.Completion) bool { return offer.Label == "paused" }) {
			t.Errorf("%s: none of %d completions is paused", name, len(offers))
		}
		if document.HoverAt(strings.Index(file.Text, "replicas")) == nil {
			t.Errorf("%s: no hover on replicas", name)
		}
	}
}
