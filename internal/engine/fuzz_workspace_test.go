package engine_test

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"io/fs"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/txtar"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/syntax"
)

// The targets here take a whole workspace as a txtar archive. Changing single bytes seldom gives
// a field a value of another shape, so each also takes a number that seeds such damage; 0 does none.

func FuzzCharts(f *testing.F) {
	fuzzWorkspaces(f, "../load/helm/testdata/*.txtar", "../differential/testdata/charts")
}

func FuzzOverlays(f *testing.F) {
	fuzzWorkspaces(f, "../load/kustomize/testdata/*.txtar", "../differential/testdata/overlays", "testdata/transformers.txtar")
}

func FuzzSubstitution(f *testing.F) {
	fuzzWorkspaces(f, "../load/substitution/testdata/*.txtar", "../load/kustomize/testdata/variables.txtar")
}

func FuzzInstalls(f *testing.F) {
	fuzzWorkspaces(f, "../load/install/testdata/*.txtar", "../load/helm/testdata/installs.txtar")
}

func FuzzAdmission(f *testing.F) { fuzzWorkspaces(f, "../rules/admit/testdata/*.txtar") }

func FuzzProjects(f *testing.F) { fuzzWorkspaces(f, "../load/pulumi/testdata/*/*.txtar") }

func fuzzWorkspaces(f *testing.F, patterns ...string) {
	addWorkspaces(f, patterns...)
	f.Fuzz(func(t *testing.T, archive string, damage uint64) {
		checkWorkspace(t, checker, workspaceOf(archive).damaged(damage))
	})
}

// FuzzUpdates checks a workspace against its damaged self, in both directions.
func FuzzUpdates(f *testing.F) {
	addWorkspaces(f, "../differential/testdata/*.yaml", "../load/kustomize/testdata/targets.txtar", "../load/helm/testdata/origins.txtar")
	f.Fuzz(func(t *testing.T, archive string, damage uint64) {
		first := workspaceOf(archive)
		second := first.damaged(damage)
		for _, pair := range [][2]texts{{first, second}, {second, first}} {
			former := &engine.Revision{
				Known: engine.NewKnowledge(pair[0].source(), nil),
				Had:   func(path, text string) bool { return pair[0][path[1:]] == text },
			}
			since := func(string) *engine.Revision { return former }
			checkWorkspace(t, &engine.Engine{Catalog: checker.Catalog, Since: since}, pair[1])
		}
	})
}

// FuzzArchives changes a subchart's tar file before it is compressed, where no checksum of gzip's hides the change.
func FuzzArchives(f *testing.F) {
	const metadata = "apiVersion: v2\nname: cache\nversion: 1.0.0\n"
	inner := texts{"cache/Chart.yaml": metadata, "cache/templates/a.yaml": "kind: {{ .Files.Get \"a\" }}\n", "cache/a": "Pod"}
	f.Add(inner.tar(f))
	f.Add(texts{
		"cache/Chart.yaml": metadata, "cache/values.yaml": "name: a\n", "cache/charts/inner.tgz": zipped(f, inner.tar(f)),
		"cache/values.schema.json":    `{"properties": {"name": {"type": "string"}}}`,
		"cache/charts/b/Chart.yaml":   metadata,
		"cache/templates/_help.tpl":   `{{ define "name" }}{{ .Values.name }}{{ end }}`,
		"cache/templates/object.yaml": "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: {{ include \"name\" . }}\n",
	}.tar(f))
	f.Fuzz(func(t *testing.T, packed []byte) {
		checkWorkspace(t, checker, texts{
			"Chart.yaml": "apiVersion: v2\nname: shop\nversion: 1.0.0\n", "values.yaml": "cache: {name: Bad_Name}\n",
			"charts/cache-1.0.0.tgz": zipped(t, packed),
		})
	})
}

// maxAllocated is far above what the limits of all loaders together let a small workspace take.
const maxAllocated = 4 << 30

// checkWorkspace holds that nothing panics or runs away, and that every finding and edit lies in its file.
func checkWorkspace(t *testing.T, checker *engine.Engine, workspace texts) {
	defer func() {
		if t.Failed() {
			t.Logf("the workspace is\n%s", workspace.archive())
		}
	}()
	before, source := allocated(), workspace.source()
	known := engine.NewKnowledge(source, nil)
	batch := &engine.Batch{
		Known: known, Load: source.Read, Engine: func(string) *engine.Engine { return checker },
		Ledger: engine.NewLedger(known, func(string) settings.Choices { return settings.Choices{} }, func(string) string { return "/" }),
	}
	for _, name := range workspace.names() {
		if engine.IsCandidate(name) || strings.HasSuffix(name, ".j2") {
			batch.Files = append(batch.Files, engine.File{Path: "/" + name})
		}
	}
	for _, failure := range batch.Check(t.Context()).Failures {
		if strings.HasPrefix(failure.Err.Error(), "internal error") {
			t.Fatalf("%s: %v", failure.Path, failure.Err)
		}
	}
	for _, finding := range batch.Findings() {
		places := []syntax.Location{finding.Location}
		for _, related := range finding.Related {
			places = append(places, related.Location)
		}
		for _, fix := range finding.Fixes {
			for _, edit := range fix.Edits {
				places = append(places, edit.Location)
			}
		}
		for _, at := range places {
			if text, err := source.Read(at.Path); err == nil && (at.Start < 0 || at.End < at.Start || at.End > len(text)) {
				t.Fatalf("%q points to %v, outside the text", finding.Message, at)
			}
		}
		if _, err := source.Read(finding.Location.Path); err != nil {
			t.Fatalf("%q stands in %q, which is no file", finding.Message, finding.Location.Path)
		}
	}
	if spent := allocated() - before; spent > maxAllocated {
		t.Fatalf("checking allocates %d MiB", spent>>20)
	}
}

func allocated() uint64 {
	samples := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
	metrics.Read(samples)
	return samples[0].Value.Uint64()
}

// texts are the files of a workspace, by their paths from its top.
type texts map[string]string

func workspaceOf(archive string) texts {
	workspace := texts{}
	// The library panics on a marker with no name.
	for _, file := range txtar.Parse([]byte(strings.ReplaceAll(archive, "-- --", "--_--"))).Files {
		if fs.ValidPath(file.Name) && file.Name != "." && file.Name[0] != '@' {
			workspace[file.Name] = string(file.Data)
		}
	}
	return workspace
}

func (w texts) names() []string { return slices.Sorted(maps.Keys(w)) }

func (w texts) source() files.Source {
	tree := fstest.MapFS{}
	for name, text := range w {
		tree[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files.FromFS(tree)
}

func (w texts) archive() string {
	var archive txtar.Archive
	for _, name := range w.names() {
		archive.Files = append(archive.Files, txtar.File{Name: name, Data: []byte(w[name])})
	}
	return string(txtar.Format(&archive))
}

func (w texts) tar(t testing.TB) []byte {
	var packed bytes.Buffer
	writer := tar.NewWriter(&packed)
	for _, name := range w.names() {
		must(t, writer.WriteHeader(&tar.Header{Name: name, Size: int64(len(w[name]))}))
		_, err := writer.Write([]byte(w[name]))
		must(t, err)
	}
	must(t, writer.Close())
	return packed.Bytes()
}

func zipped(t testing.TB, content []byte) string {
	var packed strings.Builder
	writer := gzip.NewWriter(&packed)
	_, err := writer.Write(content)
	must(t, err)
	must(t, writer.Close())
	return packed.String()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var (
	marker = regexp.MustCompile(` *(#|//)@ diag\(.*`)
	token  = regexp.MustCompile(`"[^"\n]*"|[\w./-]+`)
	shapes = []string{
		"", "null", "[]", "{}", `""`, "0", "-1", "1.5", "true", "[null]", "[[]]", "[{}]", "[a, 1]", "{a: null}", "{a: {b: [c]}}",
		"99999999999999999999", ".", "..", "/", `"*"`, "é", "${A}", "$(A)", `"{{ .Values.a }}"`, "{{ . }}", "{$patch: delete}",
		"[{$patch: replace}]", "&a {a: b}", "*a", "{<<: *a}", "!!binary a", "|", `"a\nb"`, "a=b", "a[0]", "a.[b=c].d", "a.-1", "/a/-",
	}
)

// damaged returns a copy with a few values, words and lines changed.
func (w texts) damaged(seed uint64) texts {
	damaged, names := maps.Clone(w), w.names()
	if seed == 0 || len(names) == 0 {
		return damaged
	}
	random := rand.New(rand.NewPCG(seed, 0))
	anyLines := func() (string, []string) {
		name := names[random.IntN(len(names))]
		return name, strings.Split(damaged[name], "\n")
	}
	for range 1 + random.IntN(4) {
		name, lines := anyLines()
		_, others := anyLines()
		i, other := random.IntN(len(lines)), others[random.IntN(len(others))]
		line, shape := lines[i], shapes[random.IntN(len(shapes))]
		indentOf := func(line string) int { return len(line) - len(strings.TrimLeft(line, " -")) }
		key, _, isEntry := strings.Cut(line, ":")
		switch tokens, choice := token.FindAllStringIndex(line, -1), random.IntN(10); {
		case choice < 3 && isEntry:
			end := i + 1
			for end < len(lines) && indentOf(lines[end]) > indentOf(line) {
				end++
			}
			lines = slices.Replace(lines, i, end, key+": "+shape)
		case choice < 7 && len(tokens) > 0:
			if borrowed := token.FindAllString(other, -1); choice > 4 && len(borrowed) > 0 {
				shape = borrowed[random.IntN(len(borrowed))]
			}
			at := tokens[random.IntN(len(tokens))]
			lines[i] = line[:at[0]] + shape + line[at[1]:]
		case choice == 7:
			lines = slices.Insert(lines, i+1, strings.Repeat(" ", indentOf(line))+other[indentOf(other):])
		case choice == 8:
			lines[i] = []string{"  " + line, strings.TrimPrefix(line, "  "), strings.Replace(line, "- ", "  ", 1)}[random.IntN(3)]
		default:
			lines = slices.Delete(lines, i, i+1)
		}
		if text := strings.Join(lines, "\n"); utf8.ValidString(text) {
			damaged[name] = text
		}
	}
	return damaged
}

// addWorkspaces seeds a target with fixtures, single files and folders.
func addWorkspaces(f *testing.F, patterns ...string) {
	for _, pattern := range patterns {
		paths, _ := filepath.Glob(pattern)
		if len(paths) == 0 {
			f.Fatalf("nothing matches %s", pattern)
		}
		for i, path := range paths {
			f.Add(archiveAt(f, path), uint64(i+1))
		}
	}
}

func archiveAt(t testing.TB, top string) string {
	workspace := texts{}
	must(t, filepath.WalkDir(top, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		if filepath.Ext(path) == ".txtar" {
			workspace = workspaceOf(marker.ReplaceAllString(string(text), ""))
		} else {
			workspace[filepath.ToSlash(strings.TrimPrefix(path, filepath.Dir(top))[1:])] = string(text)
		}
		return err
	}))
	return workspace.archive()
}
