// Package template reads YAML that holds the actions of a template language,
// without running any. What an action prints is an unknown value, or leaves a
// collection open; what stands under a condition is a choice.
//
// The text is written out a few times, each with other branches taken, until
// every branch has been seen. The YAML reader reads each rendering, and their
// trees are merged into one whose spans point into the template.
//
// It knows nothing of Kubernetes or Helm.
package template

import (
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// Language is the syntax of a template's actions.
type Language uint8

// The languages.
const (
	// Go is that of text/template. Unbalanced actions are reported.
	Go Language = iota
	// Mixed is for a text of unknown language: Jinja, Go, Mustache, ERB or Terraform.
	Mixed
	// Ytt keeps its code in comments that start with "#@".
	Ytt
)

// maxRenderings keeps the time linear. If a branch is still unseen after so
// many, every collection is left open.
const maxRenderings = 24

// Result is the tree of a template. It holds no problem of YAML syntax, since
// an action may fix any of them.
type Result struct {
	yaml.Result
	// Unplaced are the entries that are not in the tree, because their key or their parent is unknown.
	Unplaced []*syntax.Node

	outline *outline
}

// Parse reads a template, and gives the source a dialect whose edits keep it valid.
func Parse(source *syntax.Source, language Language, options yaml.Options) *Result {
	o := newOutline(source, language)
	source.Dialect = dialect{yaml.DialectOf(source.Text), o}
	result := &Result{outline: o}
	if o.tooDeep {
		result.Problems = o.problems
		return result
	}
	options.KeepRepeats = true
	m := merger{outline: o, result: result, roots: map[int]*draft{}, parents: map[int]int{}}
	unseen, last := o.branches, &rendering{}
	for count := 0; count < maxRenderings && len(unseen) > 0; count++ {
		last = o.render(unseen[0], last)
		m.add(last, options)
		for len(unseen) > 0 && unseen[0].seen {
			unseen = unseen[1:]
		}
	}
	m.finish()
	if len(unseen) > 0 || len(o.problems) > 0 {
		for _, root := range result.Roots {
			root.Visit(loosen)
		}
	}
	if language == Go {
		result.Problems = append(result.Problems, o.problems...)
	}
	return result
}

// Conditions returns what decides whether the text at an offset is printed,
// innermost first. The assignments of the variables in them follow each.
func (r *Result) Conditions(offset int) (conditions []string) {
	for b := r.outline.branchAt(offset); b.block != nil; b = b.parent {
		for _, other := range b.block.branches {
			if other.condition != "" && other.start <= b.start {
				conditions = append(append(conditions, other.condition), r.outline.assignmentsIn(other.condition)...)
			}
		}
	}
	return conditions
}

// loosen allows for text that actions print: a collection may hold more, and a bare key may have a value.
func loosen(n *syntax.Node) {
	switch {
	case n.Kind.IsCollection():
		n.Mark(syntax.Open)
	case n.Style == syntax.Implied:
		n.Forget()
	}
}
