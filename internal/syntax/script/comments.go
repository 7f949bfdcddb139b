package script

import (
	"slices"
	"strings"
)

// comments are those that belong to one item of a literal.
type comments struct {
	// above runs from the first comment on the lines directly above the item to the item itself.
	above string
	// after ends the item's last line.
	after string
}

// commentsOf returns the comments of those items that start a line. The others share theirs.
func (l *literal) commentsOf(items []*Expr) map[*Expr]comments {
	text, all := l.file.Source.Text, map[*Expr]comments{}
	limit := l.expr.Start
	for _, item := range l.expr.List {
		if _, first := lineOf(text, item.Start); first && slices.Contains(items, item) {
			own := comments{above: l.commentsEnding(text[min(limit, item.Start):item.Start])}
			if t := l.tailOf(item); t.last() {
				own.after = t.comment
			}
			all[item] = own
		}
		limit = item.End
	}
	return all
}

// commentsEnding returns the end of the text before an item that is whole lines of comments.
func (l *literal) commentsEnding(gap string) string {
	start := len(gap)
	for {
		before, _ := strings.CutSuffix(strings.TrimRight(gap[:start], " \t"), "\n")
		before = strings.TrimRight(before, " \t\r")
		lineStart := strings.LastIndexByte(before, '\n') + 1
		opening := len(before) - len(strings.TrimLeft(before[lineStart:], " \t"))
		isLineComment := strings.HasPrefix(before[opening:], l.file.Language.LineComment)
		if !isLineComment {
			opening = strings.LastIndex(before, "/*")
			if !l.file.Language.BlockComments || opening < 0 || !strings.HasSuffix(before, "*/") {
				return gap[start:]
			}
		}
		// The gap's first line is the end of the one that holds the item before.
		if !strings.HasSuffix(strings.TrimRight(gap[:opening], " \t"), "\n") {
			return gap[start:]
		}
		start = opening
	}
}

// commentToLineEnd returns the comment that text starts with, if nothing else follows on its line.
func (l *literal) commentToLineEnd(text string) string {
	if strings.HasPrefix(text, l.file.Language.LineComment) {
		return text[:LineEnd(text, 0)]
	}
	if l.file.Language.BlockComments && strings.HasPrefix(text, "/*") {
		line := text[:LineEnd(text[:min(len(text), maxLookAhead)], 0)]
		if _, rest, closed := strings.Cut(line, "*/"); closed && strings.TrimSpace(rest) == "" {
			return line
		}
	}
	return ""
}
