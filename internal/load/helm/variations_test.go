package helm_test

import (
	"reflect"
	"testing"
	"testing/fstest"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// A chart's values files skip the templates that they cannot affect, which must never show.
func TestValuesFilesRenderAsIfAlone(t *testing.T) {
	const defaults = "a: {b: 1, c: {d: x}, empty: {}}\nlist: [{k: 1}]\n"
	const helpers = `{{ define "b" }}{{ .Values.a.b }}{{ end }}{{ define "file" }}{{ .Template.Name }}{{ end }}`
	variations := []string{"a: {b: 2}", "a: {b: null}", "a: {c: {d: y}}", "a: {c: {e: z}}", "a: {empty: {f: 1}}", "a: {new: 1}", "list: [{k: 2}]", "other: 1"}
	actions := []string{
		`.Values.a.b`, `include "b" .`, `include "file" .`, `toJson .Values.a`, `len .Values.a`, `keys .Values.a.c`, `empty .Values.a.empty`,
		`hasKey .Values.a "new"`, `get .Values.a "new"`, `index .Values "a" "c" "d"`, `dig "c" "e" "none" .Values.a`, `pluck "b" .Values.a`,
		`(first .Values.list).k`, `omit .Values.a.c "d"`, `merge (dict) .Values.a.c`, `tpl "{{ .Values.other }}" .`,
		`range $key, $_ := .Values.a.c }}{{ $key }}{{ end`,
		`if .Values.other }}{{ $_ := set .Values.a "b" 7 }}{{ end`,
		`if not .Values.other }}{{ $_ := unset .Values.a "b" }}{{ end`,
		`include "b" . }}{{ $_ := set .Values.a "b" 7 }}{{ include "b" .`,
	}
	manifest := func(name, action string) *fstest.MapFile {
		return &fstest.MapFile{Data: []byte("apiVersion: v1\nkind: ConfigMap\nmetadata: {name: " + name + "}\ndata:\n  a: |\n    <{{ " + action + " }}>\n")}
	}
	for _, action := range actions {
		for _, variation := range variations {
			targets, alone := renderBothWays(fstest.MapFS{
				"shop/Chart.yaml": {Data: []byte(metadata)}, "shop/values.yaml": {Data: []byte(defaults)}, "shop/ci/a-values.yaml": {Data: []byte(variation)},
				"shop/templates/_helpers.tpl": {Data: []byte(helpers)},
				// Helm runs the files from last to first.
				"shop/templates/a.yaml": manifest("a", `include "b" . }}{{ include "file" .`), "shop/templates/b.yaml": manifest("b", action),
			})
			got, want := valuesOf(targets[1]), valuesOf(alone)
			if len(want) != 2 || !reflect.DeepEqual(got, want) {
				t.Errorf("%s with %s:\ngot  %v\nwant %v", action, variation, got, want)
			}
		}
	}
}

func renderBothWays(chart fstest.MapFS) (targets []*load.Target, alone *load.Target) {
	workspace, catalog := files.NewReader(files.FromFS(chart), nil), schema.Bundled(schema.Newest)
	targets = helm.Loader{}.Targets(&load.Input{Source: &syntax.Source{Path: "/shop/Chart.yaml"}, Files: workspace, Catalog: catalog})
	values, _ := helm.ValuesAt(workspace, "/shop/ci/a-values.yaml")
	return targets, helm.Render(workspace, catalog, helm.Install{Chart: "/shop", Values: []*syntax.Node{values}})
}

func valuesOf(target *load.Target) (values []any) {
	for _, object := range target.Objects {
		values = append(values, object.Root.Value())
	}
	return values
}
