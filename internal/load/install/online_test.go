package install_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/external"
	"pulumi-k8s-lsp/internal/workspace"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// serveChart returns the address of a repository with the fixtures' chart.
func serveChart(t testing.TB) string {
	fixture, err := txtar.ParseFile("testdata/flux.txtar")
	must(t, err)
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	entries := tar.NewWriter(zipped)
	for _, file := range fixture.Files {
		if name, isChart := strings.CutPrefix(file.Name, "charts/"); isChart {
			must(t, entries.WriteHeader(&tar.Header{Name: name, Size: int64(len(file.Data))}))
			_, err = entries.Write(file.Data)
			must(t, err)
		}
	}
	must(t, entries.Close())
	must(t, zipped.Close())
	texts := map[string]string{"/index.yaml": "entries: {web: [{version: 1.0.0, urls: [web.tgz]}]}", "/web.tgz": packed.String()}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { _, _ = w.Write([]byte(texts[r.URL.Path])) }))
	t.Cleanup(server.Close)
	return server.URL
}

const release = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: web}
spec:
  interval: 1m
  chart: {spec: {chart: web, version: 1.x, sourceRef: {kind: HelmRepository, name: team}}}
  values: {port: 70000}
`

const repository = "{apiVersion: source.toolkit.fluxcd.io/v1, kind: HelmRepository, metadata: {name: team}, spec: {url: '%s'}}"

func folderWith(t testing.TB, texts map[string]string) string {
	folder := t.TempDir()
	for name, text := range texts {
		must(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644))
	}
	return folder
}

func lint(t testing.TB, folder string, options external.Options) *engine.Run {
	w, inputs, _ := workspace.Open([]string{folder}, workspace.Stdin{}, workspace.Options{External: options})
	return w.Lint(t.Context(), inputs)
}

func TestARemoteChartIsCheckedOnlyOnline(t *testing.T) {
	address := serveChart(t)
	folder := folderWith(t, map[string]string{
		"release.yaml": release, "repository.yaml": fmt.Sprintf(repository, address),
		"kustomization.yml": "resources: [release.yaml, repository.yaml]\nhelmCharts: [{name: web, repo: '" + address + "', valuesInline: {port: 70000}}]",
		"app.yaml": `{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a},
			spec: {project: a, destination: {}, source: {chart: web, repoURL: '` + address + `', helm: {valuesObject: {port: 70000}}}}}`,
		"main.tf": `resource "helm_release" "a" {` + "\nchart = \"web\"\nrepository = \"" + address + "\"\nvalues = [\"port: 70000\"]\n}",
		"index.ts": `import * as k8s from "@pulumi/kubernetes";
			new k8s.helm.v3.Release("a", { chart: "web", repositoryOpts: { repo: "` + address + `" }, values: { port: 70000 } });`,
	})
	const installs = 5
	countOnPort := func(run *engine.Run) (count int) {
		for _, finding := range run.Findings {
			if at := finding.Location; run.Texts[at.Path].Content[at.Start:at.End] == "70000" {
				count++
			}
		}
		return count
	}
	if run := lint(t, folder, external.Options{}); countOnPort(run) > 0 || len(run.Unread) != installs || !strings.Contains(run.Unread[0].Reason, "--online") {
		t.Errorf("offline: %v, %v", run.Findings, run.Unread)
	}
	if run := lint(t, folder, external.Options{Online: true}); countOnPort(run) != installs || len(run.Unread) > 0 {
		t.Errorf("online: %v, %v", run.Findings, run.Unread)
	}
}

// BenchmarkInstalls checks installs of one cached chart.
func BenchmarkInstalls(b *testing.B) {
	options := external.Options{Online: true, CacheFolder: b.TempDir()}
	for _, count := range []int{200, 2000} {
		texts := map[string]string{"repository.yaml": fmt.Sprintf(repository, serveChart(b))}
		for i := range count {
			texts[fmt.Sprint(i, ".yaml")] = strings.Replace(release, "name: web", fmt.Sprint("name: web", i), 1)
		}
		folder := folderWith(b, texts)
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				if run := lint(b, folder, options); len(run.Findings) != count {
					b.Fatal(len(run.Findings), run.Unread)
				}
			}
		})
	}
}
