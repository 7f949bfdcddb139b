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
	indent  string
	comment string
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
	if strings.HasPrefix(rest, [...]string{"//", "#"}[l.file.Language]) {
		t.comment = rest[:LineEnd(rest, 0)]
	}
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

// cut returns the edits that delete items. If asked, the comments at the ends of their lines go too, and are returned.
func (l *literal) cut(items []*Expr, takeComments bool) ([]syntax.Edit, map[*Expr]string) {
	source, comments := l.file.Source, map[*Expr]string{}
	var edits []syntax.Edit
	for i, item := range l.expr.List {
		if !slices.Contains(items, item) {
			continue
		}
		indent, first := lineOf(source.Text, item.Start)
		t := l.tailOf(item)
		start, end := item.Start, t.end
		switch {
		case !t.comma && (i < len(l.expr.List)-1 || strings.Contains(source.Text[t.lineEnd:l.expr.End], ",")):
			// The comma is out of reach. An edit with no path voids the whole fix.
			return []syntax.Edit{{}}, nil
		case first && t.last() && (t.comment == "" || takeComments):
			start, end = start-len(indent), t.lineEnd+len(t.lineBreak)
			comments[item] = t.comment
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
	return edits, comments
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
	if len(l.expr.List) == 0 {
		text := strings.Join(texts, ", ")
		if l.file.Language == JavaScript && l.expr.Op == OpObject && l.expr.End-l.expr.Start == len("{}") {
			text = " " + text + " "
		}
		return []syntax.Edit{insert(l.expr.End-1, text)}
	}
	last := l.expr.List[len(l.expr.List)-1]
	if !l.multiline() {
		return []syntax.Edit{insert(last.End, ", "+strings.Join(texts, ", "))}
	}
	indent, _ := lineOf(source.Text, last.Start)
	t := l.tailOf(last)
	var lines strings.Builder
	for i, p := range pieces {
		// The lines of a string must stay as they are.
		if !strings.ContainsAny(p.text, "`\\") && !strings.Contains(p.text, `"""`) && !strings.Contains(p.text, "'''") {
			p.text = strings.ReplaceAll(p.text, t.lineBreak+p.indent, t.lineBreak+indent)
		}
		if lines.WriteString(t.lineBreak + indent + p.text); t.comma || i < len(pieces)-1 {
			lines.WriteByte(',')
		}
		if p.comment != "" {
			lines.WriteString([...]string{" ", "  "}[l.file.Language] + p.comment)
		}
	}
	switch {
	case t.comma:
		return []syntax.Edit{insert(t.lineEnd, lines.String())}
	case t.lineEnd == last.End:
		return []syntax.Edit{insert(last.End, ","+lines.String())}
	}
	return []syntax.Edit{insert(last.End, ","), insert(t.lineEnd, lines.String())}
}
