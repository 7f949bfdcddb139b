package script

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Move takes entries of one mapping to destination, beneath new mappings named by path.
func (d Dialect) Move(nodes []*syntax.Node, destination *syntax.Node, path []string) []syntax.Edit {
	var entries []*Entry
	var items []*Expr
	for _, n := range nodes {
		entry := movable(n)
		if entry == nil || entry.item.Op != OpField || leavesCondition(n, destination) || len(entries) > 0 && entry.literal.expr != entries[0].literal.expr {
			return nil
		}
		entries, items = append(entries, entry), append(items, entry.item)
	}
	if len(entries) == 0 {
		return nil
	}
	from := entries[0].literal
	var edits []syntax.Edit
	var comments map[*Expr]string
	for i, mapping := range destinations(nodes[0], destination) {
		into := literalOf(mapping, syntax.Mapping)
		if into == nil || slices.ContainsFunc(entries, func(e *Entry) bool { return !e.reaches(into) }) {
			return nil
		}
		if into.expr == from.expr {
			// The new mapping takes the first entry's place.
			fields := d.moved(nodes, nil, mapping, path)
			if fields == nil || len(path) == 0 {
				return nil
			}
			edits, _ = from.cut(items[1:], false)
			return append(edits, from.file.Source.Span(items[0].Start, items[0].End).Replace(fields[0].text))
		}
		if i == 0 {
			edits, comments = from.cut(items, into.multiline() && len(path) == 0)
		}
		added := into.add(d.moved(nodes, comments, mapping, path))
		if added == nil {
			return nil
		}
		edits = append(edits, added...)
	}
	return edits
}

// leavesCondition reports whether an entry stands under a condition that would not hold at its destination.
func leavesCondition(n, destination *syntax.Node) bool {
	if n.Is(syntax.Merged) && n.Kind == syntax.Choice {
		return true
	}
	conditional := false
	for above := n.Parent; above != nil; above = above.Parent {
		if above == destination {
			return conditional
		}
		conditional = conditional || above.Kind == syntax.Choice
	}
	return false
}

// destinations returns the mappings that an entry must move to. One that moves
// up out of a reused literal goes to the same place above each use.
func destinations(n, destination *syntax.Node) []*syntax.Node {
	levels, above := 0, n
	for ; above != nil && above != destination; above = above.Container() {
		levels++
	}
	all := []*syntax.Node{destination}
	if above == nil {
		return all
	}
	origin := OriginOf(n)
	for _, use := range origin.uses() {
		for range levels {
			use = use.Container()
		}
		at := literalOf(use, syntax.Mapping)
		if !slices.ContainsFunc(all, func(known *syntax.Node) bool {
			other := literalOf(known, syntax.Mapping)
			return at != nil && other != nil && at.expr == other.expr
		}) {
			all = append(all, use)
		}
	}
	return all
}

// moved returns the text of entries in their new mapping, or nil if it cannot take them.
func (d Dialect) moved(nodes []*syntax.Node, comments map[*Expr]string, mapping *syntax.Node, path []string) []piece {
	into := literalOf(mapping, syntax.Mapping)
	spell := func(field string) string { return d.Spell(mapping, field) }
	var fields []piece
	var texts []string
	for _, n := range nodes {
		entry, name := OriginOf(n).entry, spell(n.Key)
		key := d.key(nil, name)
		if len(path) == 0 {
			if key = d.key(into, name); key == "" || !takes(mapping, name, n.Key) {
				return nil
			}
		}
		text := key + entry.Written.Text()
		if entry.item.is(Shorthand) && name == entry.Key {
			text = name
		}
		indent, _ := lineOf(entry.literal.file.Source.Text, entry.item.Start)
		fields, texts = append(fields, piece{text, indent, comments[entry.item]}), append(texts, text)
	}
	if len(path) == 0 {
		return fields
	}
	text := d.braces(texts)
	for _, step := range slices.Backward(path[1:]) {
		text = d.braces([]string{d.key(nil, spell(step)) + text})
	}
	key := d.key(into, spell(path[0]))
	if key == "" || !takes(mapping, path[0], spell(path[0])) {
		return nil
	}
	return []piece{{text: key + text, indent: fields[0].indent}}
}

// reaches reports whether an entry's value means the same when it is written in another literal.
func (e *Entry) reaches(into *literal) bool {
	same := e.item.Y != nil
	e.item.Y.walk(func(inner *Expr) bool {
		if inner.Op == OpName {
			here, there := e.literal.scope.find(inner.Text), into.scope.find(inner.Text)
			same = same && here == there && (here == nil || here.writes <= 1 && here.serial < into.serial)
		}
		return same
	})
	return same
}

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
