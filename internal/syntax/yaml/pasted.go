package yaml

import (
	"slices"
	"strings"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/syntax"
)

// The characters that web pages and word processors put in the place of spaces and quotes.
const (
	oddSpaces     = "\u00a0\u202f\u2007\u2002\u2003\u2009\u3000"
	openingQuotes = "“‘„”’"
	closingQuotes = "”’“‘"
)

// notePasted names the characters that look like YAML's punctuation, but are text to it.
func (p *parser) notePasted(start int) {
	if text := p.text[start:]; p.overLimit || !strings.ContainsFunc(oddSpaces+openingQuotes, func(r rune) bool { return strings.ContainsRune(text, r) }) {
		return
	}
	if runs := p.oddIndentation(start); len(runs) > 0 {
		p.noteOddIndentation(runs)
		return
	}
	for _, root := range p.roots {
		root.Visit(func(n *syntax.Node) {
			if !n.IsAlias() {
				p.notePastedIn(n.KeySpan)
				if n.Kind == syntax.String && n.Style == syntax.Plain {
					p.notePastedIn(n.Span)
				}
			}
		})
	}
}

// oddIndentation returns the odd spaces that stand in indentation or after an indicator, grouped by runs of lines.
func (p *parser) oddIndentation(start int) (runs [][]syntax.Span) {
	var texts []syntax.Span
	for _, root := range p.roots {
		root.Visit(func(n *syntax.Node) {
			// A plain scalar below its key may be no more than lines that lost their indentation.
			if n.Kind == syntax.String && (n.Style != syntax.Plain || !leadsLine(p.text, n.Span.Start)) {
				texts = append(texts, n.Span)
			}
		})
	}
	slices.SortFunc(texts, func(a, b syntax.Span) int { return a.Start - b.Start })
	inRun := false
	for line := range strings.Lines(p.text[start:]) {
		for len(texts) > 0 && texts[0].End <= start {
			texts = texts[1:]
		}
		var found []syntax.Span
		if len(texts) == 0 || texts[0].Start >= start {
			for i, r := range line[:punctuationEnd(line)] {
				if r >= utf8.RuneSelf && strings.ContainsRune(oddSpaces, r) {
					found = append(found, p.span(start+i, start+i+utf8.RuneLen(r)))
				}
			}
		}
		if len(found) > 0 && inRun {
			runs[len(runs)-1] = append(runs[len(runs)-1], found...)
		} else if len(found) > 0 {
			runs = append(runs, found)
		}
		inRun, start = len(found) > 0, start+len(line)
	}
	return runs
}

// punctuationEnd returns where a line's indentation, dashes, key and the blanks after its colon end.
func punctuationEnd(line string) int {
	rest := strings.TrimLeft(line, " -"+oddSpaces)
	if key, value, isEntry := strings.Cut(rest, ":"); isEntry && !strings.ContainsAny(key, " #\"'{[") {
		rest = strings.TrimLeft(value, " "+oddSpaces)
	}
	return len(line) - len(rest)
}

// noteOddIndentation replaces the other problems and the trees, which rest on a misreading.
func (p *parser) noteOddIndentation(runs [][]syntax.Span) {
	p.problems = nil
	for _, run := range runs {
		r, _ := utf8.DecodeRuneInString(run[0].Text())
		problem := p.note(syntax.PastedSpace, run[0], "this is %s (%U), which YAML reads as text; use an ordinary space", spaceName(r), r)
		problem.FixTitle = "Use ordinary spaces"
		for _, space := range run {
			problem.Fix = append(problem.Fix, space.Replace(" "))
		}
	}
	for _, root := range p.roots {
		root.Items = slices.DeleteFunc(root.Items, func(entry *syntax.Node) bool {
			return !slices.Contains(p.options.RootKeys, entry.Key) || strings.ContainsAny(entry.Text, oddSpaces)
		})
		doubt(root)
	}
}

func spaceName(r rune) string {
	if r == '\u00a0' || r == '\u202f' || r == '\u2007' {
		return "a no-break space"
	}
	return "a typographic space"
}

// notePastedIn reports plain text that is wrapped in typographic quotes or ends in an odd space.
func (p *parser) notePastedIn(at syntax.Span) {
	text := at.Text()
	first, firstSize := utf8.DecodeRuneInString(text)
	last, lastSize := utf8.DecodeLastRuneInString(text)
	switch {
	case last < utf8.RuneSelf || strings.Contains(text, "\n"):
	case strings.ContainsRune(oddSpaces, last):
		problem := p.note(syntax.PastedInValue, at, "this ends in %s (%U), which YAML keeps as part of the text; remove it", spaceName(last), last)
		problem.FixTitle = "Remove the space"
		problem.Fix = []syntax.Edit{p.span(at.Start+len(strings.TrimRight(text, " "+oddSpaces)), at.End).Replace("")}
	case len(text) >= firstSize+lastSize && strings.ContainsRune(openingQuotes, first) && strings.ContainsRune(closingQuotes, last):
		inner := text[firstSize : len(text)-lastSize]
		if strings.ContainsAny(inner, "“”") {
			return
		}
		problem := p.note(syntax.PastedInValue, at, "%c and %c are typographic quotes, which YAML keeps as part of the text; use straight ones", first, last)
		if !strings.ContainsAny(inner, `"\`) {
			problem.FixTitle = "Use straight quotes"
			problem.Fix = []syntax.Edit{p.span(at.Start, at.Start+firstSize).Replace(`"`), p.span(at.End-lastSize, at.End).Replace(`"`)}
		}
	}
}
