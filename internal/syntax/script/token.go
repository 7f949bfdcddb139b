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

// NewTokens returns an empty list for a source.
func NewTokens(source *syntax.Source) Tokens {
	const bytesPerToken = 5
	return Tokens{Source: source, List: make([]Token, 0, min(len(source.Text)/bytesPerToken, maxTokens)), NewLine: true}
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

// WordEnd returns the end of the name or number that starts at an offset.
func WordEnd(text string, start int) int {
	numeric := IsNumberStart(text, start)
	end := start + 1
	for ; end < len(text); end++ {
		c := text[end]
		exponent := (c == '+' || c == '-') && text[end-1]|0x20 == 'e' && text[start+1]|0x20 != 'x'
		if !IsWordByte(c) && (!numeric || c != '.' && !exponent) {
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

// Cursor is a parser's place among the tokens.
type Cursor struct {
	Text   string
	Tokens []Token
	// At is the current token, and Limit the one that reads as the end.
	At, Limit int
	// Mistakes counts what could not be parsed, so that a rule can tell whether its text was whole.
	Mistakes int
	Problem  *syntax.Problem

	source *syntax.Source
	depth  int
}

// Cursor returns a cursor on the first token.
func (t *Tokens) Cursor() Cursor {
	c := Cursor{Text: t.Source.Text, Tokens: t.List, Limit: len(t.List), Problem: t.Problem, source: t.Source}
	if t.Problem != nil {
		c.Limit = 0
	}
	return c
}

// Peek returns the token that lies ahead by an offset.
func (c *Cursor) Peek(ahead int) Token {
	if at := c.At + ahead; at < c.Limit && c.Problem == nil {
		return c.Tokens[at]
	}
	end := int32(c.LastEnd())
	return Token{Start: end, End: end}
}

// Kind returns the current token's kind.
func (c *Cursor) Kind() TokenKind { return c.Peek(0).Kind }

// Ahead returns the text of the token that lies ahead by an offset.
func (c *Cursor) Ahead(ahead int) string {
	token := c.Peek(ahead)
	if token.Kind == Fragment {
		return ""
	}
	return c.Text[token.Start:token.End]
}

// Is reports whether the current token is the text.
func (c *Cursor) Is(text string) bool { return c.Ahead(0) == text }

// Eat passes the current token if it is the text.
func (c *Cursor) Eat(text string) bool {
	if !c.Is(text) {
		return false
	}
	c.At++
	return true
}

// Next passes the current token and returns its text.
func (c *Cursor) Next() string {
	text := c.Ahead(0)
	if c.Kind() != End {
		c.At++
	}
	return text
}

// Skip passes the current token, or the whole group that it opens.
func (c *Cursor) Skip() {
	if match := int(c.Peek(0).Match); match > 0 {
		c.At = min(match+1, c.Limit)
	} else {
		c.Next()
	}
}

// Start returns the offset of the current token.
func (c *Cursor) Start() int { return int(c.Peek(0).Start) }

// LastEnd returns the end of the previous token.
func (c *Cursor) LastEnd() int {
	if c.At == 0 {
		return 0
	}
	return int(c.Tokens[c.At-1].End)
}

// Finish gives an expression the extent from start to the previous token.
func (c *Cursor) Finish(start int, e *Expr) *Expr {
	e.Start, e.End = start, max(start, c.LastEnd())
	return e
}

// Broken counts a mistake, and returns an unknown expression that holds the parts.
func (c *Cursor) Broken(start int, parts ...*Expr) *Expr {
	c.Mistakes++
	return c.Finish(start, &Expr{Op: OpBroken, List: parts})
}

// Inside runs parse on what the current opener encloses, and passes the group.
// It reports whether the group is closed. If not, only the opener is passed.
// Mistakes inside a closed group stay there.
func (c *Cursor) Inside(parse func()) (closed bool) {
	match, limit, mistakes := int(c.Peek(0).Match), c.Limit, c.Mistakes
	c.Next()
	if match == 0 || match >= limit {
		c.Mistakes++
		return false
	}
	c.Limit = match
	parse()
	c.At, c.Limit, c.Mistakes = match+1, limit, mistakes
	return true
}

// Items parses the comma-separated items that the current opener encloses into
// e. An item with a mistake is kept only if parse made something of it, and
// marks e as partial. It reports whether the brackets pair up, inside as well.
func (c *Cursor) Items(e *Expr, parse func() *Expr) bool {
	paired := true
	closed := c.Inside(func() {
		for c.Kind() != End {
			first, mistakes := c.At, c.Mistakes
			item := parse()
			if c.Kind() != End && !c.Is(",") {
				c.Mistakes++
				for c.Kind() != End && !c.Is(",") && (c.At == first || !c.Peek(0).NewLine) {
					c.Skip()
				}
			}
			if c.Mistakes > mistakes {
				e.Flags |= Partial
				paired = paired && c.pairsUp(first)
				item = doubted(item)
			}
			if item != nil {
				e.List = append(e.List, item)
			}
			c.Eat(",")
		}
	})
	return closed && paired
}

// pairsUp reports whether the tokens from first to the cursor hold no lone bracket at their own level.
func (c *Cursor) pairsUp(first int) bool {
	for at := first; at < c.At; at++ {
		token := c.Tokens[at]
		if token.Kind == Opener && token.Match == 0 || token.Kind == Symbol && strings.IndexByte(")]}", c.Text[token.Start]) >= 0 {
			return false
		}
		at = max(at, int(token.Match))
	}
	return true
}

// doubted makes an item's value unknown, since text is missing from it or left over.
func doubted(item *Expr) *Expr {
	switch {
	case item == nil || item.is(Shorthand):
		return nil
	case item.Op == OpField && item.Y != nil:
		item.Y = doubted(item.Y)
		return item
	}
	return &Expr{Op: OpBroken, Start: item.Start, End: item.End, List: []*Expr{item}}
}

// Enter counts a level of recursion, and reports whether it is within the limit. Leave undoes it.
func (c *Cursor) Enter() bool {
	// A level of brackets takes a parser a few levels of its own.
	if c.depth++; c.depth > 4*syntax.MaxDepth && c.Problem == nil {
		c.Problem = TooDeep(c.source.Span(c.Start(), int(c.Peek(0).End)))
	}
	return c.Problem == nil
}

// Leave ends a level of recursion.
func (c *Cursor) Leave() { c.depth-- }

// File returns the parsed file.
func (c *Cursor) File(language Language, body []*Expr) *File {
	if c.Problem != nil {
		body = nil
	}
	return &File{Source: c.source, Language: language, Body: body, Problem: c.Problem}
}
