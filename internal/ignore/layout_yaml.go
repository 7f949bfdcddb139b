package ignore

import (
	"bytes"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// scanYAML asks the YAML reader where the strings are, once a template's actions are out of its way.
func (l *layout) scanYAML(wanted func(part span) bool) {
	var parts []yaml.Part
	var actions []span
	for _, part := range yaml.Split(l.text) {
		if wanted(span{part.Start, part.End}) {
			parts, actions = append(parts, part), append(actions, l.hideActions(part)...)
		}
	}
	source := &syntax.Source{Path: l.path, Text: string(l.bare)}
	for _, part := range parts {
		for _, root := range yaml.ParsePart(source, part, yaml.Options{KeepRepeats: true}).Roots {
			root.Visit(l.noteStrings)
		}
	}
	l.literals = disjoint(l.literals)
	for _, action := range actions {
		if _, inString := l.literalAround(action.start); !inString && strings.HasPrefix(strings.TrimLeft(l.at(action), "{- "), "/*") {
			l.comments = append(l.comments, action)
		}
	}
	l.literals = disjoint(append(l.literals, actions...))
	for _, part := range parts {
		l.findHashes(source.Text, part)
	}
	slices.SortFunc(l.comments, func(a, b span) int { return a.start - b.start })
}

func (l *layout) noteStrings(n *syntax.Node) {
	if n.KeySpan.End > n.KeySpan.Start {
		l.literals = append(l.literals, span{n.KeySpan.Start, n.KeySpan.End})
	}
	if n.Kind != syntax.String {
		return
	}
	literal := span{n.Span.Start, n.Span.End}
	if n.Style == syntax.Literal || n.Style == syntax.Folded {
		// The line of the "|" may end in a comment.
		literal.start = l.lineEnd(literal.start)
	}
	if literal.start < literal.end {
		l.literals = append(l.literals, literal)
	}
}

func (l *layout) findHashes(bare string, part yaml.Part) {
	for at := part.Start; ; at++ {
		found := strings.IndexByte(bare[min(at, part.End):part.End], '#')
		if found < 0 {
			return
		}
		at += found
		if _, inString := l.literalAround(at); !inString && (at == 0 || bare[at-1] <= ' ') {
			end := at + len(strings.TrimRight(l.text[at:l.lineEnd(at)], " \t\r"))
			l.comments, at = append(l.comments, span{at, end}), end
		}
	}
}

// hideActions returns a part's "{{ }}", and turns them in bare into space or, where they give a value, a word.
func (l *layout) hideActions(part yaml.Part) (actions []span) {
	for from := part.Start; ; {
		found := strings.Index(l.text[from:part.End], "{{")
		if found < 0 {
			break
		}
		start := from + found
		length := strings.Index(l.text[start:part.End], "}}")
		if length < 0 {
			break
		}
		action := span{start, start + length + len("}}")}
		// Braces that are merely text may be far from their match.
		inner := l.text[start+2 : action.end]
		if strings.Contains(inner, "\n") && !strings.HasPrefix(strings.TrimLeft(inner, "- "), "/*") &&
			(strings.Contains(inner, "{{") || strings.Contains(inner, marker)) {
			from = max(start+2, start+2+strings.LastIndex(inner, "{{"))
			continue
		}
		l.fill(action, ' ')
		actions, from = append(actions, action), action.end
	}
	line, hasText := -1, false
	for _, action := range actions {
		if start := l.lineStart(action.start); start != line {
			code := bytes.TrimSpace(l.bare[start:l.lineEnd(start)])
			line, hasText = start, len(code) > 0 && code[0] != '#'
			if len(code) == 0 {
				// Spaces would set the indentation of a block scalar; to YAML these are empty lines.
				l.fill(span{start, l.lineEnd(start)}, '\r')
			}
		}
		if hasText && !strings.HasPrefix(strings.TrimLeft(l.at(action), "{- "), "/*") {
			l.fill(span{action.start, min(action.end, l.lineEnd(action.start))}, 'x')
		}
	}
	return actions
}
