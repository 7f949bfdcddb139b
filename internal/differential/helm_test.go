package differential_test

import (
	"bytes"
	"flag"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/load/helm"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/testenv"
	"pulumi-k8s-lsp/internal/workspace"
)

var chartsFlag = flag.String("charts", "testdata/charts", "a `folder` of repositories whose charts are compared with Helm's; slips edit and restore its files")

// newRealHelm returns what helm template makes of a folder. That command fetches nothing but the
// schemas that a values.schema.json names, and those requests go to a server of our own that has none.
func newRealHelm(t *testing.T, release schema.Release) func(*testing.T, string) ([]any, string) {
	program := testenv.Program(t, "helm")
	env := append(offline(t), "HOME="+t.TempDir())
	arguments := []string{"--kube-version", release.String() + ".0", "--api-versions", strings.Join(helm.ServedVersions(release), ",")}
	return func(t *testing.T, folder string) ([]any, string) {
		command := exec.CommandContext(t.Context(), program, append([]string{"template", folder}, arguments...)...)
		command.Env = env
		return objectsFrom(t, command)
	}
}

// localCharts leaves out libraries and subcharts, which are not installed by themselves.
func localCharts(t *testing.T, top string) []string {
	return slices.DeleteFunc(foldersWith(t, top, func(name string) bool { return name == "Chart.yaml" }), func(folder string) bool {
		_, err := os.Stat(filepath.Join(folder, "../../Chart.yaml"))
		metadata, _ := os.ReadFile(filepath.Join(folder, "Chart.yaml"))
		return err == nil || bytes.Contains(metadata, []byte("\ntype: library"))
	})
}

func TestHelmGivesTheSameObjects(t *testing.T) {
	release, err := schema.ParseRelease(*releaseFlag)
	check(t, err)
	compareBuilds(t, newRealHelm(t, release), localCharts(t, *chartsFlag), release)
}

func TestSlipsInCharts(t *testing.T) {
	release, err := schema.ParseRelease(*releaseFlag)
	check(t, err)
	top := editable(t, *chartsFlag)
	trySlips(t, helmTool(t, top, release), localCharts(t, top))
}

func helmTool(t *testing.T, top string, release schema.Release) tool {
	return tool{newRealHelm(t, release), func(folder string) []string {
		resolved, err := workspace.Resolve(folder)
		check(t, err)
		// The values get a third of the slips, and the templates and helpers that print anything get the rest.
		written := map[string]bool{}
		install := helm.Install{Chart: resolved, Printed: func(action syntax.Span, _ string) { written[action.Location().Path] = true }}
		helm.Render(files.NewReader(workspace.NewDisk(top), nil), schema.Bundled(release), install)
		own := slices.DeleteFunc(slices.Sorted(maps.Keys(written)), func(file string) bool { return !strings.HasPrefix(file, resolved+"/templates/") })
		return append(own, slices.Repeat([]string{resolved + "/values.yaml"}, 1+len(own)/2)...)
	}, 98}
}
