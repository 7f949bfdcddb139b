package rules

import (
	"slices"

	"pulumi-k8s-lsp/internal/files"
	"pulumi-k8s-lsp/internal/index"
)

// Use is what other files say of a file, such as that it is a patch. Findings
// hold for as long as the file's use compares equal.
type Use any

// Reach says how far to look for a file's use.
type Reach uint8

// The reaches.
const (
	// Near is tried for every file, so it costs next to nothing where no folder above suggests a use.
	Near Reach = iota
	// Far searches the workspace. It is tried before a file gets an error.
	Far
)

// FindUse returns what other files say of the one at path, or nil.
func (r *Registry) FindUse(workspace files.Reader, path string, reach Reach) Use {
	if r.findUse == nil || workspace == nil {
		return nil
	}
	return r.findUse(workspace, path, reach)
}

// Use returns what other files say of the one being checked, or nil.
func (p *Pass) Use() Use { return p.world.Use }

// Withdraw takes back the findings so far that pass the test.
func (r *Reporter) Withdraw(test func(*Finding) bool) {
	r.findings = slices.DeleteFunc(r.findings, test)
}

// Count counts a document that a reader has checked without making an object of it.
func (p *Pass) Count() { p.outcome.Objects++ }

// Declare adds to the index an object that the text makes without holding it.
func (p *Pass) Declare(summary *index.Object) {
	if summary != nil {
		p.outcome.Summaries = append(p.outcome.Summaries, summary)
	}
}
