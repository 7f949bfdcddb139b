package script

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// piece is an item to be written.
type piece struct {
	text string
	// indent is that of the line on which the text stood.
	indent string
	comments
}

// lineOf returns the indentation of the line that holds an offset, and whether only that precedes it.
func lineOf(text string, offset int) (indent string, first bool) {
	// A minified file is one line, which must not be searched for each finding.
	const longest = 1000
	before := text[max(offset-longest, 0):offset]
	before = before[strings.LastIndexAny(before, "\r\n")+1:]
	rest := strings.TrimLeft(before, " \t")
	return before[:len(before)-len(rest)], rest == ""
}

// tail describes what follows an item on its line.
type tail struct {
	comma bool
	// end is after the comma and the spaces around it; lineEnd is before the line break.
	end, lineEnd int
	comment      string
	// lineBreak is "" if more than the comma and comment follow.
	lineBreak string
}

// last reports whether the item is the last on its line.
func (t tail) last() bool { return t.lineBreak != "" }

func (l *literal) tailOf(item *Expr) tail {
	text := l.file.Source.Text
	rest := strings.TrimLeft(text[item.End:], " \t")
	rest, comma := strings.CutPrefix(rest, ",")
	rest = strings.TrimLeft(rest, " \t")
	t := tail{comma: comma, end: len(text) - len(rest)}
	t.comment = l.commentToLineEnd(rest)
	t.lineEnd = t.end + len(t.comment)
	t.lineBreak = LineBreakAt(text, t.lineEnd)
	return t
}

// multiline reports whether the literal's last item has its lines to itself.
func (l *literal) multiline() bool {
	if len(l.expr.List) == 0 {
		return false
	}
	last := l.expr.List[len(l.expr.List)-1]
	_, first := lineOf(l.file.Source.Text, last.Start)
	t := l.tailOf(last)
	// A comma may stand on a later line, or after a block comment.
	return first && t.last() && (t.comma || !strings.Contains(l.file.Source.Text[t.lineEnd:l.expr.End], ","))
}

// cut returns the edits that delete items, and the comments that are taken with them.
func (l *literal) cut(items []*Expr, taken map[*Expr]comments) []syntax.Edit {
	source := l.file.Source
	var edits []syntax.Edit
	for i, item := range l.expr.List {
		if !slices.Contains(items, item) {
			continue
		}
		indent, first := lineOf(source.Text, item.Start)
		t := l.tailOf(item)
		start, end := item.Start-len(taken[item].above), t.end
		switch {
		case !t.comma && (i < len(l.expr.List)-1 || strings.Contains(source.Text[t.lineEnd:l.expr.End], ",")):
			// The comma is out of reach. An edit with no path voids the whole fix.
			return []syntax.Edit{{}}
		case first && t.last() && (t.comment == "" || taken[item].after != ""):
			start, end = start-len(indent), t.lineEnd+len(t.lineBreak)
		case !t.comma || t.last() && t.comment == "":
			// The last item on a line takes the space before it, and the very last its comma too.
			before := strings.TrimRight(source.Text[:start], " \t")
			if !t.comma {
				end = item.End
				before = strings.TrimSuffix(before, ",")
			}
			if !first {
				start = len(before)
			}
		}
		if previous := len(edits) - 1; previous >= 0 && edits[previous].End >= start {
			edits[previous].End = end
		} else {
			edits = append(edits, source.Span(start, end).Replace(""))
		}
	}
	return edits
}

// add returns the edits that put pieces after the literal's last item.
func (l *literal) add(pieces []piece) []syntax.Edit {
	if len(pieces) == 0 {
		return nil
	}
	source := l.file.Source
	insert := func(at int, text string) syntax.Edit { return source.Span(at, at).Replace(text) }
	var texts []string
	for _, p := range pieces {
		texts = append(texts, p.text)
	}
	if !l.multiline() && slices.ContainsFunc(pieces, piece.needsLines) {
		return l.unfold(pieces)
	}
	if len(l.expr.List) == 0 {
		text := strings.Join(texts, ", ")
		if padding := l.file.Language.Padding; l.expr.Op == OpObject && l.expr.End-l.expr.Start == len("{}") {
			text = padding + text + padding
		}
		return []syntax.Edit{insert(l.expr.End-1, text)}
	}
	last := l.expr.List[len(l.expr.List)-1]
	if !l.multiline() {
		return []syntax.Edit{insert(last.End, ", "+strings.Join(texts, ", "))}
	}
	indent, _ := lineOf(source.Text, last.Start)
	t := l.tailOf(last)
	lines := l.lines(pieces, indent, t.comma)
	switch {
	case t.comma:
		return []syntax.Edit{insert(t.lineEnd, lines)}
	case t.lineEnd == last.End:
		return []syntax.Edit{insert(last.End, ","+lines)}
	}
	return []syntax.Edit{insert(last.End, ","), insert(t.lineEnd, lines)}
}

// lines writes each piece on new lines, with its comments. The last has a comma only if asked.
func (l *literal) lines(pieces []piece, indent string, finalComma bool) string {
	var lines strings.Builder
	for i, p := range pieces {
		reindent := strings.NewReplacer("\n"+p.indent, "\n"+indent).Replace
		// The lines of a string must stay as they are.
		if !strings.ContainsAny(p.text, "`\\") && !strings.Contains(p.text, `"""`) && !strings.Contains(p.text, "'''") {
			p.text = reindent(p.text)
		}
		lines.WriteString(l.lineBreak() + indent + reindent(p.above) + p.text)
		if finalComma || i < len(pieces)-1 {
			lines.WriteByte(',')
		}
		if p.after != "" {
			lines.WriteString(l.file.Language.CommentGap + p.after)
		}
	}
	return lines.String()
}

// unfold adds pieces that need lines of their own to a literal whose last item has none.
func (l *literal) unfold(pieces []piece) []syntax.Edit {
	source, closer := l.file.Source, l.expr.End-1
	outer, _ := lineOf(source.Text, l.expr.Start)
	inner := outer + l.indentStep()
	added := l.lines(pieces, inner, true) + l.lineBreak() + outer
	if len(l.expr.List) == 0 {
		return []syntax.Edit{source.Span(len(strings.TrimRight(source.Text[:closer], " \t\r\n")), closer).Replace(added)}
	}
	var edits []syntax.Edit
	first, last := l.expr.List[0], l.expr.List[len(l.expr.List)-1]
	if _, leads := lineOf(source.Text, first.Start); !leads {
		opened := len(strings.TrimRight(source.Text[:first.Start], " \t"))
		edits = append(edits, source.Span(opened, first.Start).Replace(l.lineBreak()+inner))
	}
	if strings.Trim(source.Text[last.End:closer], ", \t\r\n") != "" {
		// Comments before the closing bracket stay, and the last comma may be among them.
		added = l.lines(pieces, inner, false) + l.lineBreak() + outer
		closer = last.End
	}
	return append(edits, source.Span(last.End, closer).Replace(","+added))
}

// enclosed returns fields in braces after a key and any type, on one line unless they have comments.
func (l *literal) enclosed(key string, fields []piece) piece {
	indent := fields[0].indent
	if slices.ContainsFunc(fields, piece.needsLines) {
		lines := l.lines(fields, indent+l.indentStep(), true)
		return piece{text: key + "{" + lines + l.lineBreak() + indent + "}", indent: indent}
	}
	var texts []string
	for _, field := range fields {
		texts = append(texts, field.text)
	}
	padding := l.file.Language.Padding
	return piece{text: key + "{" + padding + strings.Join(texts, ", ") + padding + "}", indent: indent}
}

// needsLines reports whether a piece cannot share a line with others.
func (p piece) needsLines() bool { return p.comments != comments{} }

// maxLookAhead bounds how much of a file is searched for its layout.
const maxLookAhead = 4096

// lineBreak returns the line ending that the file uses.
func (l *literal) lineBreak() string {
	text := l.file.Source.Text
	if strings.Contains(text[:min(len(text), maxLookAhead)], "\r\n") {
		return "\r\n"
	}
	return "\n"
}

// indentStep returns one level of indentation: that of the file's first indented line of code.
func (l *literal) indentStep() string {
	text := l.file.Source.Text
	for line := range strings.Lines(text[:min(len(text), maxLookAhead)]) {
		code := strings.TrimLeft(line, " \t")
		if code != line && strings.TrimSpace(code) != "" && code[0] != '*' {
			return line[:len(line)-len(code)]
		}
	}
	return "    "
}
