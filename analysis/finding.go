package analysis

import (
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Finding is one mistake at one place. Its rule, group and severity are spelt as in lint's JSON report.
type Finding struct {
	Rule, Group, Severity string
	Message               string
	// Field is the path within the object, or "".
	Field   string
	Span    Span
	Related []Related
	// Fixes are alternatives, best first. Unlike a message, an edit may hold a Secret's value.
	Fixes []Fix
}

// Span is a half-open range of bytes in a file's text, as UTF-8 with no byte-order mark.
type Span struct {
	// Path is the file's name in the file system that was checked.
	Path       string
	Start, End int
}

// Related is another place that explains a finding.
type Related struct {
	Span    Span
	Message string
}

// Fix is a set of edits, which do not overlap, that repairs a finding.
type Fix struct {
	Title string
	// Safe means that only one reading makes sense.
	Safe  bool
	Edits []Edit
}

// Edit puts Text in the place of Span.
type Edit struct {
	Span Span
	Text string
}

func newFinding(f *rules.Finding) Finding {
	finding := Finding{
		Rule: f.Rule.ID, Group: string(f.Group), Severity: f.Severity.String(),
		Message: f.Message, Field: f.Field, Span: newSpan(f.Location),
	}
	for _, related := range f.Related {
		finding.Related = append(finding.Related, Related{newSpan(related.Location), related.Message})
	}
	for _, fix := range f.Fixes {
		edits := make([]Edit, len(fix.Edits))
		for i, edit := range fix.Edits {
			edits[i] = Edit{newSpan(edit.Location), edit.Text}
		}
		finding.Fixes = append(finding.Fixes, Fix{fix.Title, fix.Safe, edits})
	}
	return finding
}

func newSpan(at syntax.Location) Span {
	return Span{strings.TrimPrefix(at.Path, "/"), at.Start, at.End}
}
