package structure

import (
	"strings"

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
		search.reportMistyped()
		search.suppressFollowOnErrors()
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
	for i, entry := range at.Node.Items {
		switch {
		case t.Field(entry.Key) != nil || entry.Is(syntax.Invalid):
		case t.Shape == schema.Object && !t.Open && t.Elem == nil, !fits(entry, t.Elem) && (at.Decoded || !at.Dropped),
			sankIntoMap(entry, at, earlier), fellOutOf(at, i) != nil:
			strays = append(strays, entry)
		default:
			checkConvertedKey(p, entry)
		}
	}
	return strays
}

func checkRequired(p *rules.Pass, at rules.Typed) {
	var lookup syntax.Lookup
	for _, field := range at.Type.Fields {
		if !field.Required {
			continue
		}
		switch value := lookup.Get(at.Node, field.Name); {
		case !value.Absent(), field.Name == "metadata" && p.Object.Origin == rules.Resource:
		case value == nil && at.Node == p.Object.Root && (field.Name == "apiVersion" || field.Name == "kind"):
		case value == nil:
			finding := p.Missing(at.Node, field.Name, "%s needs %q", p.Describe(at.Node), p.Spell(at.Node, field.Name))
			finding.FormerText = otherHalf(at, field.Name)
		case !field.Type.Nullable:
			p.Missing(at.Node, field.Name, "%q is required, but has no value", p.Spell(at.Node, field.Name))
		}
	}
}

// otherHalf returns the key that is written in a reference that needs both a name and a namespace, or "".
func otherHalf(at rules.Typed, lacking string) string {
	other := at.Type.Field(map[string]string{"name": "namespace", "namespace": "name"}[lacking])
	if other == nil || !other.Required || at.Node.Entry(other.Name) == nil {
		return ""
	}
	return at.Node.Entry(other.Name).KeySpan.Text()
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
	if entry := mapping.Get(key); isWritten(entry) {
		return entry
	}
	return nil
}

func isWritten(entry *syntax.Node) bool {
	return entry != nil && (entry.Span.Source != nil || entry.Known())
}

func checkConvertedKey(p *rules.Pass, entry *syntax.Node) {
	if !entry.Is(syntax.ConvertedKey) {
		return
	}
	if written := entry.KeySpan.Text(); written != entry.Key && !strings.HasPrefix(written, "*") {
		p.ReportKey(convertedKey, entry, "YAML turns the key %s into %q; put it in quotes to keep it", written, entry.Key).
			Suggest("Quote the key", entry.Container().Dialect().Rename(entry, written))
	}
}
