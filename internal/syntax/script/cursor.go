package script

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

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

// FollowsGroup reports whether the text comes after the group that opens here.
func (c *Cursor) FollowsGroup(text string) bool {
	match := int(c.Peek(0).Match)
	return match > 0 && c.Ahead(match+1-c.At) == text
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
func (c *Cursor) File(language *Language, body []*Expr) *File {
	if c.Problem != nil {
		body = nil
	}
	file := NewFile(c.source, language, body)
	file.Problem = c.Problem
	return file
}
