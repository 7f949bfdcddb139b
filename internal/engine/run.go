package engine

import (
	"slices"
	"sync"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/secrecy"
)

// Run is the outcome of checking many files.
type Run struct {
	// Findings are sorted by file and place.
	Findings []*rules.Finding
	// Reports has the report of each file that holds an object or a finding, in the order given.
	Reports []*Report
	// Texts has every file that a finding points to, by path.
	Texts   map[string]*Text
	Objects int
	// Unchecked counts the objects of each kind that has no schema.
	Unchecked map[rules.TypeName]int
	// NeedSchemas has those of each file that the settings do not allow to be unchecked.
	NeedSchemas map[string][]rules.TypeName
	// Unread lists what may hold objects but was not read, sorted. Its paths are as the user would write them.
	Unread []rules.Unread
	// Releases are those that files were checked against, commonest first.
	Releases []schema.Release
	// Baselined counts the findings that a baseline took out, and Excluded the files that settings did.
	Baselined, Excluded int
	// Advice is nil unless a cluster was asked. Its findings and failures are among the run's.
	Advice *Advice
	// Failures are what went wrong with the run itself, such as an unreadable file.
	Failures []error
	// Ledger holds the reports that the findings were merged from.
	Ledger *Ledger
}

// Text is a file as it is shown to the user.
type Text struct {
	// Name is the path as the user would write it.
	Name    string
	Content string
	// Masked lists the values that the rules know to be secret, sorted and disjoint.
	Masked []secrecy.Range

	hidden    []secrecy.Range
	concealed sync.Once
}

// Hidden returns all that must not be shown, sorted and disjoint.
func (t *Text) Hidden() []secrecy.Range {
	t.concealed.Do(func() {
		t.hidden = secrecy.Merge(slices.Concat(t.Masked, secrecy.CommentsBeside(t.Content, t.Masked),
			secrecy.InSecrets(t.Content), secrecy.InURLs(t.Content)))
	})
	return t.hidden
}

// Count returns the number of findings of a severity.
func (r *Run) Count(severity rules.Severity) (count int) {
	for _, finding := range r.Findings {
		if finding.Severity == severity {
			count++
		}
	}
	return count
}

// UncheckedObjects returns the number of objects that have no schema.
func (r *Run) UncheckedObjects() (count int) {
	for _, objects := range r.Unchecked {
		count += objects
	}
	return count
}
