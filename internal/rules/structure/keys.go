package structure

import (
	"slices"
	"strings"
	"unicode"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// checkMappings reports strays before missing fields, since a stray may be what another mapping lacks.
func checkMappings(p *rules.Pass, mappings []rules.Typed) {
	var search *homeSearch
	for i, at := range mappings {
		if !at.OtherKeys || search != nil && search.isInStray(at.Node) {
			continue
		}
		if strays := straysOf(p, at, mappings[:i]); len(strays) > 0 {
			if search == nil {
				search = newHomeSearch(p, mappings)
			}
			search.report(at, strays)
		}
	}
	if search != nil {
		search.excuseLosses()
	}
	for _, at := range mappings {
		if !at.Dropped && (search == nil || !search.isInStray(at.Node)) {
			checkRequired(p, at)
		}
	}
}

// straysOf returns the entries that cannot stand in a mapping, given the mappings that the walk met before it.
func straysOf(p *rules.Pass, at rules.Typed, earlier []rules.Typed) (strays []*syntax.Node) {
	t := at.Type
	for _, entry := range at.Node.Items {
		switch {
		case t.Field(entry.Key) != nil || entry.Is(syntax.Invalid):
		case t.Shape == schema.Object && !t.Open && t.Elem == nil, !fits(entry, t.Elem) && (at.Decoded || !at.Dropped), sankIntoMap(entry, at, earlier):
			strays = append(strays, entry)
		default:
			checkConvertedKey(p, entry)
		}
	}
	return strays
}

func checkRequired(p *rules.Pass, at rules.Typed) {
	for _, field := range at.Type.Fields {
		if !field.Required {
			continue
		}
		switch value := at.Node.Get(field.Name); {
		case !value.Absent(), field.Name == "metadata" && p.Object.Origin == rules.Resource:
		case value == nil && at.Node == p.Object.Root && (field.Name == "apiVersion" || field.Name == "kind"):
		case value == nil:
			finding := p.Missing(at.Node, field.Name, "%s needs %q", p.Describe(at.Node), p.Spell(at.Node, field.Name))
			if half := otherHalf(at, field.Name); half != nil {
				finding.Location = half.KeySpan.Location()
			}
		case !field.Type.Nullable:
			p.Missing(at.Node, field.Name, "%q is required, but has no value", p.Spell(at.Node, field.Name))
		}
	}
}

// otherHalf returns the written half of a reference that needs both a name and a
// namespace. The lack is shown there, where the server too blames it for a webhook.
func otherHalf(at rules.Typed, lacking string) *syntax.Node {
	other := at.Type.Field(map[string]string{"name": "namespace", "namespace": "name"}[lacking])
	if other == nil || !other.Required {
		return nil
	}
	if half := at.Node.Entry(other.Name); half != nil && half.KeySpan.Source != nil {
		return half
	}
	return nil
}

// nearestField returns the unused field that a stray's key is most likely a slip for, or "".
func nearestField(at rules.Typed, stray *syntax.Node) string {
	var unused []string
	for _, field := range at.Type.Fields {
		if writtenEntry(at.Node, field.Name) == nil {
			unused = append(unused, field.Name)
		}
	}
	return rules.Nearest(stray.Key, unused)
}

// nearestEntry returns the valid entry beside a stray whose key the stray's is a slip for, or nil.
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
	for _, field := range at.Type.Fields {
		lower := strings.ToLower(field.Name)
		related := min(len(key), len(lower)) >= shortestTelling && (strings.Contains(lower, key) || strings.Contains(key, lower))
		if related && writtenEntry(at.Node, field.Name) == nil && fits(stray, field.Type) {
			if name != "" {
				return ""
			}
			name = field.Name
		}
	}
	return name
}

func reportUnknownField(p *rules.Pass, at rules.Typed, stray *syntax.Node) {
	mapping := at.Node
	key, holder := syntax.Quote(writtenKey(stray)), p.Describe(mapping)
	remove := func(finding *rules.Finding) {
		finding.Suggest("Remove "+p.Name(stray), mapping.Dialect().Remove(stray))
	}
	if first, last, ok := schema.FieldReleases(at.Type.Name, stray.Key); ok && !p.Object.Schema.Custom && (first > p.Release || last < p.Release) {
		if first > p.Release {
			remove(p.ReportKey(UnknownField, stray, "%s arrives in Kubernetes %s, but the target is %s", key, first, p.Release))
		} else {
			remove(p.ReportKey(UnknownField, stray, "%s was removed from %s in Kubernetes %s", key, holder, last+1))
		}
		return
	}
	meant := nearestField(at, stray)
	if meant == "" {
		if other := versionWith(p, stray); other != "" {
			remove(p.ReportKey(UnknownField, stray, "%s has no field %s in %s; it is a field of %s", holder, key, p.Object.APIVersion, other))
			return
		}
		if item, dashed := strings.CutPrefix(stray.KeySpan.Text(), "-"); dashed && item != "" && unicode.IsLetter(rune(item[0])) && p.Object.Origin == rules.Manifest {
			finding := p.ReportKey(UnknownField, stray, `%s has no field %s; a list item needs a space after its "-"`, holder, key)
			if couldOpenList(stray) {
				finding.Suggest("Insert a space", []syntax.Edit{stray.KeySpan.Replace("- " + item)})
			}
			return
		}
		if twin := nearestEntry(at, stray); twin != nil {
			remove(p.ReportKey(UnknownField, stray, "%s has no field %s, and %q is set already", holder, key, p.Name(twin)).See(twin, "set here"))
			return
		}
		meant = containingField(at, stray)
	}
	if meant == "" {
		meant = fieldByEvidence(at, stray)
	}
	if meant == "" {
		remove(p.ReportKey(UnknownField, stray, "%s has no field %s", holder, key))
		return
	}
	spelt := p.Spell(mapping, meant)
	finding := p.ReportKey(UnknownField, stray, "%s has no field %s; did you mean %q?", holder, key, spelt)
	offerRespelling(finding, stray.Key, spelt, mapping.Dialect().Rename(stray, meant))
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

// writtenKey returns a key as the user spelt it, which a reader may have translated.
func writtenKey(entry *syntax.Node) string {
	if written := strings.Trim(entry.KeySpan.Text(), `"'`); entry.Is(syntax.ConvertedKey) || sameLetters(written, entry.Key) {
		return written
	}
	return entry.Key
}

// writtenEntry is Entry, but passes over what only an overlay supplies.
func writtenEntry(mapping *syntax.Node, key string) *syntax.Node {
	if entry := mapping.Entry(key); entry != nil && (entry.Span.Source != nil || entry.Known()) {
		return entry
	}
	return nil
}
