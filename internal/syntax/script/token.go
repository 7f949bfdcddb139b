package script

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"pulumi-k8s-lsp/internal/syntax"
)

// TokenKind says what a token is.
type TokenKind uint8

// The kinds of token that both languages have.
const (
	End TokenKind = iota
	Word
	Digits
	Quoted
	Symbol
	// Opener and Closer are brackets, and the ends of a template and of its holes.
	Opener
	Closer
	// Fragment is text inside a template.
	Fragment
	// Other is any other operand, such as a regular expression or an unfinished string.
	Other
)

// Token is a piece of source. Files are below 2 GiB.
type Token struct {
	Kind TokenKind
	// NewLine marks the first token of a line.
	NewLine    bool
	Start, End int32
	// Match is the position of an opener's closer, or 0 if it has none.
	Match int32
}

// Tokens collects a file's tokens and pairs its brackets.
type Tokens struct {
	Source *syntax.Source
	List   []Token
	// Problem is set once a limit is passed.
	Problem *syntax.Problem
	// NewLine says that a line break precedes the next token.
	NewLine bool

	open []int32
}

// NewTokens returns an empty list for a source.
func NewTokens(source *syntax.Source) Tokens {
	const bytesPerToken = 5
	return Tokens{Source: source, List: make([]Token, 0, min(len(source.Text)/bytesPerToken, maxTokens)), NewLine: true}
}

// maxTokens bounds the memory that a file's values take. It allows for some ten megabytes of code.
const maxTokens = 2 * syntax.MaxNodes

// Add appends a token.
func (t *Tokens) Add(kind TokenKind, start, end int) {
	if len(t.List) >= maxTokens && t.Problem == nil {
		t.Problem = &syntax.Problem{
			Fault: syntax.LimitExceeded, Span: t.Source.Span(0, 0),
			Message: fmt.Sprintf("this file is longer than the limit of %d tokens", maxTokens),
		}
	}
	t.List = append(t.List, Token{Kind: kind, NewLine: t.NewLine, Start: int32(start), End: int32(end)})
	t.NewLine = false
}

// Open appends an opener.
func (t *Tokens) Open(start, end int) {
	if len(t.open) >= syntax.MaxDepth && t.Problem == nil {
		t.Problem = TooDeep(t.Source.Span(start, end))
	}
	t.open = append(t.open, int32(len(t.List)))
	t.Add(Opener, start, end)
}

// Depth returns how many openers await their closer.
func (t *Tokens) Depth() int { return len(t.open) }

// Abandon leaves the openers beyond a depth unclosed.
func (t *Tokens) Abandon(depth int) { t.open = t.open[:min(depth, len(t.open))] }

// maxSkipped bounds how many unclosed openers a closer may pass over.
const maxSkipped = 8

// Close appends the closer of the nearest opener that ends in the given byte.
// Without one it is a stray symbol.
func (t *Tokens) Close(opener byte, start, end int) {
	for i := len(t.open) - 1; i >= max(len(t.open)-maxSkipped, 0); i-- {
		if candidate := &t.List[t.open[i]]; t.Source.Text[candidate.End-1] == opener {
			candidate.Match, t.open = int32(len(t.List)), t.open[:i]
			t.Add(Closer, start, end)
			return
		}
	}
	t.Add(Symbol, start, end)
}

// Punctuation appends the bracket or operator at an offset, and returns its end.
// Operators lists those longer than a byte, longest first.
func (t *Tokens) Punctuation(at int, operators []string) int {
	text := t.Source.Text
	switch c := text[at]; c {
	case '(', '[', '{':
		t.Open(at, at+1)
	case ')', ']', '}':
		t.Close("([{"[strings.IndexByte(")]}", c)], at, at+1)
	case ',', ';':
		t.Add(Symbol, at, at+1)
	default:
		for _, operator := range operators {
			if operator[0] == c && strings.HasPrefix(text[at:], operator) {
				t.Add(Symbol, at, at+len(operator))
				return at + len(operator)
			}
		}
		t.Add(Symbol, at, at+1)
	}
	return at + 1
}

// IsLineBreak reports whether a byte ends a line. In both languages a lone carriage return does.
func IsLineBreak(c byte) bool { return c == '\n' || c == '\r' }

// LineEnd returns the offset of the first line break from an offset on, or the end of the text.
func LineEnd(text string, at int) int {
	for at < len(text) && !IsLineBreak(text[at]) {
		at++
	}
	return at
}

// LineBreakAt returns the line break that starts at an offset, or "".
func LineBreakAt(text string, at int) string {
	switch {
	case at >= len(text) || !IsLineBreak(text[at]):
		return ""
	case strings.HasPrefix(text[at:], "\r\n"):
		return "\r\n"
	}
	return text[at : at+1]
}

// IsWordByte reports whether a byte can be part of a name or a number.
func IsWordByte(c byte) bool {
	return c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '$' || c >= utf8.RuneSelf
}

// NoBreakSpace comes with text pasted from a web page. To TypeScript it is a space like any other.
const NoBreakSpace = "\u00a0"

// WordEnd returns the end of the name or number that starts at an offset.
func WordEnd(text string, start int) int {
	numeric := IsNumberStart(text, start)
	end := start + 1
	for ; end < len(text); end++ {
		c := text[end]
		exponent := (c == '+' || c == '-') && text[end-1]|0x20 == 'e' && text[start+1]|0x20 != 'x'
		if !IsWordByte(c) && (!numeric || c != '.' && !exponent) || c == NoBreakSpace[0] && strings.HasPrefix(text[end:], NoBreakSpace) {
			break
		}
	}
	return end
}

// IsNumberStart reports whether a number starts at an offset.
func IsNumberStart(text string, at int) bool {
	if text[at] == '.' && at+1 < len(text) {
		at++
	}
	return text[at] >= '0' && text[at] <= '9'
}
