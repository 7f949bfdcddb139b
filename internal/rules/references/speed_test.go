package references_test

import (
	"fmt"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/references"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// Each app has a reference that resolves, and one to a Secret that is not in the files.
const app = `---
{apiVersion: v1, kind: Pod, metadata: {name: NAME, namespace: shop, labels: {app: NAME}}, spec: {containers: [{
  ports: [{name: http, containerPort: 8080}], envFrom: [{secretRef: {name: NAME-login}}],
  env: [{name: A, valueFrom: {configMapKeyRef: {name: NAME, key: level}}}]}]}}
---
{apiVersion: v1, kind: Service, metadata: {name: NAME, namespace: shop}, spec: {selector: {app: NAME}, ports: [{port: 80, targetPort: http}]}}
---
{apiVersion: v1, kind: ConfigMap, metadata: {name: NAME, namespace: shop}, data: {level: debug}}
`

// BenchmarkAcross checks a file of 135 objects, as on each keystroke, among many copies of itself.
func BenchmarkAcross(b *testing.B) {
	var text strings.Builder
	for i := range 45 {
		text.WriteString(strings.ReplaceAll(app, "NAME", fmt.Sprint("storefront-", i)))
	}
	for _, files := range []int{1, 741} {
		b.Run(fmt.Sprint(135*files, "-objects"), func(b *testing.B) {
			x := index.New(nil)
			for i := range files {
				source := &syntax.Source{Path: fmt.Sprintf("/repo/%d/app.yaml", i), Text: text.String()}
				var objects []*index.Object
				for _, root := range yaml.Parse(source, yaml.Options{}).Roots {
					objects = append(objects, index.Summarize(root, "", root.Get("kind").Text))
				}
				x.Put(source.Path, objects)
			}
			registry, open := rules.NewRegistry(&references.Set), x.File(fmt.Sprintf("/repo/%d/app.yaml", files/2))
			b.ReportAllocs()
			for b.Loop() {
				if findings := registry.Across(x, open); len(findings) > 0 {
					b.Fatal(findings[0].Message)
				}
			}
		})
	}
}
