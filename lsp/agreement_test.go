package lsp_test

import (
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"go.lsp.dev/protocol"

	"pulumi-k8s-lsp/internal/workspace"
	"pulumi-k8s-lsp/lsp/internal/position"
)

const deployment = `---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web-%[1]d
  labels:
    app.kubernetes.io/name: web-%[1]d
    app.kubernetes.io/version: "1.2.3"
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: web-%[1]d
  template:
    metadata:
      labels:
        app.kubernetes.io/name: web-%[1]d
    spec:
      # the main container
      containers:
        - name: web
          image: registry.example.com/web:1.2.3
          args: ["--port", "8080"]
          ports:
            - containerPort: 8080
              name: http
          env:
            - name: MODE
              value: production
          resources:
            limits:
              cpu: 500m
              memory: 256Mi
          readinessProbe:
            httpGet:
              path: /healthz
              port: http
`

func deployments(first, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, deployment, first+i)
	}
	return text.String()
}

// TestIncrementalEqualsFreshEqualsLint edits files at random. After each burst, the server that saw
// every edit must show what lint finds in the saved files, and in the end so must a new server.
func TestIncrementalEqualsFreshEqualsLint(t *testing.T) {
	const service = "---\napiVersion: v1\nkind: Service\nmetadata: {name: web}\nspec:\n  selector: {app.kubernetes.io/name: web-1}\n  ports: [{port: 80, targetPort: htp}]\n"
	files := map[string]string{
		"a.yaml": deployments(0, 3) + "---\n" + pod + "---\n" + widget,
		"b.yaml": keyless + service + "---\n" + widget + "---\n" + keyless,
		"c.yaml": widgetCRD + "---\n" + pod + service,
	}
	names := []string{"a.yaml", "b.yaml", "c.yaml"}
	compared := 0
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			e := start(t, files, nil)
			for _, name := range names {
				e.open(name, files[name])
			}
			for range 25 {
				for range 1 + random.IntN(3) {
					name := names[random.IntN(len(names))]
					damage(e, name, random)
					if e.save(name, e.texts[name]); random.IntN(8) == 0 {
						text := e.texts[name]
						e.close(name)
						e.open(name, text)
					}
				}
				compared += expectLint(e, e.folder)
			}
			fresh := start(t, nil, object{"rootUri": e.uri("")})
			fresh.folder = e.folder
			for _, name := range names {
				fresh.open(name, e.texts[name])
			}
			expectLint(fresh, e.folder)
		})
	}
	if compared < 500 {
		t.Errorf("only %d findings were compared", compared)
	}
}

func damage(e *editor, name string, random *rand.Rand) {
	text := e.texts[name]
	boundary := func(offset int) int {
		mapper := position.NewMapper(text, e.encoding)
		return mapper.Offset(mapper.Position(offset))
	}
	at := boundary(random.IntN(len(text) + 1))
	line := strings.LastIndexByte(text[:at], '\n') + 1
	next := min(len(text), line+strings.IndexByte(text[line:]+"\n", '\n')+1)
	switch random.IntN(6) {
	case 0:
		e.splice(name, line, next, "")
	case 1:
		e.splice(name, line, line, text[line:next])
	case 2:
		e.splice(name, line, line, []string{"---\n", "  ", "# 😀\r\n", "---\n" + configMap + "---\n"}[random.IntN(4)])
	case 3:
		e.splice(name, at, boundary(at+1+random.IntN(4)), "")
	default:
		e.splice(name, at, at, []string{"x", "x", "1", "é", ": ", `"`, "\n"}[random.IntN(7)])
	}
}

// expectLint waits until each open file shows what lint finds in it, and counts those findings.
func expectLint(e *editor, folder string) int {
	e.t.Helper()
	w, targets, _ := workspace.Open([]string{folder}, workspace.Stdin{}, workspace.Options{})
	run := w.Lint(e.t.Context(), targets)
	if len(run.Failures) > 0 {
		e.t.Fatal(run.Failures)
	}
	rangeIn := func(path string, start, end int) protocol.Range {
		return position.NewMapper(run.Texts[path].Content, e.encoding).Range(start, end)
	}
	want := map[string][]string{}
	for _, finding := range run.Findings {
		at := finding.Location
		line := fmt.Sprintln(rangeIn(at.Path, at.Start, at.End), int(finding.Severity), finding.Rule.ID, finding.Message)
		for _, related := range finding.Related {
			line += fmt.Sprintln(" ", filepath.Base(related.Location.Path), rangeIn(related.Location.Path, related.Location.Start, related.Location.End))
		}
		want[filepath.Base(at.Path)] = append(want[filepath.Base(at.Path)], line)
	}
	for name := range e.texts {
		e.status(name)
	}
	e.await(func() string {
		for name, text := range e.texts {
			var got []string
			for _, each := range e.shown[e.uri(name)].Diagnostics {
				line := fmt.Sprintln(each.Range, each.Severity, each.Code, each.Message)
				for _, related := range each.Related {
					line += fmt.Sprintln(" ", filepath.Base(related.Location.URI), related.Location.Range)
				}
				got = append(got, line)
			}
			if e.shown[e.uri(name)].Version != e.versions[name] || !slices.Equal(got, want[name]) {
				return fmt.Sprintf("in %s the server shows\n%s\nbut lint finds\n%s\nin\n%s", name, got, want[name], text)
			}
		}
		return ""
	})
	return len(run.Findings)
}

// BenchmarkKeystroke goes from an edit in the middle of 4,995 lines to its diagnostics, through the protocol.
func BenchmarkKeystroke(b *testing.B) {
	for _, others := range []int{0, 10000} {
		b.Run(fmt.Sprintf("beside %d objects", others), func(b *testing.B) {
			files := map[string]string{}
			for first := 0; first < others; first += 10 {
				files[fmt.Sprintf("%d.yaml", first)] = deployments(1000+first, 10)
			}
			e := start(b, files, nil)
			e.open("app.yaml", deployments(0, 135))
			e.status("app.yaml")
			end := protocol.Position{Line: 67*37 + 9, Character: uint32(len("  replicas"))}
			b.ReportAllocs()
			for typed := true; b.Loop(); typed = !typed {
				if typed {
					e.change("app.yaml", protocol.Range{Start: end, End: end}, "x")
					e.expect("app.yaml", "2489:3 unknown-field")
				} else {
					e.change("app.yaml", protocol.Range{Start: end, End: protocol.Position{Line: end.Line, Character: end.Character + 1}}, "")
					e.expect("app.yaml")
				}
			}
		})
	}
}
