package syntax

import (
	"sort"
	"strings"
)

// Source is a text that nodes point into: a file, or a string inside one.
type Source struct {
	// Path is absolute and slash-separated. For a string, it is its file's.
	Path    string
	Text    string
	Dialect Dialect

	host  Span       // the string that this text is the value of
	lines []hostLine // ascending; empty when the string's escapes hide its lines
}

// hostLine says where a line of an embedded text starts in its host.
type hostLine struct{ start, hostStart int }

// Embed makes a source of a string node's value, such as an inline patch.
// Its spans resolve to the file that holds the string.
func Embed(n *Node, dialect Dialect) *Source {
	source := &Source{Path: n.Span.Source.Path, Text: n.Text, Dialect: dialect, host: n.Span}
	written, cursor, start := n.Span.Text(), 0, 0
	if n.Style == Literal || n.Style == Folded {
		cursor = strings.IndexByte(written, '\n') + 1
	}
	for line := range strings.Lines(n.Text) {
		if content := strings.TrimRight(line, "\r\n"); content != "" {
			found := strings.Index(written[cursor:], content)
			if found < 0 {
				source.lines = nil
				break
			}
			source.lines = append(source.lines, hostLine{start, n.Span.Start + cursor + found})
			cursor += found + len(content)
		}
		start += len(line)
	}
	return source
}

// Span is a half-open range of bytes in a source. The zero span is nowhere.
type Span struct {
	Source     *Source
	Start, End int
}

// Location is a half-open range of bytes in a file. Unlike a span, it keeps no text alive.
type Location struct {
	Path       string
	Start, End int
}

// Span returns the given range of the source.
func (s *Source) Span(start, end int) Span { return Span{s, start, end} }

// Text returns the text as written.
func (s Span) Text() string {
	if s.Source == nil {
		return ""
	}
	return s.Source.Text[s.Start:s.End]
}

// Holds reports whether inner lies within the span.
func (s Span) Holds(inner Span) bool {
	return s.Source == inner.Source && s.Start <= inner.Start && inner.End <= s.End
}

// FirstLine cuts the span at its first line break.
func (s Span) FirstLine() Span {
	for i, c := range []byte(s.Text()) {
		if c == '\n' || c == '\r' {
			s.End = s.Start + i
			break
		}
	}
	return s
}

// Location resolves the span to its file.
func (s Span) Location() Location {
	location, _ := s.resolve()
	return location
}

// resolve also reports whether the location is exact, rather than a whole string.
func (s Span) resolve() (Location, bool) {
	source := s.Source
	switch {
	case source == nil:
		return Location{}, false
	case source.host.Source == nil:
		return Location{source.Path, s.Start, s.End}, true
	case len(source.lines) == 0:
		return source.host.FirstLine().Location(), false
	}
	start := source.inHost(s.Start)
	return source.host.Source.Span(start, max(start, source.inHost(s.End))).resolve()
}

func (s *Source) inHost(offset int) int {
	after := sort.Search(len(s.lines), func(i int) bool { return s.lines[i].start > offset })
	line := s.lines[max(after-1, 0)]
	return min(line.hostStart+max(offset-line.start, 0), s.host.End)
}

// Shifted returns the location moved by delta bytes.
func (l Location) Shifted(delta int) Location {
	return Location{l.Path, l.Start + delta, l.End + delta}
}

// Column counts the bytes before an offset on its line.
func Column(text string, offset int) int {
	return offset - strings.LastIndexByte(text[:offset], '\n') - 1
}
