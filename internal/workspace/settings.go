package workspace

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"path"
	"reflect"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/settings"
	"pulumi-k8s-lsp/internal/syntax"
)

// settingsFile is a settings file as the workspace first read it. A nil one stands for none.
type settingsFile struct {
	settings.Parsed
	source     *syntax.Source
	unreadable error
}

// once remembers a value for each key. Callers of one key wait for the first.
type once[K comparable, V any] struct{ known sync.Map }

func (o *once[K, V]) get(key K, compute func(K) V) V {
	entry, found := o.known.Load(key)
	if !found {
		entry, _ = o.known.LoadOrStore(key, sync.OnceValue(func() V { return compute(key) }))
	}
	return entry.(func() V)()
}

func (o *once[K, V]) all(yield func(K, V) bool) {
	o.known.Range(func(key, entry any) bool { return yield(key.(K), entry.(func() V)()) })
}

// choices returns the settings of a file: the flags over the settings file, over the editor's.
func (w *Workspace) choices(file string) settings.Choices {
	chosen := w.defaults
	if nearest := w.settingsIn(folderOf(file)); nearest != nil {
		chosen = nearest.File.For(file).Over(chosen)
	}
	return w.flags.Over(chosen)
}

// Engine returns the engine that checks a file.
func (w *Workspace) Engine(file string) *engine.Engine {
	chosen := w.choices(file)
	return w.engines.get(catalogKey{cmp.Or(chosen.Release, w.lastPulled(chosen.Schemas).release, schema.Newest), strings.Join(chosen.Schemas, "\x00")}, w.newEngine)
}

type catalogKey struct {
	release schema.Release
	schemas string // separated by NUL
}

type loadedSchemas struct {
	kinds    []*schema.Kind
	failures []error
	// release is that of the cluster whose schemas were pulled to the folder pulledTo, or 0.
	release  schema.Release
	pulledTo string
}

func (w *Workspace) newEngine(key catalogKey) *engine.Engine {
	var kinds []*schema.Kind
	for given := range strings.FieldsFuncSeq(key.schemas, func(r rune) bool { return r == 0 }) {
		kinds = append(kinds, w.schemasAt(given).kinds...)
	}
	return &engine.Engine{Catalog: schema.Bundled(key.release).With(kinds), Files: w.Disk, External: w.external, Settings: w.choices}
}

func (w *Workspace) schemasAt(given string) loadedSchemas { return w.schemas.get(given, loadSchemas) }

// settingsIn returns the nearest settings file at or above a folder, at the cost of one system call for each folder.
func (w *Workspace) settingsIn(folder string) *settingsFile {
	return w.nearest.get(folder, func(folder string) *settingsFile {
		if !w.Disk.Holds(folder) {
			return nil
		}
		var above *settingsFile
		if parent := path.Dir(folder); parent != folder {
			above = w.settingsIn(parent)
		}
		// What is excluded cannot bring itself back.
		if own := w.own.get(folder, w.readSettings); own != nil && (above == nil || !above.File.For(folder).Excluded) {
			return own
		}
		return above
	})
}

func (w *Workspace) readSettings(folder string) *settingsFile {
	name := path.Join(folder, settings.Name)
	if _, unsaved := w.Disk.Overlay(name); !unsaved {
		if _, err := os.Lstat(name); err != nil {
			return nil
		}
	}
	text, err := w.Disk.Read(name)
	if len(text) > syntax.MaxFileSize {
		text, err = "", fmt.Errorf("it is larger than %d MiB", syntax.MaxFileSize>>20)
	}
	source := &syntax.Source{Path: name, Text: text}
	return &settingsFile{settings.Parse(source, engine.Registry(), w.Disk), source, err}
}

// settingsChanged reports whether a settings file that was looked for now says something else.
func (w *Workspace) settingsChanged() bool {
	for folder, was := range w.own.all {
		if now := w.readSettings(folder); (was == nil) != (now == nil) || was != nil && !reflect.DeepEqual(was.File, now.File) {
			return true
		}
	}
	return false
}

// loadedSchemaPaths returns the paths from which schemas have been loaded.
func (w *Workspace) loadedSchemaPaths() (paths []string) {
	for given := range w.schemas.all {
		paths = append(paths, given)
	}
	return paths
}

// SettingsFailures says what is wrong with the settings files that apply to the targets.
func (w *Workspace) SettingsFailures(targets *Targets) (failures []error) {
	found := make([]*settingsFile, len(targets.files))
	failures = inParallel(context.Background(), len(found), func(i int) error {
		found[i] = w.settingsIn(folderOf(targets.files[i].path))
		return nil
	})
	seen := map[*settingsFile]bool{nil: true}
	for _, nearest := range found {
		if !seen[nearest] {
			seen[nearest] = true
			failures = append(failures, w.failuresOf(nearest, targets.nameOf(nearest.source.Path))...)
		}
	}
	return failures
}

// maxMistakes bounds how many mistakes of one settings file are spelt out.
const maxMistakes = 20

// failuresOf gives the line of each mistake in a settings file, and of each schema that cannot be loaded.
func (w *Workspace) failuresOf(file *settingsFile, name string) (failures []error) {
	if file.unreadable != nil {
		return []error{describe(name, file.unreadable)}
	}
	mistakes := slices.Clone(file.Mistakes)
	for given, at := range file.SchemasAt {
		for _, failure := range w.schemasAt(given).failures {
			mistakes = append(mistakes, &rules.Finding{Location: at, Message: failure.Error()})
		}
	}
	slices.SortStableFunc(mistakes, func(a, b *rules.Finding) int { return a.Location.Start - b.Location.Start })
	for _, mistake := range mistakes[:min(len(mistakes), maxMistakes)] {
		before := file.source.Text[:mistake.Location.Start]
		line, column := 1+strings.Count(before, "\n"), 1+utf8.RuneCountInString(before[strings.LastIndexByte(before, '\n')+1:])
		failures = append(failures, fmt.Errorf("%s:%d:%d: %s", name, line, column, mistake.Message))
	}
	return failures
}

// folderOf is path.Dir for a path that is clean already.
func folderOf(file string) string {
	if slash := strings.LastIndexByte(file, '/'); slash > 0 {
		return file[:slash]
	}
	return path.Dir(file)
}
