package yaml

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Move takes entries, with their comments, to another mapping.
func (d Dialect) Move(entries []*syntax.Node, destination *syntax.Node, path []string) []syntax.Edit {
	if !extensible(destination) || slices.ContainsFunc(entries, immovable) {
		return nil
	}
	isShared := entries[0].EntryIsAliased() || destination.ValueIsAliased()
	return syntax.UnsafeIf(isShared, d.move(entries, destination, path))
}

func (d Dialect) move(entries []*syntax.Node, destination *syntax.Node, path []string) []syntax.Edit {
	text, ok := d.entriesFor(destination, entries, path)
	if !ok {
		return nil
	}
	if destination == entries[0].Parent {
		return d.replaceEntries(entries, text)
	}
	if inFlow(destination) {
		// Braces have no room for comments, so those stay behind.
		return combine(d.cut(entries, keepComments), addToFlow(destination, text))
	}
	return combine(d.cut(entries, takeComments), placeInBlock(destination, text, entries[0]))
}

// entriesFor returns entries beneath the keys of path, in the style of destination.
func (d Dialect) entriesFor(destination *syntax.Node, entries []*syntax.Node, path []string) (text string, ok bool) {
	if inFlow(destination) {
		text, ok = d.entriesInFlow(entries)
		for _, key := range slices.Backward(path) {
			text = d.Render(key) + ": {" + text + "}"
		}
		return text, ok
	}
	text = entriesInBlock(entries)
	for _, key := range slices.Backward(path) {
		text = d.Render(key) + ":\n" + reindent(text, indentStep(destination))
	}
	return text, true
}

// replaceEntries puts text where the first of entries stands, and cuts the others.
func (d Dialect) replaceEntries(entries []*syntax.Node, text string) []syntax.Edit {
	source := entries[0].KeySpan.Source
	start, end := entries[0].KeySpan.Start, writtenEnd(entries[0])
	if entries[0].Parent.Style == syntax.Block {
		column := columnOf(source.Text, start)
		if leadsLine(source.Text, start) {
			start = commentsAbove(source.Text, start-column) + column
		}
		text, end = withEndings(strings.TrimSuffix(reindent(text, column)[column:], "\n"), source.Text), lineEnd(source.Text, end)
	}
	replaced := []syntax.Edit{source.Span(start, end).Replace(text)}
	if len(entries) == 1 {
		return replaced
	}
	return combine(d.cut(entries[1:], takeComments), replaced)
}

// combine joins the halves of a move, or returns nil if either cannot be made.
func combine(removed, added []syntax.Edit) []syntax.Edit {
	if removed == nil || added == nil {
		return nil
	}
	// Cutting a last line that has no line break takes the one before it, so what is added there must bring its own.
	insertion := &added[len(added)-1]
	for _, cut := range removed {
		if cut.Start < insertion.Start && insertion.Start < cut.End {
			lines := strings.TrimRight(insertion.Text, "\r\n")
			insertion.Text = newline(insertion.Text) + strings.TrimLeft(lines, "\r\n")
			insertion.Start, insertion.End = cut.Start, cut.Start
		}
	}
	return append(removed, added...)
}

// immovable also holds for anchors and aliases, since a move may put them out of order.
func immovable(entry *syntax.Node) (found bool) {
	entry.Visit(func(n *syntax.Node) {
		found = found || n.Extra != nil && (n.Extra.Anchor.Source != nil || n.Extra.Alias.Source != nil)
	})
	return found || !editable(entry) || entry.Kind == syntax.Choice
}

// placeInBlock adds lines to destination, as near as it can to where first stood.
func placeInBlock(destination *syntax.Node, lines string, first *syntax.Node) []syntax.Edit {
	source := destination.Span.Source
	branch := first
	for branch != nil && branch.Parent != destination {
		branch = branch.Parent
	}
	if branch == nil {
		return addToBlock(destination, lines, writtenEnd(destination))
	}
	// A stray that opens a long block goes above that block, where it is seen.
	start, end := branch.KeySpan.Start, writtenEnd(branch)
	if holder := first.Parent; holder.Items[0] == first && len(holder.Items) > 1 && leadsLine(source.Text, start) && end-writtenEnd(first) > first.KeySpan.Start-start {
		if above := commentsAbove(source.Text, lineStart(source.Text, start)); above > 0 {
			return addToBlock(destination, lines, above-1)
		}
	}
	return addToBlock(destination, lines, end)
}

// entriesInBlock returns entries as lines at column 0, with their comments.
func entriesInBlock(entries []*syntax.Node) string {
	var lines strings.Builder
	for _, entry := range entries {
		text, start, end := entry.KeySpan.Source.Text, entry.KeySpan.Start, writtenEnd(entry)
		if entry.Parent.Style == syntax.Flow {
			lines.WriteString(strings.ReplaceAll(text[start:end], "\n", "\n ") + "\n")
			continue
		}
		column, comments := columnOf(text, start), ""
		if leadsLine(text, start) {
			comments = text[commentsAbove(text, start-column) : start-column]
		}
		lines.WriteString(reindent(comments+strings.Repeat(" ", column)+text[start:lineEnd(text, end)]+"\n", -column))
	}
	return lines.String()
}

// entriesInFlow returns entries for use inside braces. It fails if a comment or a tag would be lost.
func (d Dialect) entriesInFlow(entries []*syntax.Node) (string, bool) {
	var texts []string
	for _, entry := range entries {
		text, start, end := entry.KeySpan.Source.Text, entry.KeySpan.Start, writtenEnd(entry)
		switch {
		case entry.Parent.Style == syntax.Flow:
			texts = append(texts, text[start:end])
		case !entry.Settled() || holdsTag(entry) || losesComment(entry):
			return "", false
		default:
			texts = append(texts, d.keyInFlow(entry)+": "+d.valueInFlow(entry))
		}
	}
	return strings.Join(texts, ", "), true
}

func holdsTag(entry *syntax.Node) (found bool) {
	entry.Visit(func(n *syntax.Node) { found = found || n.Is(syntax.Tagged) })
	return found
}

// losesComment reports whether cutting an entry of a block takes a comment that cannot stay behind.
func losesComment(entry *syntax.Node) bool {
	text, start, end := entry.KeySpan.Source.Text, entry.KeySpan.Start, writtenEnd(entry)
	if !leadsLine(text, start) && strings.Contains(text[end:lineEnd(text, end)], "#") {
		return true
	}
	return entry.Style == syntax.Block && hasComment(text[start:end])
}

// keyInFlow quotes a plain key that holds punctuation.
func (d Dialect) keyInFlow(entry *syntax.Node) string {
	if written := entry.KeySpan.Text(); written != entry.Key || entry.Is(syntax.ConvertedKey) {
		return written
	}
	return d.Render(entry.Key)
}

func (d Dialect) valueInFlow(node *syntax.Node) string {
	if node.Style != syntax.Block {
		if node.Kind == syntax.String && (node.Style == syntax.Plain || strings.Contains(node.Span.Text(), "\n")) {
			return d.Render(node.Text)
		}
		return node.Span.Text()
	}
	items := make([]string, len(node.Items))
	for i, item := range node.Items {
		if items[i] = d.valueInFlow(item); node.Kind == syntax.Mapping {
			items[i] = d.keyInFlow(item) + ": " + items[i]
		}
	}
	if node.Kind == syntax.List {
		return "[" + strings.Join(items, ", ") + "]"
	}
	return "{" + strings.Join(items, ", ") + "}"
}
