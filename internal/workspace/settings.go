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
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/parallel"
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

// choices returns the settings of a file: the flags over the settings file, over the editor's.
func (w *Workspace) choices(file string) settings.Choices {
	chosen := w.defaults
	if nearest := w.settingsIn(files.Folder(file)); nearest != nil {
		chosen = nearest.File.For(file).Over(chosen)
	}
	return w.flags.Over(chosen)
}

// ReleaseSetBy returns the settings file that chooses a file's Kubernetes release, or "".
func (w *Workspace) ReleaseSetBy(file string) string {
	if nearest := w.settingsIn(files.Folder(file)); nearest != nil && nearest.File.For(file).Release != 0 {
		return nearest.source.Path
	}
	return ""
}

// Engine returns the engine that checks a file.
func (w *Workspace) Engine(file string) *engine.Engine { return w.engineFor(w.choices(file)) }

func (w *Workspace) engineFor(chosen settings.Choices) *engine.Engine {
	release := cmp.Or(chosen.Release, w.lastPulled(chosen.Schemas).release, schema.Newest)
	return w.engines.get(catalogKey{release, strings.Join(chosen.Schemas, "\x00"), strings.Join(chosen.SchemaLocations, "\x00")}, w.newEngine)
}

type catalogKey struct {
	release schema.Release
	// Each of these is a list, separated by NUL.
	schemas, locations string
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
	isSeparator := func(r rune) bool { return r == 0 }
	for given := range strings.FieldsFuncSeq(key.schemas, isSeparator) {
		kinds = append(kinds, w.schemasAt(given).kinds...)
	}
	store := w.external.With(strings.FieldsFunc(key.locations, isSeparator), w.Disk.Read)
	checker := &engine.Engine{Catalog: schema.Bundled(key.release).With(kinds), External: store, Charts: w.charts, Settings: w.choices}
	if w.since.name != "" {
		checker.Since = w.since.of
	}
	return checker
}

func (w *Workspace) schemasAt(given string) loadedSchemas { return w.schemas.get(given, loadSchemas) }

// folderSettings are a folder's own settings file, and the one that applies in it.
type folderSettings struct{ own, nearest *settingsFile }

// settingsIn returns the nearest settings file at or above a folder.
func (w *Workspace) settingsIn(folder string) *settingsFile {
	return w.settings.get(folder, w.findSettings).nearest
}

func (w *Workspace) findSettings(folder string) (found folderSettings) {
	if !w.Disk.Holds(folder) {
		return found
	}
	if parent := files.Folder(folder); parent != folder {
		found.nearest = w.settingsIn(parent)
	}
	if w.Disk.lacks(folder, settings.Name) {
		return found
	}
	// A settings file in an excluded folder cannot undo the exclusion.
	if found.own = w.readSettings(folder); found.own != nil && (found.nearest == nil || !found.nearest.File.For(folder).Excluded) {
		found.nearest = found.own
	}
	return found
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
	return &settingsFile{settings.Parse(source, engine.Registry(), files.NewReader(w.Disk, nil)), source, err}
}

// settingsChanged reports whether a settings file that was looked for now says something else.
func (w *Workspace) settingsChanged() bool {
	for folder := range w.settings.keys {
		if !w.Disk.Holds(folder) {
			continue
		}
		was := w.settings.get(folder, w.findSettings).own
		if now := w.readSettings(folder); (was == nil) != (now == nil) || was != nil && !reflect.DeepEqual(was.File, now.File) {
			return true
		}
	}
	return false
}

// loadedSchemaPaths returns the paths from which schemas have been loaded.
func (w *Workspace) loadedSchemaPaths() []string { return slices.Collect(w.schemas.keys) }

// SettingsFailures says what is wrong with the settings files that apply to the inputs.
func (w *Workspace) SettingsFailures(inputs *Inputs) (failures []error) {
	found := make([]*settingsFile, len(inputs.files))
	failures = parallel.Failures(context.Background(), len(found), func(i int) error {
		found[i] = w.settingsIn(files.Folder(inputs.files[i].path))
		return nil
	})
	seen := map[*settingsFile]bool{nil: true}
	for _, nearest := range found {
		if !seen[nearest] {
			seen[nearest] = true
			failures = append(failures, w.failuresOf(nearest, inputs.nameOf(nearest.source.Path))...)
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
