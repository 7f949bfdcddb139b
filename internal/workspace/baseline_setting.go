package workspace

import (
	"errors"
	"io/fs"
	"slices"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
)

type loadedBaseline struct {
	*Baseline
	failure error
}

var baselinesByPath files.Memo[string, loadedBaseline]

// baselineOf returns the baseline that a file's settings name. It is nil if they name none, or it is yet to be written.
func (w *Workspace) baselineOf(workspace files.Reader, file string) loadedBaseline {
	name := w.choices(file).Baseline
	if name == "" {
		return loadedBaseline{}
	}
	return baselinesByPath.Get(workspace, name, func(workspace files.Reader, name string) (loaded loadedBaseline) {
		text, err := workspace.Read(name)
		if err == nil {
			loaded.Baseline, loaded.failure = (&Baseline{name: name, path: name, counts: map[baselineKey]int{}}).parse(text)
		} else if !errors.Is(err, fs.ErrNotExist) {
			loaded.failure = describe(name, err)
		}
		return loaded
	})
}

// applyBaselines takes the known findings out of a run. A baseline among the options replaces those of the settings.
func (w *Workspace) applyBaselines(run *engine.Run, workspace files.Reader) {
	if w.baseline != nil {
		w.baseline.Apply(run)
		return
	}
	applyBaselines(run, func(path string) *Baseline {
		loaded := w.baselineOf(workspace, path)
		if loaded.failure != nil && !slices.Contains(run.Failures, loaded.failure) {
			run.Failures = append(run.Failures, loaded.failure)
		}
		return loaded.Baseline
	})
}

// BaselineSetting returns the baseline that the settings name for the working directory, or "".
func (w *Workspace) BaselineSetting(inputs *Inputs) string {
	return w.choices(inputs.workingDirectory + "/-").Baseline
}
