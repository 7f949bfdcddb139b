package gotemplate

import (
	"slices"
	"strings"
	"unsafe"

	"pulumi-k8s-lsp/internal/syntax"
)

// Text is a string that knows where its pieces come from.
type Text struct {
	String string
	// Pieces are in order and do not overlap. They need not cover the string.
	Pieces []Piece
}

// Piece is a stretch of a text with one origin.
type Piece struct {
	Start, End int
	// At is where it is written.
	At syntax.Span
	// Verbatim means that At holds these very bytes.
	Verbatim bool
	// Node is the value, or with IsKey the key, that it spells. It is nil for a template's own text.
	Node  *syntax.Node
	IsKey bool
	// Encoded means that it was written as YAML, and so keeps its type. Derived means that a function has changed it.
	Encoded, Derived bool
	// Blank marks the place of a value that the chart leaves for its user to set.
	Blank bool
	// Action is the outermost action that printed it, or nowhere.
	Action syntax.Span
}

// TextOf returns the whole text of a source.
func TextOf(source *syntax.Source) Text {
	return Text{source.Text, []Piece{{End: len(source.Text), At: source.Span(0, len(source.Text)), Verbatim: true}}}
}

// Within returns the pieces that overlap a range, and the empty ones in it.
func (t Text) Within(start, end int) []Piece {
	first, _ := slices.BinarySearchFunc(t.Pieces, start, func(p Piece, start int) int {
		if p.End > start || p.Start >= start {
			return 1
		}
		return -1
	})
	last := first
	for last < len(t.Pieces) && (t.Pieces[last].Start < end || t.Pieces[last].End == end && t.Pieces[last].Start == end) {
		last++
	}
	return t.Pieces[first:last]
}

// Clipped returns the part of a piece that lies in a range.
func (p Piece) Clipped(start, end int) Piece {
	start, end = max(start, p.Start), min(end, p.End)
	if p.Verbatim {
		p.At.Start, p.At.End = p.At.Start+start-p.Start, p.At.End-(p.End-end)
	} else if end-start < p.End-p.Start && !p.Encoded {
		p.Derived = true
	}
	p.Start, p.End = start, end
	return p
}

// SpanOf returns where the start of a range is written, or nowhere.
func (t Text) SpanOf(start, end int) syntax.Span {
	if pieces := t.Within(start, end); len(pieces) > 0 {
		return pieces[0].Clipped(start, end).At
	}
	return syntax.Span{}
}

// Slice returns a part of the text.
func (t Text) Slice(start, end int) Text {
	if start == 0 && end == len(t.String) {
		return t
	}
	return Text{t.String[start:end], appendPieces(nil, t, start, end, 0)}
}

// builder puts a text together.
type builder struct {
	bytes  []byte
	pieces []Piece
}

func newBuilder(bytes, pieces int) *builder {
	return &builder{make([]byte, 0, bytes), make([]Piece, 0, pieces)}
}

func (b *builder) addString(s string) { b.bytes = append(b.bytes, s...) }

func (b *builder) addRange(t Text, start, end int) {
	b.pieces = appendPieces(b.pieces, t, start, end, len(b.bytes))
	b.addString(t.String[start:end])
}

// appendPieces adds those of a range, moved so that it starts at an offset.
func appendPieces(pieces []Piece, t Text, start, end, offset int) []Piece {
	for _, p := range t.Within(start, end) {
		p = p.Clipped(start, end)
		p.Start, p.End = p.Start+offset-start, p.End+offset-start
		pieces = append(pieces, p)
	}
	return pieces
}

// addPrinted adds what an action prints. Whatever has no origin gets the action as its own.
func (b *builder) addPrinted(t Text, action syntax.Span) {
	shift, done := len(b.bytes), 0
	fill := func(until int) {
		if done < until {
			b.pieces = append(b.pieces, Piece{Start: shift + done, End: shift + until, At: action, Action: action})
		}
	}
	for _, p := range t.Pieces {
		fill(p.Start)
		done = p.End
		p.Start, p.End, p.Action = p.Start+shift, p.End+shift, action
		b.pieces = append(b.pieces, p)
	}
	fill(len(t.String))
	b.addString(t.String)
}

// text ends the use of the builder.
func (b *builder) text() Text {
	return Text{unsafe.String(unsafe.SliceData(b.bytes), len(b.bytes)), b.pieces}
}

// take returns a copy of the text, and empties the builder for another.
func (b *builder) take() Text {
	t := Text{string(b.bytes), slices.Clone(b.pieces)}
	if len(b.pieces) == 0 {
		t.Pieces = nil
	}
	b.bytes, b.pieces = b.bytes[:0], b.pieces[:0]
	return t
}

// replaced returns the text with another string in the place of each of one.
func (t Text) replaced(old, replacement string) Text {
	if !strings.Contains(t.String, old) {
		return t
	}
	b := newBuilder(len(t.String)+strings.Count(t.String, old)*len(replacement), 2*len(t.Pieces))
	b.addReplaced(t, old, replacement)
	return b.text()
}

func (b *builder) addReplaced(t Text, old, replacement string) {
	done := 0
	for {
		found := strings.Index(t.String[done:], old)
		if found < 0 {
			b.addRange(t, done, len(t.String))
			return
		}
		b.addRange(t, done, done+found)
		// A value that is not set prints as nothing, but its place still counts.
		for _, p := range t.Within(done+found, done+found+len(old)) {
			if p.Blank && p.End > p.Start && replacement == "" {
				p.Start, p.End = len(b.bytes), len(b.bytes)
				b.pieces = append(b.pieces, p)
			}
		}
		b.addString(replacement)
		done += found + len(old)
	}
}

// retraced finds the origins of a function's result in those of its arguments, without knowing the function.
func retraced(result string, arguments []Text) []Piece {
	var pieces []Piece
	done := 0
	for _, argument := range arguments {
		if found := strings.Index(result[done:], argument.String); found >= 0 {
			for _, p := range argument.Pieces {
				p.Start, p.End = p.Start+done+found, p.End+done+found
				pieces = append(pieces, p)
			}
			done += found + len(argument.String)
		}
	}
	if len(arguments) == 0 {
		return nil
	}
	// A pipeline passes its subject last.
	subject := arguments[len(arguments)-1]
	if strings.Contains(result, subject.String) || len(subject.Pieces) == 0 {
		return pieces
	}
	if found := strings.Index(subject.String, result); found >= 0 {
		return subject.Slice(found, found+len(result)).Pieces
	}
	if len(subject.String) == len(result) {
		pieces = slices.Clone(subject.Pieces)
		for i := range pieces {
			pieces[i].Derived = true
		}
		return pieces
	}
	main := subject.Pieces[max(slices.IndexFunc(subject.Pieces, func(p Piece) bool { return p.Node != nil }), 0)]
	main.Start, main.End, main.Verbatim, main.Derived = 0, len(result), false, true
	return []Piece{main}
}
