package yaml

import (
	"bytes"
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// maxMistakes ends a document that is not YAML at all. It also bounds how often
// recovery may read the same text again.
const maxMistakes = 50

type parser struct {
	source  *syntax.Source
	text    string // ends where the part ends
	options Options
	// beyondASCII spares most texts the search for pasted characters.
	beyondASCII bool

	pos       int
	lineStart int
	fresh     bool // only blanks precede pos on its line
	lastEnd   int  // where the last value ended

	state
	roots    []*syntax.Node
	problems []syntax.Problem

	scratch bytes.Buffer // a block string being gathered
	slab    []syntax.Node
	links   []*syntax.Node
	stack   []*syntax.Node // the items of the collections being read
}

// state is what ends with a document.
type state struct {
	depth, deepest int
	flowDepth      int
	nodes          int // counting copies
	copies         int // the nodes that aliases will add
	anchors        map[string]anchor
	// openAnchors name the nodes that are still being read.
	openAnchors    []string
	pending        []pending
	mistakes       int
	damaged        bool
	overLimit      bool
	inConflict     bool
	lastTabLineEnd int
}

// Character classes.
const (
	blank     = 1 << iota // space, tab or line break
	lineBreak             // CR or LF
	endsPlain             // may end a plain scalar in a block
	flowMark              // ends a plain scalar in a flow collection
	indicator             // cannot start a plain scalar
	inWord                // a letter, a digit, or one of "-_./"
)

var classes = withWords([256]uint8{
	' ': blank, '\t': blank, '\n': blank | lineBreak | endsPlain, '\r': blank | lineBreak | endsPlain,
	':': endsPlain, '#': endsPlain | indicator, '?': flowMark,
	',': flowMark | indicator, '[': flowMark | indicator, ']': flowMark | indicator, '{': flowMark | indicator, '}': flowMark | indicator,
	'&': indicator, '*': indicator, '!': indicator, '|': indicator, '>': indicator,
	'\'': indicator, '"': indicator, '%': indicator, '@': indicator, '`': indicator,
})

func withWords(table [256]uint8) [256]uint8 {
	for _, c := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./") {
		table[c] |= inWord
	}
	return table
}

// at returns the byte at i, or a line break beyond the end.
func (p *parser) at(i int) byte {
	if i < len(p.text) {
		return p.text[i]
	}
	return '\n'
}

func (p *parser) blankAt(i int) bool { return classes[p.at(i)]&blank != 0 }

func (p *parser) column() int { return p.pos - p.lineStart }

// atIndicator reports whether c stands at pos as a word of its own.
func (p *parser) atIndicator(c byte) bool { return p.at(p.pos) == c && p.blankAt(p.pos+1) }

func (p *parser) atEnd() bool {
	return p.pos >= len(p.text) || p.atDocumentEnd() || p.atDirective()
}

func (p *parser) atDirective() bool {
	return p.pos == p.lineStart && p.at(p.pos) == '%' && p.at(p.pos+1) >= 'A' && p.at(p.pos+1) <= 'Z'
}

func (p *parser) atDocumentEnd() bool { return p.pos == p.lineStart && p.documentEndAt(p.pos) }

func (p *parser) documentEndAt(i int) bool {
	return p.at(i) == '.' && strings.HasPrefix(p.text[i:], "...") && p.blankAt(i+3)
}

func (p *parser) span(start, end int) syntax.Span { return p.source.Span(start, end) }

func (p *parser) lineEnd(from int) int { return lineEnd(p.text, from) }

// afterBreak returns the start of the line after the break at i.
func (p *parser) afterBreak(i int) int {
	if p.at(i) == '\r' && p.at(i+1) == '\n' {
		i++
	}
	return min(i+1, len(p.text))
}

func (p *parser) restOfLine(from int) syntax.Span {
	return p.span(from, from+len(strings.TrimRight(p.text[from:p.lineEnd(from)], " \t")))
}

// keyOrLine returns the key at pos if there is one, or else the rest of the line.
func (p *parser) keyOrLine() syntax.Span {
	if end, isKey := p.plainLine(p.pos); isKey && end > p.pos {
		return p.span(p.pos, end)
	}
	return p.restOfLine(p.pos)
}

func (p *parser) skipSpaces() {
	for p.pos < len(p.text) && (p.text[p.pos] == ' ' || p.text[p.pos] == '\t') {
		p.pos++
	}
}

func (p *parser) skipLine() { p.pos = p.lineEnd(p.pos) }

// skip moves to the next token, past blanks, comments and lines that are not YAML.
func (p *parser) skip() {
	for text := p.text; p.pos < len(text); {
		switch text[p.pos] {
		case ' ':
			p.pos = spacesEnd(text, p.pos+1)
		case '\n', '\r':
			p.lineStart, p.fresh = p.pos+1, true
			p.pos = spacesEnd(text, p.lineStart)
		case '#':
			p.skipLine()
		case '\t':
			p.tab()
		case '<', '=', '|':
			if p.pos != p.lineStart || !p.skipConflict() {
				return
			}
		case '{':
			if !p.fresh || p.flowDepth > 0 || !p.skipTemplateLine() {
				return
			}
		default:
			return
		}
	}
}

// tab passes a tab, and with it any line that a tab indents.
func (p *parser) tab() {
	start := p.pos
	p.skipSpaces()
	if !p.fresh || p.flowDepth > 0 {
		return
	}
	next := p.at(p.pos)
	if empty := next == '#' || classes[next]&lineBreak != 0; empty && start > p.lineStart || p.depth == 0 && (empty || next == '{' || next == '[') {
		return
	}
	// A run of such lines is one mistake.
	if p.lastTabLineEnd == 0 || strings.TrimSpace(p.text[min(p.lastTabLineEnd, start):start]) != "" {
		p.fail(p.span(start, p.pos), "YAML cannot be indented with tabs; use spaces")
	}
	p.skipLine()
	p.lastTabLineEnd = p.pos
}

// skipConflict passes the markers of a merge conflict, and all but its first side.
func (p *parser) skipConflict() bool {
	rest := p.text[p.pos:]
	switch {
	case strings.HasPrefix(rest, "<<<<<<<"):
		p.fail(p.span(p.pos, p.pos+7), "unresolved merge conflict; keep one side and remove the markers")
		p.inConflict = true
	case p.inConflict && (strings.HasPrefix(rest, "=======") || strings.HasPrefix(rest, "|||||||")):
		p.pos += strings.Index(rest, "\n>>>>>>>") + 1
		p.inConflict = false
	default:
		return false
	}
	p.skipLine()
	return true
}

// skipTemplateLine passes a line that starts with an action of a template language.
func (p *parser) skipTemplateLine() bool {
	if next := p.at(p.pos + 1); next != '{' && next != '%' && next != '#' {
		return false
	} else if next == '#' && !strings.Contains(p.restOfLine(p.pos).Text(), "#}") {
		return false
	}
	p.noteTemplate(p.pos)
	p.damaged = true
	p.skipLine()
	return true
}

func (p *parser) noteTemplate(at int) {
	p.note(syntax.Template, p.span(at, at+2), syntax.RenderFirst+", or quote the value")
}

// skipDeeper gives up on the current line and those after it that are indented beyond indent.
func (p *parser) skipDeeper(indent int) {
	for {
		p.skipLine()
		p.lastEnd = p.pos
		if p.skip(); p.atEnd() || p.column() <= indent {
			return
		}
	}
}

// note records a problem that leaves the tree whole.
func (p *parser) note(fault syntax.Fault, at syntax.Span, format string, args ...any) *syntax.Problem {
	p.problems = append(p.problems, syntax.Problem{Fault: fault, Span: at, Message: fmt.Sprintf(format, args...)})
	return &p.problems[len(p.problems)-1]
}

// fail records a mistake that costs the tree some text. Messages never repeat
// that text, since it may be a secret.
func (p *parser) fail(at syntax.Span, format string, args ...any) *syntax.Problem {
	p.damaged = true
	if p.inConflict || p.overLimit || p.mistakes >= maxMistakes {
		return &syntax.Problem{}
	}
	if p.mistakes++; p.mistakes == maxMistakes {
		p.pos = len(p.text)
	}
	return p.note(syntax.Malformed, at, format, args...)
}

func (p *parser) exceed(at int, format string, args ...any) {
	if !p.overLimit {
		p.note(syntax.LimitExceeded, p.span(at, min(at+1, len(p.text))), format, args...)
	}
	p.overLimit, p.pos = true, len(p.text)
}

// open starts a collection; close it with the returned mark.
func (p *parser) open(kind syntax.Kind, style syntax.Style, start int) (node *syntax.Node, mark int) {
	if p.depth++; p.depth > syntax.MaxDepth {
		p.exceed(start, "nesting is deeper than the limit of %d levels", syntax.MaxDepth)
	}
	p.deepest = max(p.deepest, p.depth)
	node = p.newNode()
	node.Kind, node.Style, node.Span = kind, style, p.span(start, start)
	return node, len(p.stack)
}

func (p *parser) close(node *syntax.Node, mark int) *syntax.Node {
	p.depth--
	node.Items = p.newItems(len(p.stack) - mark)
	for i, item := range p.stack[mark:] {
		node.Items[i], item.Parent = item, node
	}
	p.stack = p.stack[:mark]
	node.Span.End = max(p.lastEnd, node.Span.Start)
	// A root's repeated keys may be a lost separator, which separate decides.
	if node.Kind == syntax.Mapping && p.depth > 0 {
		p.finishMapping(node)
	}
	return node
}
