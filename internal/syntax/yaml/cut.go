package yaml

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// comments says what becomes of the comments of entries that are cut.
type comments uint8

const (
	keepComments comments = iota
	takeComments
)

// cut returns the edits that delete entries of one collection, which are in source order.
func (Dialect) cut(entries []*syntax.Node, comments comments) []syntax.Edit {
	holder := entries[0].Container()
	if holder.Style == syntax.Flow {
		return cutFromFlow(holder, entries)
	}
	source := holder.Span.Source
	text := source.Text
	var edits []syntax.Edit
	for i := 0; i < len(entries); i++ {
		start, end := entryStart(entries[i]), writtenEnd(entries[i])
		if leadsLine(text, start) {
			edits = append(edits, cutLines(source, start, end, comments))
			continue
		}
		// The entry shares its line with a dash, which passes to the next entry that stays.
		following := holder.Items[slices.Index(holder.Items, entries[i])+1:]
		for len(following) > 0 && i+1 < len(entries) && following[0] == entries[i+1] {
			end, following = writtenEnd(following[0]), following[1:]
			i++
		}
		if len(following) == 0 {
			return append(edits, source.Span(start, lineEnd(text, end)).Replace(emptied(holder)))
		}
		next := nextLineStart(text, end)
		next += len(text[next:]) - len(strings.TrimLeft(text[next:], " \r\n"))
		edits = append(edits, source.Span(start, next).Replace(""))
	}
	// A key left with nothing under it would be null rather than empty.
	if key := holder.KeySpan; isAllOf(holder, entries) && key.Source != nil && holder.Complete() && holder.Extra == nil && followsBareColon(holder) {
		edits = append(edits, source.Span(key.End+1, key.End+1).Replace(" "+emptied(holder)))
	}
	return edits
}

// followsBareColon reports whether only a colon, blanks and comments stand between a value and its key: no tag.
func followsBareColon(value *syntax.Node) bool {
	between, colon := strings.CutPrefix(value.Span.Source.Text[value.KeySpan.End:max(value.Span.Start, value.KeySpan.End)], ":")
	for line := range strings.Lines(between) {
		if content := strings.TrimSpace(line); content != "" && content[0] != '#' {
			return false
		}
	}
	return colon
}

// isAllOf goes by the text too, which may hold a duplicate that the tree has dropped.
func isAllOf(holder *syntax.Node, entries []*syntax.Node) bool {
	return len(entries) == len(holder.Items) && entryStart(entries[0]) == holder.Span.Start && writtenEnd(entries[len(entries)-1]) == holder.Span.End
}

func emptied(holder *syntax.Node) string {
	if holder.Kind == syntax.List {
		return "[]"
	}
	return "{}"
}

// cutLines deletes the lines from start to end.
func cutLines(source *syntax.Source, start, end int, comments comments) syntax.Edit {
	text := source.Text
	from, to := lineStart(text, start), nextLineStart(text, end)
	if comments == takeComments {
		from = commentsAbove(text, from)
	} else if rest := strings.TrimLeft(text[end:to], " \t"); strings.HasPrefix(rest, "#") {
		return source.Span(start, to-len(rest)).Replace("")
	}
	if from > 0 && !strings.HasSuffix(text[:to], "\n") {
		from = len(strings.TrimSuffix(text[:from-1], "\r"))
	}
	return source.Span(from, to).Replace("")
}

func cutFromFlow(holder *syntax.Node, entries []*syntax.Node) []syntax.Edit {
	if !bracketed(holder) {
		return nil
	}
	source := holder.Span.Source
	text := source.Text
	var edits []syntax.Edit
	for _, entry := range entries {
		start, end := entryStart(entry), writtenEnd(entry)
		after := strings.TrimLeft(text[end:], " \t")
		if !strings.HasPrefix(after, ",") {
			return cutLastFromFlow(holder, entries, edits)
		}
		end = len(text) - len(strings.TrimLeft(after[1:], " \t"))
		if leadsLine(text, start) && end < len(text) && classes[text[end]]&lineBreak != 0 {
			start, end = lineStart(text, start), nextLineStart(text, end)
		}
		edits = append(edits, source.Span(start, end).Replace(""))
	}
	return edits
}

// cutLastFromFlow finishes a cut whose last entry has no comma: the comma before it must go instead.
func cutLastFromFlow(holder *syntax.Node, entries []*syntax.Node, edits []syntax.Edit) []syntax.Edit {
	last, stays := entries[len(entries)-1], len(holder.Items)-1
	if holder.Items[stays] != last || len(edits) != len(entries)-1 {
		return nil
	}
	for cut := len(entries) - 1; cut >= 0 && stays >= 0 && holder.Items[stays] == entries[cut]; cut-- {
		stays--
		edits = edits[:cut]
	}
	source, start := holder.Span.Source, holder.Span.Start+1
	if stays >= 0 {
		start = writtenEnd(holder.Items[stays])
	}
	if start > entryStart(last) || strings.Contains(source.Text[start:entryStart(last)], "#") {
		return nil
	}
	return append(edits, source.Span(start, writtenEnd(last)).Replace(""))
}
