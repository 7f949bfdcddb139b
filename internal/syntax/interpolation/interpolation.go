// Package interpolation parses the ${…} strings of Pulumi YAML, and the
// property paths of options such as ignoreChanges.
//
// It knows nothing of what the names stand for.
package interpolation

import (
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Part is a run of plain text or one reference. Offsets are bytes in the parsed string.
type Part struct {
	// Start and End cover the part as written, with a reference's "${" and "}".
	Start, End int
	// Text is the value of plain text, in which "$$" has become "$".
	Text string
	// Path is what a reference reads, starting with a name. It is nil for plain text.
	Path Path
}

// Error says why a string or path does not parse, and where.
type Error struct {
	Start, End int
	Message    string
}

func (e *Error) Error() string { return e.Message }

// Parse splits a string into text and references. After an error, the parts
// are those that precede it.
func Parse(text string) ([]Part, *Error) {
	var parts []Part
	plain := 0
	flush := func(end int) {
		if end > plain {
			parts = append(parts, Part{Start: plain, End: end, Text: strings.ReplaceAll(text[plain:end], "$$", "$")})
		}
	}
	for at := 0; at < len(text); {
		switch {
		case strings.HasPrefix(text[at:], "$$"):
			at += 2
		case strings.HasPrefix(text[at:], "${"):
			flush(at)
			part, err := parseReference(text, at)
			if err != nil {
				return parts, err
			}
			parts = append(parts, part)
			at, plain = part.End, part.End
		default:
			at++
		}
	}
	flush(len(text))
	return parts, nil
}

func parseReference(text string, start int) (Part, *Error) {
	var path Path
	for at := start + len("${"); at < len(text); {
		switch text[at] {
		case '}':
			if len(path) == 0 || path[0].Kind != Key {
				return Part{}, &Error{start, at + 1, "a reference must start with a name"}
			}
			return Part{Start: start, End: at + 1, Path: path}, nil
		case '.':
			at++
		case '[':
			step, err := parseBracket(text, at)
			if err == nil && step.Kind == Wildcard {
				err = &Error{step.Start, step.End, badBracket}
			}
			if err != nil {
				err.Start = start
				return Part{}, err
			}
			path, at = append(path, step), step.End
		default:
			step := parseName(text, at, ".[}")
			path, at = append(path, step), step.End
		}
	}
	return Part{}, &Error{start, len(text), `"${" has no closing "}"`}
}

// Locate returns where a range of a string node's value stands in its source.
// Where quoting or folding hides that, it returns the string's first line.
func Locate(n *syntax.Node, start, end int) syntax.Span { return NewLocator(n).Span(start, end) }

// Locator maps many ranges of one string node's value to its source, in time
// linear in the string if they come in ascending order.
type Locator struct {
	node *syntax.Node
	// value and written are offsets of the same place in the value and in the node's span.
	value, written int
}

// NewLocator returns a locator for a string node.
func NewLocator(n *syntax.Node) *Locator { return &Locator{node: n} }

// Span is Locate for the locator's node. The range should start with "$".
func (l *Locator) Span(start, end int) syntax.Span {
	n, written := l.node, l.node.Span.Text()
	if start >= end || end > len(n.Text) {
		return n.Span.FirstLine()
	}
	if start < l.value || n.Text[start] != '$' {
		l.value, l.written = 0, 0
	}
	if l.written == 0 && (n.Style == syntax.Literal || n.Style == syntax.Folded) {
		l.written = strings.IndexByte(written, '\n') + 1
	}
	// The nth occurrence of the first byte in the value is its nth in the source.
	first := n.Text[start]
	for skip := strings.Count(n.Text[l.value:start], n.Text[start:start+1]); ; skip-- {
		found := strings.IndexByte(written[l.written:], first)
		if found < 0 {
			l.value, l.written = start, len(written)
			return n.Span.FirstLine()
		}
		l.written += found
		if skip == 0 {
			break
		}
		l.written++
	}
	l.value = start
	at := l.written
	if first != '$' {
		l.value, l.written = 0, 0
	}
	for _, spelling := range []string{n.Text[start:end], strings.ReplaceAll(n.Text[start:end], `"`, `\"`)} {
		if strings.HasPrefix(written[at:], spelling) {
			return n.Span.Source.Span(n.Span.Start+at, n.Span.Start+at+len(spelling))
		}
	}
	return n.Span.FirstLine()
}

const badBracket = `brackets hold a whole number or a key in double quotes`

func parseName(text string, start int, stops string) Step {
	end := len(text)
	if length := strings.IndexAny(text[start:], stops); length >= 0 {
		end = start + length
	}
	return Step{Kind: Key, Key: text[start:end], Start: start, End: end}
}

func parseBracket(text string, start int) (Step, *Error) {
	if strings.HasPrefix(text[start:], `["`) {
		return parseQuoted(text, start)
	}
	length := strings.IndexByte(text[start:], ']')
	if length < 0 {
		return Step{}, &Error{start, len(text), `"[" has no closing "]"`}
	}
	step := Step{Kind: Wildcard, Start: start, End: start + length + 1, Bracketed: true}
	if inside := text[start+1 : start+length]; inside != "*" {
		index, err := strconv.Atoi(inside)
		if err != nil {
			return Step{}, &Error{step.Start, step.End, badBracket}
		}
		step.Kind, step.Index = Index, index
	}
	return step, nil
}

func parseQuoted(text string, start int) (Step, *Error) {
	for at := start + len(`["`); at < len(text); at++ {
		switch {
		case strings.HasPrefix(text[at:], `\"`):
			at++
		case strings.HasPrefix(text[at:], `"]`):
			key := strings.ReplaceAll(text[start+len(`["`):at], `\"`, `"`)
			return Step{Kind: Key, Key: key, Start: start, End: at + len(`"]`), Bracketed: true}, nil
		case text[at] == '"':
			return Step{}, &Error{start, at + 1, `"[" has no closing "]"`}
		}
	}
	return Step{}, &Error{start, len(text), "the quoted key has no closing quote"}
}
