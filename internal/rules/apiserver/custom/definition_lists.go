package custom

import (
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
	d.needType(items, "object", "for the items of a map list")
	if !items.Get("type").Equals("object") {
		return
	}
	expect.Unique(d.Pass, "", keys)
	properties := items.Get("properties")
	var required expect.Declared
	required.Add(items.Get("required"))
	for _, key := range keys.Elements() {
		name, ok := key.Str()
		if !ok {
			continue
		}
		switch property := d.lookup.Get(properties, name); {
		case property == nil:
			d.Report(invalidSchema, key, "the list key %s is not a property of the items%s", key.Show(), hintForKey(name, keys, properties))
		case property.Get("type").Equals("object") || property.Get("type").Equals("array"):
			d.Report(invalidSchema, property.Get("type"), "the list key %s must have a scalar type", key.Show())
		case property.Get("nullable").True():
			d.forbid(property.Get("nullable"), "for a list key")
		case required.Lacks(name) && property.Get("default").Absent():
			d.Report(invalidSchema, key, "the list key %s must be required in the items, or have a default", key.Show()).
				See(property, "its schema")
		}
	}
}

// hintForKey suggests a property. It gives up on very many keys, each of which it would compare with every property.
func hintForKey(name string, keys, properties *syntax.Node) string {
	const maxHinted = 16
	if len(keys.Elements()) > maxHinted {
		return ""
	}
	var names []string
	for _, property := range properties.Entries() {
		names = append(names, property.Key)
	}
	if nearest := rules.Nearest(name, names); nearest != "" {
		return "; did you mean " + syntax.Quote(nearest) + "?"
	}
	return ""
}
