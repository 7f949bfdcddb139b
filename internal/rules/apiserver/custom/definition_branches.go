package custom

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// checkBranches checks allOf, anyOf, oneOf and not, which may only test values:
// all that shapes a value must be said outside them.
func (d *definition) checkBranches(s *syntax.Node, at place) {
	// The server looks for undeclared fields only in the branches of the root.
	var declared *syntax.Node
	if s == d.top {
		declared = s
	}
	d.checkBranchesOf(s, declared, at, true)
}

func (d *definition) checkBranchesOf(s, declared *syntax.Node, at place, mayBeIntOrString bool) {
	if !mayBeIntOrString || !spellsIntOrString(s.Get("anyOf")) {
		for _, branch := range s.Get("anyOf").Elements() {
			d.checkBranch(branch, declared, at, false)
		}
	}
	for i, branch := range s.Get("allOf").Elements() {
		d.checkBranch(branch, declared, at, i == 0 && mayBeIntOrString)
	}
	for _, branch := range s.Get("oneOf").Elements() {
		d.checkBranch(branch, declared, at, false)
	}
	d.checkBranch(s.Get("not"), declared, at, false)
}

// spellsIntOrString reports whether an anyOf may be the one form in which a branch names a type.
func spellsIntOrString(anyOf *syntax.Node) bool {
	branches := anyOf.Elements()
	only := func(branch *syntax.Node, kind string) bool {
		return branch.Get("type").Equals(kind) &&
			!slices.ContainsFunc(branch.Items, func(n *syntax.Node) bool { return n.Key != "type" && isUsed(n) })
	}
	return !anyOf.Settled() || len(branches) == 2 && only(branches[0], "integer") && only(branches[1], "string")
}

func (d *definition) checkBranch(branch, declared *syntax.Node, at place, mayBeIntOrString bool) {
	if !branch.Present() || branch.Kind != syntax.Mapping {
		return
	}
	const why = "inside allOf, anyOf, oneOf or not; state it beside them"
	for _, entry := range branch.Items {
		switch entry.Key {
		case "type", "title", "description", "nullable", "x-kubernetes-preserve-unknown-fields", "x-kubernetes-embedded-resource",
			"x-kubernetes-int-or-string", "x-kubernetes-list-map-keys",
			"x-kubernetes-list-type", "x-kubernetes-map-type", "x-kubernetes-validations":
			if isUsed(entry) {
				d.forbid(entry, why)
			}
		case "default", "additionalProperties":
			// From 1.31 the server overlooks additionalProperties: false here.
			if entry.Present() && (entry.Key == "default" || !entry.False() || d.Release < 31) {
				d.forbid(entry, why)
			}
		}
	}
	d.checkKeywords(branch, at)
	d.checkBranchesOf(branch, declared, at, mayBeIntOrString)
	for _, property := range branch.Get("properties").Entries() {
		switch own := d.lookup.Get(declared.Get("properties"), property.Key); {
		case property.Key == "metadata":
			d.forbid(property, "inside allOf, anyOf, oneOf or not")
		case declared != nil && own == nil:
			d.ReportKey(invalidSchema, property, "%s must also be declared in the properties outside allOf, anyOf, oneOf and not",
				d.Name(property))
		default:
			d.checkBranch(property, own, at, false)
		}
	}
	at.untyped = true
	d.checkBranch(branch.Get("items"), declared.Get("items"), at, false)
}
