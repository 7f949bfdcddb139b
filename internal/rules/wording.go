package rules

import (
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Name returns the key that a node stands under, in the user's spelling.
func (p *Pass) Name(node *syntax.Node) string {
	for node.Parent != nil && node.Parent.Kind != syntax.Mapping {
		node = node.Parent
	}
	if written := strings.Trim(node.KeySpan.Text(), `"'`); isWord(written) && !strings.ContainsAny(written, "\"'`") {
		return written
	}
	if isWord(node.Key) {
		return node.Key
	}
	return syntax.Quote(node.Key)
}

func isWord(text string) bool {
	return text != "" && len(text) < 80 && !strings.ContainsFunc(text, func(r rune) bool { return r <= ' ' || r > '~' })
}

// Describe names a mapping for a message: `Deployment spec`, `container "web"`, `httpGet`.
func (p *Pass) Describe(mapping *syntax.Node) string {
	if p.Object == nil || mapping.Container() == nil && mapping != p.Object.Root {
		return "this mapping"
	}
	if mapping == p.Object.Root {
		return p.Object.Kind
	}
	name, container := p.Name(mapping), mapping.Container()
	switch {
	case container == p.Object.Root && strings.EqualFold(name, p.Object.Kind):
		return name
	case container == p.Object.Root:
		return p.Object.Kind + " " + name
	case container.Kind == syntax.List:
		if own, ok := mapping.Get("name").Str(); ok && own != "" && !mapping.Get("name").Is(syntax.Sensitive) {
			return singular(name) + " " + syntax.Quote(own)
		}
		return "this item of " + name
	case name == "spec" || name == "metadata":
		return p.Name(container) + "." + name
	}
	return name
}

func singular(plural string) string {
	switch {
	case strings.HasSuffix(plural, "ies"):
		return strings.TrimSuffix(plural, "ies") + "y"
	case strings.HasSuffix(plural, "sses"), strings.HasSuffix(plural, "ches"):
		return strings.TrimSuffix(plural, "es")
	case strings.HasSuffix(plural, "ss"):
		return plural
	}
	return strings.TrimSuffix(plural, "s")
}

// Plural returns a number with its noun, such as "1 item" or "2 items".
func Plural[N int | int64](count N, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

// FirstWords puts a text on one line, and cuts it after limit words.
func FirstWords(text string, limit int) string {
	words := strings.Fields(text)
	return strings.Join(words[:min(len(words), limit)], " ")
}

// Shorten cuts a text after limit characters, and marks the cut.
func Shorten(text string, limit int) string {
	if letters := []rune(text); len(letters) > limit {
		return string(letters[:limit]) + "…"
	}
	return text
}

// maxListed bounds how many allowed values a message spells out.
const maxListed = 12

// NotOneOf reports invalid-enum, with the nearest allowed value if one is near.
func (p *Pass) NotOneOf(node *syntax.Node, allowed []string) *Finding {
	subject := p.Name(node)
	if holder := node.Container(); holder != nil && holder.Kind == syntax.List {
		subject = "an item of " + subject
	}
	if nearest := Nearest(node.Text, allowed); nearest != "" && node.Kind == syntax.String && !node.Is(syntax.Sensitive) {
		edits := node.Set(nearest)
		finding := p.Report(InvalidEnum, node, "%s cannot be %s; did you mean %q?", subject, node.Show(), nearest)
		if strings.EqualFold(nearest, node.Text) {
			return finding.Fix("Change to "+nearest, edits)
		}
		return finding.Suggest("Change to "+nearest, edits)
	}
	var listed []string
	for _, value := range allowed[:min(len(allowed), maxListed)] {
		if !isWord(value) {
			value = syntax.Quote(value)
		}
		listed = append(listed, value)
	}
	if len(allowed) > maxListed {
		listed = append(listed, "…")
	}
	return p.Report(InvalidEnum, node, "%s cannot be %s; use one of %s", subject, node.Show(), strings.Join(listed, ", ")).NotListed()
}
