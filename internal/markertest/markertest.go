// Package markertest runs fixtures: txtar archives whose files form one
// workspace, with a marker on each line that must get a finding.
//
//	memory: 512m #@ diag("512m", millibyte-memory, "0.512 bytes"), fix(mebi, unsafe)
//
// diag names the exact text of the finding, its rule and, optionally, part of
// its message. fix names the section "@mebi/FILE", which holds the lines that
// the finding's first fix changes; -update writes it. Every unmarked line
// asserts silence. A line "kubernetes: 1.30" in the comment picks the release.
package markertest

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/workspace"
)

// Update makes tests rewrite their golden files.
var Update = flag.Bool("update", false, "rewrite golden files")

// DefaultRelease is the newest release that a real server has confirmed.
const DefaultRelease schema.Release = 34

// Run runs every archive beneath a folder as a subtest.
func Run(t *testing.T, folder string) {
	t.Helper()
	count := 0
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if name, ok := strings.CutSuffix(path, ".txtar"); ok {
			count++
			t.Run(filepath.ToSlash(name[len(folder)+1:]), func(t *testing.T) { runArchive(t, path) })
		}
		return err
	})
	if err != nil || count == 0 {
		t.Fatalf("found %d fixtures in %s: %v", count, folder, err)
	}
}

// Lint checks files, given by name, as one workspace.
func Lint(t testing.TB, release schema.Release, files map[string]string) *engine.Run {
	t.Helper()
	folder := t.TempDir()
	for name, text := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	w, targets, failures := workspace.Open(append([]string{folder}, foldersIn(folder, files)...),
		workspace.Stdin{}, workspace.Options{Release: release})
	run := w.Lint(t.Context(), targets)
	failures = append(failures, run.Failures...)
	if len(failures) > 0 {
		t.Fatal(failures)
	}
	for _, text := range run.Texts {
		text.Name = strings.TrimPrefix(text.Name, filepath.ToSlash(folder)+"/")
	}
	return run
}

type fixture struct {
	release schema.Release
	files   map[string]string
	run     *engine.Run
}

func runArchive(t *testing.T, path string) {
	archive, err := txtar.ParseFile(path)
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{release: DefaultRelease, files: map[string]string{}}
	for line := range strings.Lines(string(archive.Comment)) {
		if version, ok := strings.CutPrefix(line, "kubernetes: "); ok {
			if f.release, err = schema.ParseRelease(strings.TrimSpace(version)); err != nil {
				t.Fatal(err)
			}
		}
	}
	var markers []marker
	for _, file := range archive.Files {
		if !isGolden(file) {
			text, found := stripMarkers(t, file.Name, string(file.Data))
			f.files[file.Name], markers = text, append(markers, found...)
		}
	}
	f.run = Lint(t, f.release, f.files)

	var goldens []txtar.File
	unmatched := slices.Clone(f.run.Findings)
	for _, m := range markers {
		i := slices.IndexFunc(unmatched, func(finding *rules.Finding) bool { return m.matches(f.run, finding) })
		if i < 0 {
			t.Errorf("%s:%d: no %s finding on %q with a message holding %q", m.file, m.line, m.rule, m.text, m.message)
			continue
		}
		if m.fix != "" {
			goldens = append(goldens, f.checkFix(t, m, unmatched[i])...)
		}
		unmatched = slices.Delete(unmatched, i, i+1)
	}
	for _, finding := range unmatched {
		file, line, text := where(f.run, finding)
		t.Errorf("%s:%d: unexpected %s on %q: %s", file, line, finding.Rule.ID, text, finding.Message)
	}
	compareGoldens(t, path, archive, goldens)
}

func where(run *engine.Run, finding *rules.Finding) (file string, line int, text string) {
	at := finding.Location
	source := run.Texts[at.Path]
	return source.Name, 1 + strings.Count(source.Content[:at.Start], "\n"), source.Content[at.Start:at.End]
}

// foldersIn names the fixture's own testdata folders, which a walk would pass over.
func foldersIn(folder string, files map[string]string) (named []string) {
	for name := range files {
		if above, _, found := strings.Cut("/"+name, "/testdata/"); found {
			named = append(named, folder+above+"/testdata")
		}
	}
	return named
}
