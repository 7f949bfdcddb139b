package structure

import (
	"slices"
	"strings"
	"unicode"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

func reportUnknownField(p *rules.Pass, at rules.Typed, stray *syntax.Node) {
	mapping := at.Node
	key, holder := syntax.Quote(writtenKey(stray)), p.Describe(mapping)
	remove := func(finding *rules.Finding) {
		finding.Suggest("Remove "+p.Name(stray), mapping.Dialect().Remove(stray))
	}
	first, last, ok := schema.FieldReleases(at.Type.Name, stray.Key)
	if ok && !p.Object.Schema.Custom && (first > p.Release || last < p.Release) {
		if first > p.Release {
			remove(p.ReportKey(UnknownField, stray, "%s arrives in Kubernetes %s, but the target is %s", key, first, p.Release))
		} else {
			remove(p.ReportKey(UnknownField, stray, "%s was removed from %s in Kubernetes %s", key, holder, last+1))
		}
		return
	}
	if reportOldBackend(p, at, stray) {
		return
	}
	meant := nearestField(at, stray)
	isTypo := meant != "" && !mayBeSibling(at.Type, stray.Key, meant)
	if meant == "" {
		if nested := nestedField(at.Type, stray.Key); nested != "" {
			p.ReportKey(UnknownField, stray, "%s has no field %s; did you mean %s?", holder, key, nested)
			return
		}
		if other := versionWith(p, stray); other != "" {
			remove(p.ReportKey(UnknownField, stray, "%s has no field %s in %s; it is a field of %s",
				holder, key, p.Object.APIVersion, other).NotListed())
			return
		}
		item, dashed := strings.CutPrefix(stray.KeySpan.Text(), "-")
		if dashed && item != "" && unicode.IsLetter(rune(item[0])) && p.Object.Origin == rules.Manifest {
			finding := p.ReportKey(UnknownField, stray, `%s has no field %s; a list item needs a space after its "-"`, holder, key)
			if couldOpenList(stray) {
				finding.Suggest("Insert a space", []syntax.Edit{stray.KeySpan.Replace("- " + item)})
			}
			return
		}
		if twin := nearestEntry(at, stray); twin != nil {
			remove(p.ReportKey(UnknownField, stray, "%s has no field %s, and %q is set already", holder, key, p.Name(twin)).
				See(twin, "set here").NotListed())
			return
		}
		meant = containingField(at, stray)
	}
	if meant == "" {
		meant = fieldByEvidence(at, stray)
	}
	if meant == "" {
		remove(p.ReportKey(UnknownField, stray, "%s has no field %s", holder, key).NotListed())
		return
	}
	spelt := p.Spell(mapping, meant)
	finding := p.ReportKey(UnknownField, stray, "%s has no field %s; did you mean %q?", holder, key, spelt)
	offerRespelling(finding, stray.Key, spelt, mapping.Dialect().Rename(stray, meant))
	if !isTypo {
		finding.NotListed()
	}
}

// mayBeSibling reports whether a key is more likely a field of another release than a typo: one name extends the other.
func mayBeSibling(t *schema.Type, key, field string) bool {
	if len(key) > len(field) {
		key, field = field, key
	}
	rest, goesOn := strings.CutPrefix(field, key)
	return goesOn && (len(rest) > 1 || rest == "s" && t.Varies&schema.NameKeywords != 0)
}

// nestedField returns "a.b" for a key that joins the names of a field a and of its field b, in either order, or "".
func nestedField(t *schema.Type, key string) string {
	for _, outer := range t.Fields {
		if len(outer.Name) >= len(key) {
			continue
		}
		for _, inner := range outer.Type.Fields {
			if strings.EqualFold(key, outer.Name+inner.Name) || strings.EqualFold(key, inner.Name+outer.Name) {
				return outer.Name + "." + inner.Name
			}
		}
	}
	return ""
}

// nearestField returns the unused field that a stray's key is most likely a typo of, or "".
func nearestField(at rules.Typed, stray *syntax.Node) string {
	var names []string
	for _, field := range unusedFields(at) {
		names = append(names, field.Name)
	}
	return rules.Nearest(stray.Key, names)
}

// unusedFields returns the fields of a mapping's type that are not written in it.
func unusedFields(at rules.Typed) (unused []*schema.Field) {
	var lookup syntax.Lookup
	for _, field := range at.Type.Fields {
		if !isWritten(lookup.Get(at.Node, field.Name)) {
			unused = append(unused, field)
		}
	}
	return unused
}

// nearestEntry returns the valid entry beside a stray whose key the stray's is a typo of, or nil.
func nearestEntry(at rules.Typed, stray *syntax.Node) *syntax.Node {
	for _, field := range at.Type.Fields {
		if rules.Nearest(stray.Key, []string{field.Name}) != "" {
			return at.Node.Entry(field.Name)
		}
	}
	return nil
}

// containingField returns the one unused field whose name holds the stray's key and that its value fits, or "".
func containingField(at rules.Typed, stray *syntax.Node) (name string) {
	const shortestTelling = 4
	key := strings.ToLower(stray.Key)
	for _, field := range unusedFields(at) {
		lower := strings.ToLower(field.Name)
		related := min(len(key), len(lower)) >= shortestTelling && (strings.Contains(lower, key) || strings.Contains(key, lower))
		if related && fits(stray, field.Type) {
			if name != "" {
				return ""
			}
			name = field.Name
		}
	}
	return name
}

// fieldByEvidence returns the unused field that a stray stands for although their names are
// far apart: a required one whose name holds the stray's, or the only one with the stray's own keys.
func fieldByEvidence(at rules.Typed, stray *syntax.Node) (name string) {
	for _, field := range unusedFields(at) {
		if !fits(stray, field.Type) {
			continue
		}
		named := field.Required && (rules.Distance(stray.Key, field.Name, 1) <= 1 ||
			len(stray.Key) > 2 && strings.HasSuffix(strings.ToLower(field.Name), strings.ToLower(stray.Key)))
		isClosed := field.Type.Shape == schema.Object && !field.Type.Open && field.Type.Elem == nil
		filled := isClosed && field.Name != "status" && field.Name != "metadata" && len(stray.Entries()) > 0 && conforms(stray, field.Type)
		if named || filled {
			if name != "" {
				return ""
			}
			name = field.Name
		}
	}
	return name
}

// versionWith returns another apiVersion of the object's kind that has the stray where it stands, or "".
func versionWith(p *rules.Pass, stray *syntax.Node) string {
	own := p.Object.Schema
	for _, other := range p.Catalog.Kinds() {
		isOtherVersion := other.Kind == own.Kind && other.Group == own.Group && other.Version != own.Version
		if isOtherVersion && other.Served && rules.TypeAt(other.Type(), p.Object.Root, stray.Container()).Field(stray.Key) != nil {
			return other.APIVersion()
		}
	}
	return ""
}

// couldOpenList reports whether an entry would parse as a list's item: it is on one line, and stands directly under a key.
func couldOpenList(entry *syntax.Node) bool {
	siblings := entry.Parent.Items
	if entry.Parent.Style != syntax.Block || !entry.Scalar() || entry.Extra != nil || entry.KeySpan.Source != entry.Span.Source ||
		strings.Contains(entry.Span.Source.Span(entry.KeySpan.Start, entry.Span.End).Text(), "\n") {
		return false
	}
	place := slices.Index(siblings, entry)
	return len(siblings) == 1 || place > 0 && siblings[place-1].Style == syntax.Implied
}

// offerRespelling offers a fix, which is safe if only case, dashes or underscores differ.
func offerRespelling(finding *rules.Finding, wrong, right string, edits []syntax.Edit) {
	if sameLetters(wrong, right) {
		finding.Fix("Change to "+right, edits)
	} else {
		finding.Suggest("Change to "+right, edits)
	}
}

func sameLetters(a, b string) bool {
	bare := strings.NewReplacer("_", "", "-", "")
	return strings.EqualFold(bare.Replace(a), bare.Replace(b))
}
