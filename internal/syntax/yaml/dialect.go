package yaml

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Dialect edits YAML, or with JSON set, JSON.
type Dialect struct{ JSON bool }

// DialectOf returns the dialect that a text is written in.
func DialectOf(text string) Dialect {
	rest, braced := strings.CutPrefix(strings.TrimLeft(text, " \t\r\n"), "{")
	return Dialect{JSON: braced && strings.HasPrefix(strings.TrimLeft(rest, " \t\r\n"), `"`)}
}

// Spell returns the field name unchanged.
func (Dialect) Spell(_ *syntax.Node, field string) string { return field }

// Rename changes an entry's key, keeping its quotes.
func (d Dialect) Rename(entry *syntax.Node, field string) []syntax.Edit {
	if strings.HasPrefix(entry.KeySpan.Text(), `"`) {
		d.JSON = true
	}
	// An anchor in front of the key may have aliases.
	isShared := entry.EntryIsAliased() || entry.Span.Source != nil && !plainlyWritten(entry)
	return syntax.UnsafeIf(isShared, []syntax.Edit{entry.KeySpan.Replace(d.Render(field))})
}

// Remove deletes an entry or an item. Comments on lines of their own stay.
func (d Dialect) Remove(entry *syntax.Node) []syntax.Edit {
	if !editable(entry) || !editable(entry.Container()) || definesAnchor(entry) {
		return nil
	}
	return syntax.UnsafeIf(entry.EntryIsAliased(), d.cut([]*syntax.Node{entry.Slot()}, keepComments))
}

// Insert adds entries at the end of a mapping.
func (d Dialect) Insert(mapping *syntax.Node, entries syntax.Pairs) []syntax.Edit {
	if !extensible(mapping) {
		return nil
	}
	return syntax.UnsafeIf(mapping.ValueIsAliased(), d.insert(mapping, entries))
}

func (d Dialect) insert(mapping *syntax.Node, entries syntax.Pairs) []syntax.Edit {
	if inFlow(mapping) {
		return addToFlow(mapping, d.renderEntries(entries, ", "))
	}
	return addToBlock(mapping, d.RenderBlock(entries, indentStep(mapping)), writtenEnd(mapping))
}

// Append adds an item at the end of a list.
func (d Dialect) Append(list *syntax.Node, value any) []syntax.Edit {
	if !extensible(list) || list.Kind != syntax.List {
		return nil
	}
	return syntax.UnsafeIf(list.ValueIsAliased(), d.appendItem(list, value))
}

func (d Dialect) appendItem(list *syntax.Node, value any) []syntax.Edit {
	switch {
	case list.Style == syntax.Block:
		return addToBlock(list, d.RenderBlock([]any{value}, indentStep(list)), list.Span.End)
	case len(list.Items) == 0 && list.KeySpan.Source != nil && !inFlow(list.Container()) && isFilledCollection(value):
		return addToBlock(list, d.RenderBlock([]any{value}, indentStep(list)), list.Span.End)
	}
	return addToFlow(list, d.Render(value))
}

// Wrap turns a value into a list of that one value.
func (Dialect) Wrap(value *syntax.Node) []syntax.Edit {
	if !editable(value) || value.Extra != nil || value.Is(syntax.Tagged) || value.KeySpan.Source == nil {
		return nil
	}
	source, span := value.Span.Source, value.Span
	switch {
	case value.Style == syntax.Block:
		text := "- " + strings.TrimLeft(reindent(source.Text[lineStart(source.Text, span.Start):span.End], 2), " ")
		return []syntax.Edit{span.Replace(text)}
	case strings.Contains(span.Text(), "\n") && value.Style != syntax.Flow:
		return nil
	case value.Kind == syntax.String && value.Style == syntax.Plain && !readsAsItself(value.Text):
		return []syntax.Edit{span.Replace("[" + quote(value.Text) + "]")}
	}
	return []syntax.Edit{source.Span(span.Start, span.Start).Replace("["), source.Span(span.End, span.End).Replace("]")}
}

// extensible reports whether a collection, or a null that stands for one, can be given more where it stands.
func extensible(node *syntax.Node) bool {
	return editable(node) && written(node) == node.Span && (node.Kind.IsCollection() || !node.Is(syntax.Tagged))
}

// inFlow reports whether what is added to the node must be in flow style.
func inFlow(node *syntax.Node) bool {
	if node.Kind == syntax.Null {
		node = node.Container()
	}
	return node != nil && node.Style == syntax.Flow
}

// bracketed is false for the lone pair in [a: b], which is in flow style with no braces of its own.
func bracketed(node *syntax.Node) bool {
	return node.Style == syntax.Flow && (strings.HasPrefix(node.Span.Text(), "{") || strings.HasPrefix(node.Span.Text(), "["))
}

func definesAnchor(node *syntax.Node) (found bool) {
	node.Visit(func(n *syntax.Node) { found = found || n.Extra != nil && n.Extra.Anchor.Source != nil })
	return found
}

// addToBlock adds lines, given at column 0, to a collection after the line that holds the offset after.
// A null or an empty flow collection gives way to them.
func addToBlock(target *syntax.Node, lines string, after int) []syntax.Edit {
	source := target.Span.Source
	column := columnOf(source.Text, target.Span.Start)
	var edits []syntax.Edit
	if target.Style != syntax.Block {
		if target.KeySpan.Source == nil {
			return nil
		}
		column = columnOf(source.Text, target.KeySpan.Start) + indentStep(target)
		if target.Span.End > target.Span.Start {
			start := len(strings.TrimRight(source.Text[:target.Span.Start], " "))
			edits = append(edits, source.Span(start, target.Span.End).Replace(""))
		}
	}
	ending := newline(source.Text)
	lines = withEndings(reindent(lines, column), source.Text)
	at := nextLineStart(source.Text, after)
	if !strings.HasSuffix(source.Text[:at], "\n") {
		lines = ending + strings.TrimSuffix(lines, ending)
	}
	return append(edits, source.Span(at, at).Replace(lines))
}

// addToFlow adds entries or items at the end of a bracketed collection.
func addToFlow(target *syntax.Node, entries string) []syntax.Edit {
	source := target.Span.Source
	switch {
	case target.Kind == syntax.Null && target.Style != syntax.Implied:
		return []syntax.Edit{target.Span.Replace("{" + entries + "}")}
	case !bracketed(target):
		return nil
	}
	var last *syntax.Node
	for _, item := range target.Items {
		if !item.Is(syntax.Merged) {
			last = item
		}
	}
	if last == nil {
		if len(target.Items) > 0 {
			entries += ", "
		}
		return []syntax.Edit{source.Span(target.Span.Start+1, target.Span.Start+1).Replace(entries)}
	}
	end, start := writtenEnd(last), entryStart(last)
	if !leadsLine(source.Text, start) {
		return []syntax.Edit{source.Span(end, end).Replace(", " + entries)}
	}
	line := newline(source.Text) + source.Text[lineStart(source.Text, start):start] + entries
	eol := lineEnd(source.Text, end)
	switch rest := strings.TrimSpace(source.Text[end:eol]); {
	case eol < target.Span.End && strings.HasPrefix(rest, ","):
		return []syntax.Edit{source.Span(eol, eol).Replace(line + ",")}
	case strings.HasPrefix(rest, "#"):
		return []syntax.Edit{source.Span(end, end).Replace(","), source.Span(eol, eol).Replace(line)}
	}
	return []syntax.Edit{source.Span(end, end).Replace("," + line)}
}

// entryStart returns where an entry's key, or an item's dash or value, begins.
func entryStart(entry *syntax.Node) int {
	if entry.KeySpan.Source != nil {
		return entry.KeySpan.Start
	}
	start := written(entry).Start
	if entry.Container().Style == syntax.Block {
		return max(strings.LastIndexByte(entry.Span.Source.Text[:start], '-'), 0)
	}
	return start
}
