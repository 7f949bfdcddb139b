package yaml

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Move takes entries, with their comments, to another mapping.
func (d Dialect) Move(entries []*syntax.Node, destination *syntax.Node, path []string) []syntax.Edit {
	if !editable(destination) || written(destination) != destination.Span || slices.ContainsFunc(entries, immovable) {
		return nil
	}
	var added []syntax.Edit
	if inFlow(destination) {
		text, ok := d.entriesInFlow(entries)
		if !ok {
			return nil
		}
		for _, key := range slices.Backward(path) {
			text = d.Render(key) + ": {" + text + "}"
		}
		added = addToFlow(destination, text)
	} else {
		lines := entriesInBlock(entries)
		for _, key := range slices.Backward(path) {
			lines = d.Render(key) + ":\n" + reindent(lines, indentStep(destination))
		}
		added = placeInBlock(destination, lines, entries[0])
	}
	removed := d.cut(entries, takeComments)
	if added == nil || removed == nil {
		return nil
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

// entriesInFlow returns entries for use inside braces. It fails if a comment would be lost.
func (d Dialect) entriesInFlow(entries []*syntax.Node) (string, bool) {
	var texts []string
	for _, entry := range entries {
		text, start, end := entry.KeySpan.Source.Text, entry.KeySpan.Start, writtenEnd(entry)
		switch {
		case entry.Parent.Style == syntax.Flow:
			texts = append(texts, text[start:end])
		case !entry.Settled() || entry.Style == syntax.Block && hasComment(text[start:end]):
			return "", false
		default:
			texts = append(texts, entry.KeySpan.Text()+": "+d.valueInFlow(entry))
		}
	}
	return strings.Join(texts, ", "), true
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
			items[i] = item.KeySpan.Text() + ": " + items[i]
		}
	}
	if node.Kind == syntax.List {
		return "[" + strings.Join(items, ", ") + "]"
	}
	return "{" + strings.Join(items, ", ") + "}"
}
