package rules

import (
	"fmt"
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// Finding is one mistake at one place.
type Finding struct {
	Rule     *Rule
	Group    Group
	Severity Severity
	Message  string
	// Object identifies the object within its file, or is "".
	Object string
	// Field is the path within the object, or "".
	Field    string
	Location syntax.Location
	Related  []Related
	Fixes    []Fix
	// FormerText, if set, is what an earlier release marked for this mistake. Fingerprints keep to it.
	FormerText string
	// Targets are the paths of the targets that have the mistake, if it shows only in what they build.
	Targets []string
	// IsLack marks a finding on a chart's value that is left out or blank, which further values may supply.
	IsLack bool
	// Built is set on a finding of a target, until it is merged with those of the others.
	Built *Placement

	node      *syntax.Node // until the pass ends
	notListed bool
}

// Placement holds the other places at which a finding on a built object may belong.
type Placement struct {
	// IncludedAt is the line that brings the object into the target.
	IncludedAt syntax.Location
	// LastLayer is the text of a later layer, such as a patch, that took part in the mistake.
	LastLayer syntax.Location
	layer     uint16
}

// Related is another place that explains a finding.
type Related struct {
	Location syntax.Location
	Message  string
}

// Fix is a set of edits that repairs a finding.
type Fix struct {
	Title string
	// Safe means that only one reading makes sense, and nothing else changes.
	Safe  bool
	Edits []syntax.Edit
}

// Fix offers a fix that has one reading. It is safe unless its edits change something
// else too, and it is not offered if they cannot be made.
func (f *Finding) Fix(title string, edits []syntax.Edit) *Finding {
	changesMore := f.node.EntryIsAliased() || slices.ContainsFunc(edits, func(edit syntax.Edit) bool { return edit.Unsafe })
	return f.offer(Fix{title, !changesMore, edits})
}

// Suggest offers a fix that guesses at the user's intent.
func (f *Finding) Suggest(title string, edits []syntax.Edit) *Finding {
	return f.offer(Fix{title, false, edits})
}

// SuggestValue suggests writing text in a scalar's place. It does nothing if text is "".
func (f *Finding) SuggestValue(scalar *syntax.Node, text string) *Finding {
	if text == "" {
		return f
	}
	return f.Suggest("Change to "+text, scalar.Set(text))
}

func (f *Finding) offer(fix Fix) *Finding {
	void := func(edit syntax.Edit) bool { return edit.Path == "" }
	if len(fix.Edits) > 0 && !slices.ContainsFunc(fix.Edits, void) {
		f.Fixes = append(f.Fixes, fix)
	}
	return f
}

// See points to a related node.
func (f *Finding) See(node *syntax.Node, format string, args ...any) *Finding {
	if node == nil || node.Span.Source == nil {
		return f
	}
	if f.Built != nil && node.Layer > f.Built.layer {
		f.Built.LastLayer, f.Built.layer = node.Mention().Location(), node.Layer
	}
	return f.SeeAt(node.Mention().Location(), format, args...)
}

// SeeAt points to a related location.
func (f *Finding) SeeAt(at syntax.Location, format string, args ...any) *Finding {
	if at.Path != "" {
		f.Related = append(f.Related, Related{at, fmt.Sprintf(format, args...)})
	}
	return f
}

// IsError reports whether the finding's severity is Error.
func (f *Finding) IsError() bool { return f.Severity == Error }

// As overrides the rule's severity.
func (f *Finding) As(severity Severity) *Finding {
	f.Severity = severity
	return f
}

// Shifted returns the finding for the same text, moved by delta bytes in the file at path.
func (f *Finding) Shifted(path string, delta int) *Finding {
	shift := func(at *syntax.Location) {
		if at.Path == path {
			*at = at.Shifted(delta)
		}
	}
	moved := *f
	shift(&moved.Location)
	moved.Related = slices.Clone(f.Related)
	for i := range moved.Related {
		shift(&moved.Related[i].Location)
	}
	moved.Fixes = slices.Clone(f.Fixes)
	for i := range moved.Fixes {
		edits := slices.Clone(moved.Fixes[i].Edits)
		for j := range edits {
			shift(&edits[j].Location)
		}
		moved.Fixes[i].Edits = edits
	}
	return &moved
}
