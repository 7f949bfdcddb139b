package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"slices"

	"pulumi-k8s-lsp/internal/atomicfile"
	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/rules"
)

// maxRounds bounds fixing, in which one repair may uncover or make room for another.
const maxRounds = 10

// Repair is the outcome of fixing, which has not been saved yet.
type Repair struct {
	// Before and After are the runs without and with the changes.
	Before, After *engine.Run
	Changes       []Change
	// Fixed counts the findings that were repaired.
	Fixed int
}

// Change is a file's text before and after its fixes.
type Change struct {
	Path          string
	Before, After *engine.Text
	piped         bool
}

// Fix applies fixes in memory until none is left. Only the inputs themselves are changed.
func (w *Workspace) Fix(ctx context.Context, inputs *Inputs, level engine.FixLevel) *Repair {
	piped := map[string]bool{}
	for _, file := range inputs.files {
		piped[file.path] = file.piped
	}
	editsOthers := func(finding *rules.Finding) bool {
		return slices.ContainsFunc(pathsOfFixes(finding), func(path string) bool { _, isTarget := piped[path]; return !isTarget })
	}

	repair := &Repair{Before: w.Lint(ctx, inputs)}
	repair.After = repair.Before
	changes := map[string]Change{}
	for range maxRounds {
		edits, repaired := engine.ChooseEdits(slices.DeleteFunc(slices.Clone(repair.After.Findings), editsOthers), level)
		if repaired == 0 {
			break
		}
		for path, made := range edits {
			text := repair.After.Texts[path]
			change, seen := changes[path]
			if !seen {
				change = Change{Path: path, Before: text, piped: piped[path]}
			}
			change.After = &engine.Text{Name: text.Name, Content: engine.Apply(text.Content, made)}
			changes[path] = change
			w.Disk.SetOverlay(path, change.After.Content)
		}
		after := w.Lint(ctx, inputs)
		if broken := newlyBroken(repair.After, after); broken != "" {
			return w.abandon(repair, changes, broken)
		}
		repair.After, repair.Fixed = after, repair.Fixed+repaired
	}
	for _, path := range slices.Sorted(maps.Keys(changes)) {
		change := changes[path]
		change.After.Masked = repair.After.Ledger.Masked(path)
		repair.Changes = append(repair.Changes, change)
	}
	return repair
}

// newlyBroken returns the name of a file that parsed before and no longer does, or "".
func newlyBroken(before, after *engine.Run) string {
	excused := map[string]bool{}
	for _, finding := range before.Findings {
		if finding.Group == rules.Syntax {
			excused[finding.Location.Path] = true
		}
	}
	for _, finding := range after.Findings {
		if finding.Rule == rules.SyntaxError && !excused[finding.Location.Path] {
			return after.Texts[finding.Location.Path].Name
		}
	}
	return ""
}

// abandon handles a fix that would break a file: no file changes, and the run fails.
func (w *Workspace) abandon(repair *Repair, changes map[string]Change, broken string) *Repair {
	for path, change := range changes {
		w.Disk.SetOverlay(path, change.Before.Content)
	}
	repair.Before.Failures = append(repair.Before.Failures, fmt.Errorf("internal error: a fix would break the syntax of %s, so nothing was changed", broken))
	return &Repair{Before: repair.Before, After: repair.Before}
}

// Save writes a repair's changes. A file that cannot be written stays as it was.
func (w *Workspace) Save(repair *Repair) (failures []error) {
	for _, change := range repair.Changes {
		if change.piped {
			continue
		}
		if err := change.save(); err != nil {
			failures = append(failures, fmt.Errorf("cannot fix %s: %w", change.Before.Name, err))
		}
		w.Disk.DropOverlay(change.Path)
	}
	return failures
}

// save replaces the file in one step, keeping its mode and encoding.
func (c Change) save() error {
	raw, err := readRaw(c.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return errors.New("it was removed while it was being checked")
	} else if err != nil {
		return err
	}
	text, form := files.Decode(raw)
	info, err := os.Stat(c.Path)
	switch {
	case err != nil:
		return err
	case text != c.Before.Content:
		return errors.New("it changed while it was being checked")
	case form.Encode(text) != raw:
		return errors.New("it is not valid UTF-16, so writing it would lose bytes")
	case info.Mode()&0o200 == 0:
		return errors.New("it is read-only")
	}
	return replaceFile(c.Path, form.Encode(c.After.Content), info)
}

// replaceFile writes a file in one step. It keeps the mode, owner and access
// control list of the original, if there is one.
func replaceFile(path, content string, original fs.FileInfo) error {
	return atomicfile.Write(path, content, func(draft *os.File) error {
		if original == nil {
			return draft.Chmod(0o644)
		}
		keepOwner(draft, original)
		if err := draft.Chmod(original.Mode()); err != nil {
			return err
		}
		return copyAttributes(path, draft)
	})
}
