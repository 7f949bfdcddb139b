package structure

import (
	"fmt"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/schema"
	"pulumi-k8s-lsp/internal/syntax"
)

// adviseOnShape says how to write a value that no edit can repair, or returns "".
func adviseOnShape(p *rules.Pass, node *syntax.Node, t *schema.Type) string {
	holder := node.Container()
	switch {
	case t.Shape == schema.String && node.Kind == syntax.Mapping && p.Object.Origin == rules.Manifest:
		if holder.Kind == syntax.List || node.Style == syntax.Flow && node.Key != "matchLabels" {
			return "; if it is text, put it in quotes"
		}
		if node.Key == "matchLabels" {
			return fmt.Sprintf("; write the labels directly under %s", p.Name(holder))
		}
	case t.Shape == schema.Object && node.Scalar():
		if field := mainField(t, node); field != "" {
			return fmt.Sprintf("; give it under %q", p.Spell(holder, field))
		}
	case t.Shape == schema.Map && node.Kind == syntax.List && p.Object.Origin == rules.Manifest:
		return `; write "key: value" lines, with no dashes`
	case t.Shape == schema.List && t.Elem != nil && t.Elem.Field("name") != nil && t.Elem.Field("value") != nil:
		return `; give each item a "name" and a "value"`
	}
	return ""
}

// mainField returns the field that a lone value in the place of an object most likely stands for, or "".
func mainField(t *schema.Type, value *syntax.Node) string {
	if strings.ContainsAny(value.Text, "=: ") {
		return ""
	}
	var takers, required []string
	for _, field := range t.Fields {
		if field.Type.Shape != schema.Any && fits(value, field.Type) {
			if takers = append(takers, field.Name); field.Required {
				required = append(required, field.Name)
			}
		}
	}
	switch {
	case len(required) == 1:
		return required[0]
	case len(takers) == 1 && value.Kind != syntax.Bool:
		return takers[0]
	}
	return ""
}

// spaceAfterColon repairs "key:value", which YAML reads as one string.
func spaceAfterColon(node *syntax.Node, t *schema.Type) []syntax.Edit {
	key, value, _ := strings.Cut(node.Text, ":")
	if node.Kind != syntax.String || node.Style != syntax.Plain || node.Extra != nil || node.Span.Text() != node.Text ||
		key == "" || value == "" || t.Shape != schema.Map && t.Field(key) == nil {
		return nil
	}
	// After the space, punctuation would start something other than text.
	if strings.ContainsAny(value[:1], "[]{},*&!|>'\"%@`#?:") || strings.HasPrefix(value+" ", "- ") {
		return nil
	}
	// On its parent's line the new key could not stand.
	if lead := node.Span.Source.Text[:node.Span.Start]; strings.Trim(lead[strings.LastIndexByte(lead, '\n')+1:], " -") != "" {
		return nil
	}
	return []syntax.Edit{node.Span.Replace(key + ": " + value)}
}

// sharesNoField reports whether a mapping has keys, and none of them is the type's.
func sharesNoField(node *syntax.Node, t *schema.Type) bool {
	return t != nil && t.Shape == schema.Object && !t.Open && len(node.Entries()) > 0 &&
		!slices.ContainsFunc(node.Items, func(entry *syntax.Node) bool { return t.Field(entry.Key) != nil })
}

// fieldByEvidence returns the unused field that a stray stands for although their names are
// far apart: a required one whose name holds the stray's, or the only one with the stray's own keys.
func fieldByEvidence(at rules.Typed, stray *syntax.Node) (name string) {
	for _, field := range at.Type.Fields {
		if writtenEntry(at.Node, field.Name) != nil || !fits(stray, field.Type) {
			continue
		}
		named := field.Required && (rules.Distance(stray.Key, field.Name, 1) <= 1 || len(stray.Key) > 2 && strings.HasSuffix(strings.ToLower(field.Name), strings.ToLower(stray.Key)))
		filled := field.Type.Shape == schema.Object && !field.Type.Open && field.Type.Elem == nil && field.Name != "status" && field.Name != "metadata" &&
			len(stray.Entries()) > 0 && conforms(stray, field.Type)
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
		if other.Kind == own.Kind && other.Group == own.Group && other.Version != own.Version && other.Served && typeAt(other.Type(), p.Object.Root, stray.Container()).Field(stray.Key) != nil {
			return other.APIVersion()
		}
	}
	return ""
}

func typeAt(t *schema.Type, root, node *syntax.Node) *schema.Type {
	if node == root || node == nil {
		return t
	}
	holder := node.Container()
	if t = typeAt(t, root, holder); t != nil && t.Shape == schema.List {
		return t.Elem
	}
	return t.Child(node.Slot().Key)
}
