package custom

import (
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/rules/apiserver/expect"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkList checks the keywords of a list's schema against its items.
func (d *definition) checkList(s *syntax.Node) {
	items, listType, keys := s.Get("items"), s.Get("x-kubernetes-list-type"), s.Get("x-kubernetes-list-map-keys")
	if s.Get("type").Equals("array") && (items.Absent() || items.Scalar() || items.Empty() && items.Kind == syntax.List) {
		d.Missing(s, "items", `%s is an array, so it needs a schema under "items"`, d.Name(s))
		return
	}
	d.oneOf(listType, "atomic", "set", "map")
	if listType.Present() {
		d.needType(s, "array", "for x-kubernetes-list-type")
	}
	if keys.Filled() && listType.Known() && !listType.Equals("map") {
		d.ReportKey(invalidSchema, keys, "x-kubernetes-list-map-keys needs x-kubernetes-list-type: map")
	}
	if !s.Get("type").Equals("array") || !listType.Equals("set") && !listType.Equals("map") {
		return
	}
	if items.Get("nullable").True() {
		d.forbid(items.Get("nullable"), "for the items of a "+listType.Text+" list")
	}
	if listType.Equals("map") {
		d.checkMapList(s, items, keys)
		return
	}
	mapType, innerListType := items.Get("x-kubernetes-map-type"), items.Get("x-kubernetes-list-type")
	switch kind := items.Get("type"); {
	case kind.Equals("object") && (mapType.Absent() || mapType.Equals("granular")):
		d.ReportKey(invalidSchema, items, "the objects in a set need x-kubernetes-map-type: atomic")
	case kind.Equals("array") && (innerListType.Equals("set") || innerListType.Equals("map")):
		d.Report(invalidSchema, innerListType, "the lists in a set must be atomic")
	}
}

func (d *definition) checkMapList(s, items, keys *syntax.Node) {
	if keys.Empty() {
		d.Missing(s, "x-kubernetes-list-map-keys", "a map list needs x-kubernetes-list-map-keys, the fields that tell its items apart")
		return
	}
	if d.needType(items, "object", "for the items of a map list"); !items.Get("type").Equals("object") {
		return
	}
	expect.Unique(d.Pass, "", keys)
	properties, required := items.Get("properties"), items.Get("required")
	for _, key := range keys.Elements() {
		name, ok := key.Str()
		if !ok {
			continue
		}
		isRequired := !required.Settled() || slices.ContainsFunc(required.Elements(), func(n *syntax.Node) bool { return n.Equals(name) })
		switch property := properties.Get(name); {
		case property == nil:
			var names []string
			for _, known := range properties.Entries() {
				names = append(names, known.Key)
			}
			hint := ""
			if nearest := rules.Nearest(name, names); nearest != "" {
				hint = "; did you mean " + syntax.Quote(nearest) + "?"
			}
			d.Report(invalidSchema, key, "the list key %s is not a property of the items%s", key.Show(), hint)
		case property.Get("type").Equals("object") || property.Get("type").Equals("array"):
			d.Report(invalidSchema, property.Get("type"), "the list key %s must have a scalar type", key.Show())
		case property.Get("nullable").True():
			d.forbid(property.Get("nullable"), "for a list key")
		case !isRequired && property.Get("default").Absent():
			d.Report(invalidSchema, key, "the list key %s must be required in the items, or have a default", key.Show()).See(property, "its schema")
		}
	}
}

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
		return branch.Get("type").Equals(kind) && !slices.ContainsFunc(branch.Items, func(n *syntax.Node) bool { return n.Key != "type" && isUsed(n) })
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
			"x-kubernetes-int-or-string", "x-kubernetes-list-map-keys", "x-kubernetes-list-type", "x-kubernetes-map-type", "x-kubernetes-validations":
			if isUsed(entry) {
				d.forbid(entry, why)
			}
		case "default", "additionalProperties":
			if entry.Present() && (entry.Key == "default" || !entry.False()) {
				d.forbid(entry, why)
			}
		}
	}
	d.checkKeywords(branch, at)
	d.checkBranchesOf(branch, declared, at, mayBeIntOrString)
	for _, property := range branch.Get("properties").Entries() {
		switch own := declared.At("properties", property.Key); {
		case property.Key == "metadata":
			d.forbid(property, "inside allOf, anyOf, oneOf or not")
		case declared != nil && own == nil:
			d.ReportKey(invalidSchema, property, "%s must also be declared in the properties outside allOf, anyOf, oneOf and not", d.Name(property))
		default:
			d.checkBranch(property, own, at, false)
		}
	}
	at.untyped = true
	d.checkBranch(branch.Get("items"), declared.Get("items"), at, false)
}
