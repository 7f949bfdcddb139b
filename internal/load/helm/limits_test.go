package helm_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"runtime"
	"slices"
	"strings"
	"testing"

	"pulumi-k8s-lsp/internal/markertest"
	"pulumi-k8s-lsp/internal/rules"
)

const metadata = "apiVersion: v2\nname: shop\nversion: 1.0.0\n"

func lintTemplate(t *testing.T, text string) []*rules.Finding {
	return markertest.Lint(t, markertest.DefaultRelease, map[string]string{
		"Chart.yaml": metadata, "values.yaml": "again: '{{ tpl .Values.again . }}'\n", "templates/a.yaml": text,
	}).Findings
}

// allocatedBy returns all the bytes that a function allocates, which bounds its peak.
func allocatedBy(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestHostileTemplatesEndAtALimit(t *testing.T) {
	const doubling = `{{ $s := "ab" }}{{ range until 60 }}{{ $s = STEP }}{{ end }}{{ $s }}`
	for name, text := range map[string]string{
		"include loop":    `{{ define "a" }}{{ include "a" . }}{{ end }}{{ include "a" . }}`,
		"template fan":    `{{ define "a" }}{{ if lt . 60 }}{{ template "a" (add1 .) }}{{ template "a" (add1 .) }}{{ end }}{{ end }}{{ template "a" 0 }}`,
		"tpl loop":        `{{ tpl .Values.again . }}`,
		"range":           `{{ range 100000000000 }}{{ end }}`,
		"until":           `{{ until 2000000000 }}`,
		"seq":             `{{ seq 2000000000 }}`,
		"repeat":          `{{ repeat 2000000000 "abc" }}`,
		"indent":          `{{ indent 2000000000 "a" }}`,
		"printf width":    `{{ range until 1000 }}{{ printf "%999999d" 1 }}{{ end }}`,
		"own holder":      `{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ toYaml $d }}`,
		"printed holder":  `{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ $d }}`,
		"merged holder":   `{{ $d := dict }}{{ $_ := set $d "d" $d }}{{ merge $d $d | len }}{{ deepEqual $d $d }}`,
		"doubled text":    strings.Replace(doubling, "STEP", `print $s $s`, 1),
		"doubled list":    strings.Replace(doubling, "STEP", `list $s $s`, 1),
		"replaced text":   strings.Replace(doubling, "STEP", `replace "a" $s $s`, 1),
		"encoded text":    strings.Replace(doubling, "STEP", `toJson (quote $s)`, 1),
		"regex expansion": strings.Replace(doubling, "STEP", `regexReplaceAll "." $s $s`, 1),
	} {
		t.Run(name, func(t *testing.T) {
			var findings []*rules.Finding
			if allocated := allocatedBy(func() { findings = lintTemplate(t, text) }); allocated > 1<<30 {
				t.Errorf("it allocates %d MiB", allocated>>20)
			}
			if !slices.ContainsFunc(findings, func(f *rules.Finding) bool { return f.Rule == rules.LimitExceeded }) {
				t.Errorf("none of %d findings is on a limit", len(findings))
			}
		})
	}
}

func TestATemplateSeesNothingOutsideItsChart(t *testing.T) {
	t.Setenv("PRIVATE", "Private_Text")
	for _, read := range []string{`env "PRIVATE"`, `expandenv "$PRIVATE"`, `.Files.Get "../private.txt"`, `(.Files.Glob "../*").AsConfig`} {
		run := markertest.Lint(t, markertest.DefaultRelease, map[string]string{
			"private.txt": "Private_Text", "shop/Chart.yaml": metadata,
			"shop/templates/a.yaml": "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {{ print \"_\" (" + read + ") | quote }}\n",
		})
		if len(run.Findings) != 1 || strings.Contains(run.Findings[0].Message, "Private_Text") {
			t.Errorf("%s gives %v", read, run.Findings)
		}
	}
}

func archiveOf(t *testing.T, texts map[string]string) string {
	var packed bytes.Buffer
	zipped := gzip.NewWriter(&packed)
	archive := tar.NewWriter(zipped)
	for name, text := range texts {
		if err := archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(text))}); err != nil {
			t.Fatal(err)
		}
		if _, err := archive.Write([]byte(text)); err != nil {
			t.Fatal(err)
		}
	}
	if archive.Close() != nil || zipped.Close() != nil {
		t.Fatal("cannot finish the archive")
	}
	return packed.String()
}

func TestArchivedSubcharts(t *testing.T) {
	cache := map[string]string{
		"cache/Chart.yaml":       "apiVersion: v2\nname: cache\nversion: 1.0.0\n",
		"cache/templates/a.yaml": "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {{ .Values.name }}\n",
	}
	chart := map[string]string{"Chart.yaml": metadata, "values.yaml": "cache: {name: Bad_Name}\n", "charts/cache-1.0.0.tgz": archiveOf(t, cache)}
	run := markertest.Lint(t, markertest.DefaultRelease, chart)
	if len(run.Findings) != 1 || !strings.HasSuffix(run.Findings[0].Location.Path, "/values.yaml") {
		t.Errorf("a subchart's bad value gives %v", run.Findings)
	}

	cache["cache/values.schema.json"] = `{"properties": {"size": {"type": "integer"}}}`
	chart["values.yaml"], chart["charts/cache-1.0.0.tgz"] = "cache: {name: a, size: large}\n", archiveOf(t, cache)
	if run := markertest.Lint(t, markertest.DefaultRelease, chart); len(run.Findings) != 1 || run.Findings[0].Rule.ID != "schema-mismatch" {
		t.Errorf("a value that its schema refuses gives %v", run.Findings)
	}

	cache["cache/bomb"] = strings.Repeat("\x00", 200<<20)
	for name, archive := range map[string]string{"bomb": archiveOf(t, cache), "damaged": chart["charts/cache-1.0.0.tgz"][:40]} {
		chart["charts/cache-1.0.0.tgz"] = archive
		if run := markertest.Lint(t, markertest.DefaultRelease, chart); len(run.Findings) != 0 || len(run.Unread) != 1 {
			t.Errorf("%s: the findings are %v, and unread are %v", name, run.Findings, run.Unread)
		}
	}
}
