package substitution

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/load"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/template"
)

// readYtt takes every document for a patch, since any overlay may complete any other.
func readYtt(input *load.Input) *rules.Unit {
	read := template.Parse(input.Source, template.Ytt, rules.ManifestOptions)
	read.Problems = slices.DeleteFunc(read.Problems, func(problem syntax.Problem) bool { return problem.Fault != syntax.LimitExceeded })
	for _, root := range read.Roots {
		root.Visit(func(n *syntax.Node) {
			n.Items = slices.DeleteFunc(n.Items, func(entry *syntax.Node) bool { return entry.Key == "_" || strings.Contains(entry.Key, "(@") })
			if n.Kind == syntax.Null || strings.Contains(n.Text, "(@") {
				n.Forget()
			} else if n.Kind.IsCollection() {
				n.Mark(syntax.Open)
			}
		})
	}
	unit := NewUnit(input, read)
	for _, object := range unit.Objects {
		object.Origin = rules.Patch
	}
	return unit
}

func isYtt(text string) bool {
	if !strings.Contains(text, "#@") {
		return false
	}
	return slices.ContainsFunc([]string{": #@ ", "- #@ ", "#@ load(", "#@ if", "#@ for", "#@ def ", "#@overlay/", "#@data/", "#@yaml/"},
		func(mark string) bool { return strings.Contains(text, mark) })
}
