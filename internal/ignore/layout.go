package ignore

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

type span struct{ start, end int }

// layout is where a text has comments, and where it can have none.
type layout struct {
	path, text string
	language   syntax.Language
	// comments and literals are sorted. Literals are strings, and a template's actions.
	comments, literals []span
	// bare is the text with its comments blanked out, as are lines that hold only actions.
	bare []byte
	// breaks are the offsets of the line feeds.
	breaks []int
}

// scan lays a text out. Of YAML it reads only the documents that are wanted, or that hold an offset.
func scan(path, text string, language syntax.Language, wanted func(part string) bool, offsets ...int) *layout {
	text = syntax.WithLineFeeds(text)
	l := &layout{path: path, text: text, language: language, bare: []byte(text)}
	for from := 0; ; {
		found := strings.IndexByte(text[from:], '\n')
		if found < 0 {
			break
		}
		l.breaks, from = append(l.breaks, from+found), from+found+1
	}
	if language == syntax.YAML {
		l.scanYAML(func(part span) bool {
			return wanted != nil && wanted(l.at(part)) ||
				slices.ContainsFunc(offsets, func(at int) bool { return part.start <= at && at <= part.end })
		})
	} else {
		l.scanProgram()
	}
	for _, comment := range l.comments {
		l.fill(comment, ' ')
	}
	return l
}

func (l *layout) at(s span) string { return l.text[s.start:s.end] }

func (l *layout) location(s span) syntax.Location {
	return syntax.Location{Path: l.path, Start: s.start, End: s.end}
}

// fill overwrites a span of bare, but for its line breaks.
func (l *layout) fill(s span, filler byte) {
	for i := s.start; i < s.end; i++ {
		if l.bare[i] != '\n' && l.bare[i] != '\r' {
			l.bare[i] = filler
		}
	}
}

func (l *layout) lineStart(offset int) int {
	if line, _ := slices.BinarySearch(l.breaks, offset); line > 0 {
		return l.breaks[line-1] + 1
	}
	return 0
}

// lineEnd returns the offset of the line's line feed, or the end of the text.
func (l *layout) lineEnd(offset int) int {
	if line, _ := slices.BinarySearch(l.breaks, offset); line < len(l.breaks) {
		return l.breaks[line]
	}
	return len(l.text)
}

// leads reports whether only space precedes an offset on its line, and trails whether only space follows it.
func (l *layout) leads(offset int) bool {
	return strings.TrimRight(l.text[l.lineStart(offset):offset], " \t") == ""
}

func (l *layout) trails(offset int) bool {
	return strings.TrimLeft(l.text[offset:l.lineEnd(offset)], " \t\r") == ""
}

// literalAround returns the literal that began before an offset and goes on at it.
func (l *layout) literalAround(offset int) (span, bool) {
	next, _ := slices.BinarySearchFunc(l.literals, offset, func(s span, at int) int { return s.start - at })
	if next > 0 && offset < l.literals[next-1].end {
		return l.literals[next-1], true
	}
	return span{}, false
}

// entryBelow returns the next line of code after an offset, with the lines that are nested in it.
func (l *layout) entryBelow(offset int) span {
	entry, depth, isItem := span{len(l.text), len(l.text)}, -1, false
	for start := l.lineEnd(offset) + 1; start < len(l.text); start = l.lineEnd(start) + 1 {
		end := l.lineEnd(start)
		line := strings.TrimRight(string(l.bare[start:end]), " \t\r")
		content := strings.TrimLeft(line, " \t")
		indent, dashed := len(line)-len(content), l.language == syntax.YAML && strings.HasPrefix(content+" ", "- ")
		_, continued := l.literalAround(start)
		switch {
		case depth < 0 && content == "":
			// A template's action may hold a finding, and is no reason to stop looking for the entry.
			if strings.HasPrefix(strings.TrimLeft(l.text[start:end], " \t"), "{{") &&
				!l.opensComment(start+strings.Index(l.text[start:end], "{{")) {
				entry.start = min(entry.start, start)
			}
		case depth < 0:
			entry.start, depth, isItem = min(entry.start, start), indent, dashed
		// YAML lets a list stand level with its key.
		case content != "" && !continued && (indent < depth || indent == depth && (isItem || !dashed)):
			entry.end = start
			return entry
		}
	}
	entry.end++
	return entry
}

func (l *layout) opensComment(offset int) bool {
	_, found := slices.BinarySearchFunc(l.comments, offset, func(s span, at int) int { return s.start - at })
	return found
}

// disjoint sorts spans, and joins those that overlap.
func disjoint(spans []span) (joined []span) {
	slices.SortFunc(spans, func(a, b span) int { return a.start - b.start })
	for _, next := range spans {
		if last := len(joined) - 1; last >= 0 && next.start < joined[last].end {
			joined[last].end = max(joined[last].end, next.end)
		} else {
			joined = append(joined, next)
		}
	}
	return joined
}
