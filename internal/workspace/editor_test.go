package workspace_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/workspace"
)

// editor drives a session as an editor would, and keeps what it is told.
type editor struct {
	t       testing.TB
	folder  string
	session *workspace.Session
	// open holds the unsaved text of each open file, by name.
	open map[string]string

	mu    sync.Mutex
	shown map[string][]*rules.Finding
}

func newEditor(t testing.TB, saved map[string]string, options workspace.Options) *editor {
	e := &editor{t: t, folder: workspace.Identify(filepath.ToSlash(t.TempDir())), open: map[string]string{}, shown: map[string][]*rules.Finding{}}
	e.write(".git/HEAD", "")
	for name, text := range saved {
		e.write(name, text)
	}
	e.session = workspace.NewSession(e, []string{e.folder}, options)
	t.Cleanup(e.session.Stop)
	return e
}

func (e *editor) Checked(_ *workspace.Snapshot, path string, findings []*rules.Finding) {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.shown[path] = findings
}

func (e *editor) Indexing(int, int)       {}
func (e *editor) Misconfigured(err error) { e.t.Error(err) }
func (e *editor) Failed(err error)        { e.t.Error(err) }

func (e *editor) path(name string) string { return e.folder + "/" + name }

func (e *editor) must(err error) {
	if err != nil {
		e.t.Helper()
		e.t.Fatal(err)
	}
}

func (e *editor) write(name, text string) {
	e.must(os.MkdirAll(path.Dir(e.path(name)), 0o755))
	e.must(os.WriteFile(e.path(name), []byte(text), 0o644))
}

func (e *editor) save(name, text string) {
	e.write(name, text)
	e.session.Changed([]string{e.path(name)})
}

func (e *editor) remove(name string) {
	e.must(os.RemoveAll(e.path(name)))
	e.session.Changed([]string{e.path(name)})
}

func (e *editor) edit(name, text string) {
	e.open[name] = text
	e.session.Put(&workspace.Document{File: engine.File{Path: e.path(name), Text: text}})
}

func (e *editor) close(name string) {
	delete(e.open, name)
	e.session.Close(e.path(name))
}

func (e *editor) describe(findings []*rules.Finding) (lines []string) {
	for _, f := range findings {
		line := fmt.Sprintf("%s %s %d-%d %s: %s; related %v; fixes %v", f.Location.Path, f.Rule.ID, f.Location.Start, f.Location.End, f.Severity, f.Message, f.Related, f.Fixes)
		lines = append(lines, strings.ReplaceAll(line, e.folder+"/", ""))
	}
	slices.Sort(lines)
	return lines
}

// findings returns all that is shown once the session has caught up.
func (e *editor) findings() []string {
	e.t.Helper()
	ctx, cancel := context.WithTimeout(e.t.Context(), 2*time.Minute)
	defer cancel()
	e.must(e.session.AwaitIdle(ctx))
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.describe(slices.Concat(slices.Collect(maps.Values(e.shown))...))
}

// expect takes the file and rule of each finding.
func (e *editor) expect(want ...string) {
	e.t.Helper()
	got := e.findings()
	if !slices.EqualFunc(got, want, func(line, start string) bool { return strings.HasPrefix(line, start+" ") }) {
		e.t.Fatalf("got\n%s\nwant %q", strings.Join(got, "\n"), want)
	}
}

// lint returns the findings of a fresh run over the same texts.
func (e *editor) lint() []string {
	// A walk finds only what is saved.
	saved := map[string][]byte{}
	for name, text := range e.open {
		saved[name], _ = os.ReadFile(e.path(name))
		if saved[name] == nil {
			e.write(name, text)
		}
	}
	w, inputs, _ := workspace.Open([]string{e.folder}, workspace.Stdin{}, workspace.Options{})
	for name, text := range e.open {
		w.Disk.SetOverlay(e.path(name), text)
	}
	run := w.Lint(e.t.Context(), inputs)
	for name, text := range saved {
		if text == nil {
			e.must(os.Remove(e.path(name)))
		}
	}
	e.must(errors.Join(run.Failures...))
	return e.describe(run.Findings)
}
