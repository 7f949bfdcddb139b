package workspace_test

import (
	"fmt"
	"path"
	"runtime"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/workspace"
)

const benchApp = `apiVersion: apps/v1
kind: Deployment
metadata: {name: NAME}
spec:
  replicas: 1
  selector: {matchLabels: {app: NAME}}
  template:
    metadata: {labels: {app: NAME}}
    spec:
      containers:
        - name: web
          image: example.com/web:1
          ports: [{name: http, containerPort: 8080}]
          envFrom: [{configMapRef: {name: NAME}}]
`

func app(i int) string { return strings.ReplaceAll(benchApp, "NAME", fmt.Sprint("app-", i)) }

// typeIn measures the time from an edit to the file's findings.
func typeIn(b *testing.B, e *editor, name, text string) {
	e.edit(name, text)
	e.expect()
	for i := 0; b.Loop(); i++ {
		e.edit(name, fmt.Sprintf("%s# %d\n", text, i))
		_, err := e.session.Verdict(b.Context(), e.path(name))
		e.must(err)
	}
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapInuse)/(1<<20), "heap-MiB")
}

func BenchmarkKeystrokeInAKustomization(b *testing.B) {
	for _, count := range []int{20, 2000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			const kustomization = "namespace: shop\nresources: [app.yaml]\n"
			saved := map[string]string{}
			for i := range count {
				saved[fmt.Sprintf("apps/%d/kustomization.yaml", i)], saved[fmt.Sprintf("apps/%d/app.yaml", i)] = kustomization, app(i)
			}
			typeIn(b, newEditor(b, saved, workspace.Options{}), "apps/0/kustomization.yaml", kustomization)
		})
	}
}

func BenchmarkKeystrokeInABaseOf20Overlays(b *testing.B) {
	saved := map[string]string{"base/app.yaml": app(0), "base/kustomization.yaml": "resources: [app.yaml]\nconfigMapGenerator: [{name: app-0, literals: [a=b]}]\n"}
	for i := range 20 {
		saved[fmt.Sprintf("overlays/%d/kustomization.yaml", i)] = fmt.Sprintf("resources: [../../base]\nnamePrefix: env%d-\nreplicas: [{name: app-0, count: 2}]\n", i)
	}
	typeIn(b, newEditor(b, saved, workspace.Options{}), "base/app.yaml", app(0))
}

func BenchmarkKeystrokeAmongFiles(b *testing.B) {
	for _, count := range []int{50, 50_000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			e := newEditor(b, nil, workspace.Options{})
			for i := range count {
				e.write(fmt.Sprintf("apps/%d/%d.yaml", i/10, i), app(i))
			}
			e.session.Rescan()
			typeIn(b, e, "apps/0/0.yaml", app(0))
		})
	}
}

// BenchmarkKeystrokeInAChart measures the time from an edit to the findings of the rendered chart.
func BenchmarkKeystrokeInAChart(b *testing.B) {
	template := strings.NewReplacer("NAME", `{{ include "name" . }}-NUMBER`, "replicas: 1", "replicas: {{ .Values.partNUMBER.replicas }}").Replace(benchApp) +
		"          resources: {{- toYaml .Values.partNUMBER.resources | nindent 12 }}\n"
	for _, count := range []int{10, 200} {
		saved := map[string]string{
			"Chart.yaml":             "apiVersion: v2\nname: shop\nversion: 1.0.0\n",
			"templates/_helpers.tpl": `{{ define "name" }}{{ printf "%s-%s" .Release.Name .Chart.Name | trunc 50 }}{{ end }}`,
		}
		for i := range count {
			saved[fmt.Sprintf("templates/%d.yaml", i)] = strings.ReplaceAll(template, "NUMBER", fmt.Sprint(i))
			saved["values.yaml"] += fmt.Sprintf("part%d:\n  replicas: 1\n  resources:\n    limits: {cpu: 1, memory: 1Gi}\n", i)
		}
		for _, name := range []string{"values.yaml", "templates/0.yaml"} {
			b.Run(fmt.Sprint(count, " templates, ", path.Base(name)), func(b *testing.B) { typeIn(b, newEditor(b, saved, workspace.Options{}), name, saved[name]) })
		}
	}
}

// BenchmarkKeystrokeInAProject measures the time from an edit to the first findings of one module of many.
func BenchmarkKeystrokeInAProject(b *testing.B) {
	const module = `import * as k8s from "@pulumi/kubernetes";
import { team } from "./all";
export const settingsNUMBER = new k8s.core.v1.ConfigMap("NUMBER", { metadata: { namespace: team }, data: { a: "b" } });
`
	for _, count := range []int{50, 1000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			saved := map[string]string{"Pulumi.yaml": "name: shop\nruntime: nodejs\n", "index.ts": `import "./all";`, "all.ts": `export const team = "a";`}
			for i := range count {
				saved[fmt.Sprintf("m%d.ts", i)] = strings.ReplaceAll(module, "NUMBER", fmt.Sprint(i))
				saved["all.ts"] += fmt.Sprintf(`export * from "./m%d";`, i)
			}
			e := newEditor(b, saved, workspace.Options{})
			e.edit("m7.ts", saved["m7.ts"])
			e.expect()
			for i := 0; b.Loop(); i++ {
				// Every other edit makes a mistake.
				e.edit("m7.ts", strings.Replace(saved["m7.ts"], `"b"`, []string{"1", `"b"`}[i%2], 1))
				for e.countShown("m7.ts") == i%2 {
					runtime.Gosched()
				}
			}
		})
	}
}

func (e *editor) countShown(name string) int {
	e.mu.Lock()
	defer e.mu.Unlock()
	return len(e.shown[e.path(name)])
}
