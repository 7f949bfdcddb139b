package structure

import (
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkHalfNamed judges a document that has only one of apiVersion and kind.
func checkHalfNamed(p *rules.Pass) bool {
	object, root := p.Object, p.Object.Root
	lacking, guess := "kind", ""
	known := slices.ContainsFunc(p.Catalog.Kinds(), func(k *schema.Kind) bool { return k.APIVersion() == object.APIVersion })
	if object.APIVersion == "" {
		lacking, guess = "apiVersion", ServedVersion(p.Catalog, object.Kind, "")
		known = guess != ""
	}
	value, hasMetadata := root.Get(lacking), root.Entry("metadata") != nil
	switch {
	case root.Entry(lacking) != nil && !value.Known():
		// With a templated apiVersion it is still an object, though not one that can be checked.
		object.Skip = !known && !hasMetadata
		return true
	case !known || !hasMetadata || !value.Empty() && (!value.Known() || value.Kind == syntax.String):
		object.Skip = true
		return true
	case !value.Empty():
		p.Report(WrongType, value, "%s must be a string, but is %s", lacking, value.Kind)
		return false
	}
	for _, entry := range root.Entries() {
		if value == nil && rules.Nearest(entry.Key, []string{lacking}) != "" {
			reportHeaderKey(p, entry, lacking)
			return false
		}
	}
	finding := p.Missing(root, lacking, "this manifest needs %q", lacking)
	if guess != "" && value == nil {
		finding.Suggest("Add apiVersion: "+guess, root.Dialect().Insert(root, syntax.Pairs{{Key: lacking, Value: guess}}))
	}
	return false
}

// checkMiscasedHeader judges a document in which both apiVersion and kind are in the wrong case.
func checkMiscasedHeader(p *rules.Pass) bool {
	root := p.Object.Root
	apiVersion, kind := rules.EntryInAnyCase(root, "apiVersion"), rules.EntryInAnyCase(root, "kind")
	if !apiVersion.Filled() || !kind.Filled() || p.Catalog.Kind(apiVersion.Text, kind.Text) == nil {
		p.Object.Skip = true
		return false
	}
	reportHeaderKey(p, apiVersion, "apiVersion")
	reportHeaderKey(p, kind, "kind")
	return false
}

func reportHeaderKey(p *rules.Pass, entry *syntax.Node, meant string) {
	p.ReportKey(UnknownField, entry, "a manifest has no field %s; did you mean %q?", syntax.Quote(entry.Key), meant).
		Fix("Rename to "+meant, p.Object.Root.Dialect().Rename(entry, meant))
}

// checkItemlessList judges a List whose items could not be found.
func checkItemlessList(p *rules.Pass) bool {
	root, reported := p.Object.Root, false
	for _, entry := range root.Entries() {
		switch {
		case entry.Key == "apiVersion" || entry.Key == "kind" || entry.Key == "metadata":
			continue
		case entry.Key == "items":
			p.ReportKey(WrongType, entry, "items must be a list, but is %s", entry.Kind)
		case rules.Nearest(entry.Key, []string{"items"}) != "":
			finding := p.ReportKey(UnknownField, entry, `a List has no field %s; did you mean "items"?`, syntax.Quote(entry.Key))
			offerRespelling(finding, entry.Key, "items", root.Dialect().Rename(entry, "items"))
		default:
			p.ReportKey(UnknownField, entry, `a List has no field %s; its objects go under "items"`, syntax.Quote(entry.Key))
		}
		reported = true
	}
	p.Object.Skip = !reported
	return false
}

// ReportStrays reports documents and List items that have no header. In a file with no object that means nothing.
func ReportStrays(p *rules.Pass, strays []*syntax.Node) {
	for _, stray := range strays {
		if stray.Parent != nil {
			p.ReportKey(StrayDocument, stray, "this item has no apiVersion and kind, so kubectl refuses the List")
		} else {
			p.ReportKey(StrayDocument, stray,
				`this document has no apiVersion and kind, so kubectl refuses it; add them, or remove a stray "---"`)
		}
	}
}
