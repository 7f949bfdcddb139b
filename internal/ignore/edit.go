package ignore

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// Add returns the edit that silences a finding in a text, or nil if no comment can or should.
func Add(text string, language syntax.Language, finding *rules.Finding) []syntax.Edit {
	rule, at := finding.Rule, finding.Location
	if rule.Group == rules.Syntax && rule.Severity != rules.Warning ||
		at.Start > len(text) || language == syntax.YAML && yaml.DialectOf(text).JSON {
		return nil
	}
	l := scan(at.Path, text, language, nil, at.Start)
	start := l.lineStart(at.Start)
	for start > 0 {
		if literal, inside := l.literalAround(start); inside {
			start = l.lineStart(literal.start)
		} else if above := strings.TrimRight(text[:start], "\r\n"); language == syntax.Python && strings.HasSuffix(above, `\`) {
			start = l.lineStart(len(above))
		} else {
			break
		}
	}
	insert := func(offset int, text string) []syntax.Edit {
		return []syntax.Edit{{Location: l.location(span{offset, offset}), Text: text}}
	}
	if i := slices.IndexFunc(l.comments, func(c span) bool { return c.end < start && l.lineEnd(c.end) == start-1 }); i >= 0 {
		if above := l.parse(l.comments[i]); above != nil && above.alone && l.at(above.verb) == verbEntry && len(above.ids) > 0 {
			return insert(above.ids[len(above.ids)-1].end, ", "+rule.ID)
		}
	}

	line := text[start:l.lineEnd(start)]
	content, written := strings.TrimLeft(line, " \t"), marker+" "+verbEntry+" "+rule.ID
	switch {
	case language == syntax.TypeScript || language == syntax.Go:
		written = "// " + written
	// An action that trims space would pull the line into a YAML comment.
	case language == syntax.YAML && strings.HasPrefix(content, "{{-"):
		written = "{{- /* " + written + " */}}"
	default:
		written = "# " + written
	}
	ending := "\n"
	if first := l.lineEnd(0); first < len(text) && text[first] == '\r' {
		ending = "\r"
	} else if first > 0 && text[first-1] == '\r' {
		ending = "\r\n"
	}
	return insert(start, line[:len(line)-len(content)]+written+ending)
}

// remove takes one rule out of a comment, or the comment out of the file if that is its only one.
func (l *layout) remove(c *comment, index int) []syntax.Edit {
	cut := c.whole
	switch {
	case len(c.ids) > 1 && index == 0:
		cut = span{c.ids[0].start, c.ids[1].start}
	case len(c.ids) > 1:
		cut = span{c.ids[index-1].end, c.ids[index].end}
	case c.alone:
		cut = span{l.lineStart(cut.start), min(l.lineEnd(cut.end)+1, len(l.text))}
	default:
		cut.start = len(strings.TrimRight(l.text[:cut.start], " \t"))
	}
	return []syntax.Edit{{Location: l.location(cut)}}
}
