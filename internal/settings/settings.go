// Package settings reads, checks and describes .pulumi-k8s-lsp.yaml.
//
// It does not look for the file, and knows nothing of flags or editors. The file
// may be untrusted, so no setting can name a program or a cluster, or open the network.
package settings

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
)

// Name is the name of a settings file.
const Name = ".pulumi-k8s-lsp.yaml"

// IsFile reports whether a slash-separated path names a settings file.
func IsFile(path string) bool { return strings.HasSuffix(path, "/"+Name) }

// isMisnamed reports whether a file is surely meant as a settings file, but is not named as one.
// Without the dot, the name may be that of a CI workflow.
func isMisnamed(file string) bool {
	return strings.HasSuffix(file, "/.pulumi-k8s-lsp.yml") || strings.HasSuffix(file, "/.pulumi-k8s-lsp.json")
}

// File is the valid part of a settings file. It holds no position, so two that
// say the same are deeply equal. A nil one chooses nothing.
type File struct {
	// folder ends with a slash.
	folder    string
	base      Choices
	exclude   patterns
	overrides []override
}

type override struct {
	files patterns
	Choices
}

// Choices are the settings for one file.
type Choices struct {
	// Release is 0 if none was chosen.
	Release schema.Release
	// Schemas are absolute paths. For one kind, a later one wins.
	Schemas []string
	// SchemaLocations are templates of URLs or absolute paths.
	SchemaLocations []string
	// AllowUnchecked holds groups, kinds, and pairs written as group/Kind.
	AllowUnchecked []string
	// Rules holds layers of severities by id, of which a later one wins. 0 is off.
	Rules    []map[string]rules.Severity
	Excluded bool
	// Baseline is the absolute path of the file of known findings, or "".
	Baseline string
}

// For returns the choices for a file beneath the settings file's folder.
func (f *File) For(path string) Choices {
	if f == nil {
		return Choices{}
	}
	choices, relative := f.base, strings.TrimPrefix(path, f.folder)
	for _, override := range f.overrides {
		if override.files.match(relative) {
			choices = override.Over(choices)
		}
	}
	choices.Excluded = relative != Name && f.exclude.match(relative)
	return choices
}

// Over returns c laid over weaker choices.
func (c Choices) Over(weaker Choices) Choices {
	return Choices{
		Release: cmp.Or(c.Release, weaker.Release), Excluded: c.Excluded || weaker.Excluded, Baseline: cmp.Or(c.Baseline, weaker.Baseline),
		Schemas: joined(weaker.Schemas, c.Schemas), Rules: joined(weaker.Rules, c.Rules),
		SchemaLocations: joined(c.SchemaLocations, weaker.SchemaLocations), AllowUnchecked: joined(weaker.AllowUnchecked, c.AllowUnchecked),
	}
}

// AllowsUnchecked reports whether a kind may lack a schema.
func (c Choices) AllowsUnchecked(name rules.TypeName) bool {
	group, _ := schema.SplitAPIVersion(name.APIVersion)
	return slices.ContainsFunc(c.AllowUnchecked, func(allowed string) bool {
		return allowed == group || allowed == name.Kind || allowed == group+"/"+name.Kind
	})
}

// joined allocates only if both have items, and changes neither.
func joined[T any](a, b []T) []T {
	if len(a) == 0 {
		return b
	}
	return append(slices.Clip(a), b...)
}

// Grade returns a finding with the severity chosen for it, or nil if it is not wanted. It leaves the original alone.
func (c Choices) Grade(finding *rules.Finding) *rules.Finding {
	if c.Excluded {
		return nil
	}
	for _, layer := range slices.Backward(c.Rules) {
		if severity, chosen := layer[finding.Rule.ID]; chosen {
			if severity == 0 {
				return nil
			}
			graded := *finding
			return graded.As(severity)
		}
	}
	return finding
}

// patterns choose files much as the lines of a .gitignore do.
type patterns []pattern

type pattern struct {
	glob    string
	negated bool
}

// maxAlternations keeps matching quick, since each "{a,b}" multiplies the work.
const maxAlternations = 3

// compile returns a pattern, or says what is wrong with it.
func compile(text string) (p pattern, fault string) {
	text, p.negated = strings.CutPrefix(text, "!")
	text = strings.TrimRight(text, "/")
	anchored := strings.Contains(text, "/")
	text = strings.TrimPrefix(strings.TrimPrefix(text, "./"), "/")
	switch {
	case text == "":
		return p, "names no file"
	case strings.Contains("/"+text+"/", "/../"):
		return p, "leads above the folder of this file"
	case !doublestar.ValidatePattern(text):
		return p, "has a bracket or brace that is not closed"
	case strings.Count(text, "{") > maxAlternations:
		return p, "has too many braces; split it into several"
	case text == ".":
		text = "**"
	case !anchored:
		text = "**/" + text
	}
	p.glob = text
	return p, ""
}

// match lets the last pattern decide that fits the path, or a folder above it.
func (ps patterns) match(relative string) bool {
	for _, p := range slices.Backward(ps) {
		for end := len(relative); end > 0; end = strings.LastIndexByte(relative[:end], '/') {
			if doublestar.MatchUnvalidated(p.glob, relative[:end]) {
				return !p.negated
			}
		}
	}
	return false
}
