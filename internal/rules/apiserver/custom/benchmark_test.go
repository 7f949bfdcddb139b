package custom_test

import (
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
	"pulumi-k8s-lsp/internal/testenv"
)

const route = `apiVersion: gateway.networking.k8s.io/v1
kind: HTTPRoute
metadata: {name: shop}
spec:
  parentRefs: [{name: public, namespace: ingress}]
  hostnames: [shop.example.com]
  rules:
    - matches: [{path: {type: PathPrefix, value: /cart}}]
      filters: [{type: RequestHeaderModifier, requestHeaderModifier: {add: [{name: x-env, value: test}]}}]
      backendRefs: [{name: cart, port: 8080}]
    - backendRefs: [{name: web, port: 80}]
`

const routeCRD = "kubernetes-sigs+gateway-api/gateway.networking.k8s.io_httproutes.yaml"

func readCRD(b *testing.B, name string) string {
	text, err := os.ReadFile(filepath.Join(testenv.Shared(b, "corpus"), "crds", name))
	if err != nil {
		b.Fatal(err)
	}
	return string(text)
}

func checkClean(b *testing.B, e *engine.Engine, text string) {
	known := engine.NewKnowledge(files.FromFS(fstest.MapFS{}), nil)
	report := e.Read(b.Context(), known, engine.File{Path: "/file.yaml", Text: text}, nil).Link(b.Context(), known)
	if report.Objects != 1 || len(report.Unchecked)+len(report.Findings) > 0 {
		b.Fatalf("got %d objects, %d unchecked and findings %v", report.Objects, len(report.Unchecked), report.Findings)
	}
}

func BenchmarkResourceWithRules(b *testing.B) {
	kinds := schema.ReadCRD(yaml.Parse(&syntax.Source{Text: readCRD(b, routeCRD)}, yaml.Options{}).Roots[0], routeCRD)
	e := &engine.Engine{Catalog: schema.Bundled(markertest.DefaultRelease).With(kinds)}
	checkClean(b, e, route)
	for b.Loop() {
		checkClean(b, e, route)
	}
}

// BenchmarkKeystrokeInDefinition changes one rule each time.
func BenchmarkKeystrokeInDefinition(b *testing.B) {
	for _, name := range []string{routeCRD, "pulumi+pulumi-kubernetes-operator/pulumi.com_stacks.yaml"} {
		b.Run(filepath.Base(name), func(b *testing.B) {
			text, e := readCRD(b, name), &engine.Engine{Catalog: schema.Bundled(markertest.DefaultRelease)}
			checkClean(b, e, text)
			for i := 0; b.Loop(); i++ {
				checkClean(b, e, strings.Replace(text, " rule: s", " rule: "+strconv.Itoa(i)+" >= 0 && s", 1))
			}
		})
	}
}
