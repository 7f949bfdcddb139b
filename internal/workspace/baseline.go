package workspace

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/engine"
	"pulumi-k8s-lsp/internal/rules"
)

const baselineVersion = 1

// Baseline is a file of the findings that a repository has chosen to live with.
type Baseline struct {
	// name is as the user gave it, and path is resolved.
	name, path string
	counts     map[baselineKey]int
}

type baselineKey struct {
	// File is relative to the baseline's folder.
	File        string `json:"file"`
	Rule        string `json:"rule"`
	Fingerprint string `json:"fingerprint"`
}

type baselineEntry struct {
	baselineKey
	Count int `json:"count"`
}

// ReadBaseline reads a baseline. If there is no such file, it returns an empty one with the error.
func ReadBaseline(name string) (*Baseline, error) {
	absolute, err := filepath.Abs(name)
	if err != nil {
		return nil, describe(name, err)
	}
	b := &Baseline{name: name, path: Identify(filepath.ToSlash(absolute)), counts: map[baselineKey]int{}}
	text, err := readText(b.path)
	if err != nil {
		return b, describe(name, err)
	}
	return b.parse(text)
}

func (b *Baseline) parse(text string) (*Baseline, error) {
	name := b.name
	if strings.TrimSpace(text) == "" {
		return b, nil
	}
	var stored struct {
		Version  int              `json:"baselineVersion"`
		Findings *[]baselineEntry `json:"findings"`
	}
	err := json.Unmarshal([]byte(text), &stored)
	if malformed, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("%s is not a baseline: line %d: %w", name, 1+strings.Count(text[:max(malformed.Offset-1, 0)], "\n"), err)
	}
	switch {
	case stored.Version > baselineVersion:
		return nil, fmt.Errorf("%s is a baseline of version %d, but this program knows only version %d; upgrade it", name, stored.Version, baselineVersion)
	case err != nil || stored.Version != baselineVersion || stored.Findings == nil:
		return nil, fmt.Errorf("%s is not a baseline: it needs a baselineVersion and a list of findings", name)
	}
	for _, entry := range *stored.Findings {
		b.counts[entry.baselineKey] += max(entry.Count, 0)
	}
	return b, nil
}

func (b *Baseline) relative(file string) string {
	if relative, err := filepath.Rel(path.Dir(b.path), file); err == nil {
		return filepath.ToSlash(relative)
	}
	return file
}

func (b *Baseline) keyOf(text *engine.Text, finding *rules.Finding) baselineKey {
	return baselineKey{b.relative(finding.Location.Path), finding.Rule.ID, text.Fingerprint(finding)}
}

// knows reports whether a finding is in the baseline, and counts it in seen. Of several that are alike, the first ones are.
func (b *Baseline) knows(text *engine.Text, finding *rules.Finding, seen map[baselineKey]int) bool {
	key := b.keyOf(text, finding)
	seen[key]++
	return seen[key] <= b.counts[key]
}

// unknown returns those of a file's findings that the baseline, which may be nil, lacks.
func (b *Baseline) unknown(text *engine.Text, findings []*rules.Finding) []*rules.Finding {
	seen := map[baselineKey]int{}
	return slices.DeleteFunc(findings, func(finding *rules.Finding) bool { return b != nil && b.knows(text, finding, seen) })
}

// Apply takes the known findings out of a run.
func (b *Baseline) Apply(run *engine.Run) { applyBaselines(run, func(string) *Baseline { return b }) }

// applyBaselines takes the baseline of each file, which may be nil, from a function.
func applyBaselines(run *engine.Run, baselineOf func(path string) *Baseline) {
	seen := map[baselineKey]int{}
	before := len(run.Findings)
	run.Findings = slices.DeleteFunc(run.Findings, func(finding *rules.Finding) bool {
		b := baselineOf(finding.Location.Path)
		return b != nil && b.knows(run.Texts[finding.Location.Path], finding, seen)
	})
	run.Baselined += before - len(run.Findings)
}

// Record saves a run's findings in place of those of its inputs. Those of other files stay while the files exist.
func (b *Baseline) Record(run *engine.Run, inputs *Inputs) error {
	keep := map[string]bool{}
	for _, file := range inputs.files {
		keep[b.relative(file.path)] = false
	}
	for _, finding := range run.Findings {
		keep[b.relative(finding.Location.Path)] = false
	}
	maps.DeleteFunc(b.counts, func(key baselineKey, _ int) bool {
		if _, decided := keep[key.File]; !decided {
			_, err := os.Lstat(path.Join(path.Dir(b.path), key.File))
			keep[key.File] = !errors.Is(err, fs.ErrNotExist)
		}
		return !keep[key.File]
	})
	for _, finding := range run.Findings {
		b.counts[b.keyOf(run.Texts[finding.Location.Path], finding)]++
	}

	// One sorted line for each entry keeps diffs short and merges easy.
	var lines []string
	for _, key := range slices.SortedFunc(maps.Keys(b.counts), func(a, b baselineKey) int {
		return cmp.Or(strings.Compare(a.File, b.File), strings.Compare(a.Rule, b.Rule), strings.Compare(a.Fingerprint, b.Fingerprint))
	}) {
		line, _ := json.Marshal(baselineEntry{key, b.counts[key]}) // strings and numbers cannot fail
		lines = append(lines, "\n    "+string(line))
	}
	text := fmt.Sprintf("{\n  \"baselineVersion\": %d,\n  \"findings\": [%s\n  ]\n}\n", baselineVersion, strings.Join(lines, ","))
	original, _ := os.Stat(b.path) // nil for a new file
	if err := replaceFile(b.path, text, original); err != nil {
		return fmt.Errorf("cannot write %s: %w", b.name, err)
	}
	return nil
}
