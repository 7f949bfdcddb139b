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
	taken := from.commentsOf(items)
	edits := from.cut(items, taken)
	isRead := slices.ContainsFunc(nodes, func(n *syntax.Node) bool { return OriginOf(n).entryIsRead() })
	arrivals := 0
	for _, mapping := range destinations(nodes[0], destination) {
		into := literalOf(mapping, syntax.Mapping)
		if into == nil || slices.ContainsFunc(entries, func(e *Entry) bool { return !e.reaches(into) }) {
			return nil
		}
		if into.expr == from.expr {
			return syntax.UnsafeIf(isRead, d.nest(nodes, items, mapping, path))
		}
		added := into.add(d.moved(nodes, taken, mapping, path))
		if added == nil {
			return nil
		}
		edits = append(edits, added...)
		isRead = isRead || OriginOf(mapping).valueIsRead()
		arrivals += OriginOf(mapping).places()
	}
	// Otherwise some use of a constant gains the entries, or loses them, that was not meant to.
	isBalanced := arrivals == len(OriginOf(nodes[0]).uses())
	return syntax.UnsafeIf(isRead || !isBalanced, edits)
}

// nest puts entries beneath new mappings in their own literal, in the first one's place.
func (d Dialect) nest(nodes []*syntax.Node, items []*Expr, mapping *syntax.Node, path []string) []syntax.Edit {
	from := literalOf(mapping, syntax.Mapping)
	taken := from.commentsOf(items)
	if len(items) == 1 {
		// Its comments stand beside the new mapping, and so beside it still.
		taken = nil
	}
	fields := d.moved(nodes, taken, mapping, path)
	if fields == nil || len(path) == 0 {
		return nil
	}
	source, first := from.file.Source, items[0]
	start, end, text := first.Start, first.End, fields[0].text
	if above := taken[first].above; above != "" {
		start -= len(above)
	}
	if taken[first].after != "" {
		rest := from.tailOf(first)
		end = rest.lineEnd
		if rest.comma {
			text += ","
		}
	}
	return append(from.cut(items[1:], taken), source.Span(start, end).Replace(text))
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
func (d Dialect) moved(nodes []*syntax.Node, taken map[*Expr]comments, mapping *syntax.Node, path []string) []piece {
	into := literalOf(mapping, syntax.Mapping)
	spell := func(field string) string { return d.Spell(mapping, field) }
	var fields []piece
	for _, n := range nodes {
		entry, name := OriginOf(n).entry, spell(n.Key)
		key := d.key(nil, name)
		if len(path) == 0 {
			if key = d.key(into, name); key == "" || !takes(mapping, name, n.Key) {
				return nil
			}
		}
		// A value that suits one type of literal may not compile in another.
		if from, to := entry.literal.describe(), into.describe(); from.Keywords != to.Keywords && d.Typed != nil || !to.Keywords && from.Type != to.Type {
			return nil
		}
		source := entry.literal.file.Source.Text
		// The key is written anew, which would lose a comment between it and its value.
		if strings.ContainsAny(source[min(entry.KeySpan.End, entry.Written.Start):entry.Written.Start], "/#") {
			return nil
		}
		text := key + entry.Written.Text()
		if entry.item.is(Shorthand) && name == entry.Key {
			text = name
		}
		indent, _ := lineOf(source, entry.item.Start)
		fields = append(fields, piece{text, indent, taken[entry.item]})
	}
	if len(path) == 0 {
		return fields
	}
	opening, _, canNest := d.brackets(into.describe(), syntax.Mapping)
	typeName := strings.TrimSuffix(opening, "{")
	for _, step := range slices.Backward(path[1:]) {
		fields = []piece{into.enclosed(d.key(nil, spell(step))+typeName, fields)}
	}
	key := d.key(into, spell(path[0]))
	if key == "" || !canNest || !takes(mapping, path[0], spell(path[0])) {
		return nil
	}
	return []piece{into.enclosed(key+typeName, fields)}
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
