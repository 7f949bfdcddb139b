package assist

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// probe stands in for the word being typed. With it the text is whole again,
// so the ordinary readers say where the cursor is, in any style of YAML.
const probe = "cursor-probe"

// cursor is where completion was asked for.
type cursor struct {
	*parsed // of the text with the probe
	spot
	// word is what a completion replaces, in the real text.
	word syntax.Location
	// typed is the word up to the cursor.
	typed string
	// lead and rest are the word's line before and after it.
	lead, rest string
	// growth is how much longer the probed text is.
	growth int
}

func (d Document) cursorAt(offset int) *cursor {
	text := d.Text
	lineStart, lineEnd := strings.LastIndexAny(text[:offset], "\r\n")+1, len(text)
	if i := strings.IndexAny(text[offset:], "\r\n"); i >= 0 {
		lineEnd = offset + i
	}
	const separators = " \t,[]{}\"'"
	start, end := lineStart+strings.LastIndexAny(text[lineStart:offset], separators)+1, lineEnd
	if i := strings.IndexAny(text[offset:lineEnd], separators); i >= 0 {
		end = offset + i
	}
	if strings.HasSuffix(text[start:end], ":") {
		end--
		if offset > end {
			return nil
		}
	}
	if word := text[start:end]; word == "-" || word == "---" || word != "" && strings.Contains("#&*!|>", word[:1]) {
		return nil
	}
	c := &cursor{
		word:  syntax.Location{Path: d.Path, Start: start, End: end},
		typed: text[start:offset], lead: text[lineStart:start], rest: text[end:lineEnd],
	}
	stand := probe
	if rest := strings.TrimSpace(c.rest); strings.Trim(c.lead, " -") == "" && (rest == "" || rest[0] == '#') {
		stand += ":"
	}
	if strings.HasPrefix(c.rest, "#") {
		stand += " "
	}
	c.growth = len(stand) - (end - start)
	d.Text = text[:start] + stand + text[end:]
	c.parsed = d.parse(start)
	c.spot = c.find(func(n *syntax.Node) bool { return n.Key == probe }, func(n *syntax.Node) bool { return n.Text == probe })
	if c.node == nil {
		return nil
	}
	return c
}

// inReal maps a location in the probed text to the real one.
func (c *cursor) inReal(at syntax.Location) syntax.Location {
	if at.Start > c.word.Start {
		return at.Shifted(-c.growth)
	}
	return at
}

func (c *cursor) quoted() bool {
	return strings.HasSuffix(c.lead, `"`) || strings.HasSuffix(c.lead, "'")
}

// spell returns a string as it must be written at the cursor.
func (c *cursor) spell(text string) string {
	if !c.quoted() {
		return yaml.DialectOf(c.Text).Render(text)
	}
	if strings.HasSuffix(c.lead, "'") {
		return strings.ReplaceAll(text, "'", "''")
	}
	quoted := yaml.Dialect{JSON: true}.Render(text)
	return quoted[1 : len(quoted)-1]
}

// indentation returns how far the file indents a mapping and a list under a key.
func (c *cursor) indentation() (mapping, list int) {
	mapping, list = 0, -1
	column := func(offset int) int { return syntax.Column(c.Text, offset) }
	for _, root := range c.roots {
		root.Visit(func(n *syntax.Node) {
			if n.Style != syntax.Block || n.Extra != nil || n.KeySpan.Source != c.source || n.Span.Source != c.source {
				return
			}
			if n.Kind == syntax.Mapping && mapping <= 0 {
				mapping = column(n.Span.Start) - column(n.KeySpan.Start)
			} else if n.Kind == syntax.List && list < 0 {
				list = column(n.Span.Start) - column(n.KeySpan.Start)
			}
		})
	}
	if mapping <= 0 {
		mapping = 2
	}
	if list < 0 {
		list = mapping
	}
	return mapping, list
}
