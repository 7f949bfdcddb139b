package typescript

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

// operators leaves out those that start with ">", since that also ends type
// arguments. The parser joins them.
var operators = []string{
	"...", "===", "!==", "**=", "<<=", "&&=", "||=", "??=",
	"=>", "==", "!=", "<=", "&&", "||", "??", "?.", "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "**", "<<",
}

type lexer struct {
	script.Tokens
	text string
	// holes has the depth of brackets just inside each open "${".
	holes []int
	// conditions has, for each open "(", whether a statement may follow its ")".
	conditions     []bool
	afterCondition bool
	// plainUntil is the end of a line that is known to hold no regular expression.
	plainUntil int
}

func tokenize(source *syntax.Source) script.Cursor {
	l := &lexer{Tokens: script.NewTokens(source), text: source.Text}
	at := 0
	if strings.HasPrefix(l.text, "#!") {
		at = script.LineEnd(l.text, 0)
	}
	for at < len(l.text) && l.Problem == nil {
		at = l.scan(at)
	}
	return l.Cursor()
}

// scan reads what starts at an offset, and returns its end.
func (l *lexer) scan(at int) int {
	switch c, rest := l.text[at], l.text[at:]; {
	case c <= ' ':
		l.NewLine = l.NewLine || script.IsLineBreak(c)
		return at + 1
	case c == '/':
		return l.slash(at)
	case c == '"' || c == '\'':
		return l.quoted(at)
	case c == '`':
		l.Open(at, at+1)
		return l.templateText(at + 1)
	case strings.HasPrefix(rest, script.NoBreakSpace):
		return at + len(script.NoBreakSpace)
	case script.IsNumberStart(l.text, at):
		end := script.WordEnd(l.text, at)
		l.Add(script.Digits, at, end)
		return end
	case script.IsWordByte(c) || c == '#':
		end := script.WordEnd(l.text, at)
		l.Add(script.Word, at, end)
		return end
	case c == '?' && len(rest) > 2 && rest[1] == '.' && script.IsNumberStart(rest, 1):
		l.Add(script.Symbol, at, at+1)
		return at + 1
	case c == '(':
		word := l.previous()
		l.conditions = append(l.conditions, word == "if" || word == "while" || word == "for")
	case c == ')' && len(l.conditions) > 0:
		last := len(l.conditions) - 1
		l.afterCondition, l.conditions = l.conditions[last], l.conditions[:last]
	}
	end := l.Punctuation(at, operators)
	if last := len(l.holes) - 1; last >= 0 && l.Depth() < l.holes[last] {
		if l.holes = l.holes[:last]; l.text[at] == '}' {
			return l.templateText(end)
		}
	}
	return end
}

func (l *lexer) previous() string {
	if len(l.List) == 0 {
		return ""
	}
	token := l.List[len(l.List)-1]
	return l.text[token.Start:token.End]
}

func (l *lexer) slash(at int) int {
	switch rest := l.text[at:]; {
	case strings.HasPrefix(rest, "//"):
		return script.LineEnd(l.text, at)
	case strings.HasPrefix(rest, "/*"):
		comment, _, closed := strings.Cut(rest[2:], "*/")
		if l.NewLine = l.NewLine || strings.ContainsAny(comment, "\r\n"); !closed {
			return len(l.text)
		}
		return at + len(comment) + len("/**/")
	}
	if at >= l.plainUntil && l.expectsOperand() {
		if end := l.regexpEnd(at); end > 0 {
			l.Add(script.Other, at, end)
			return end
		}
		l.plainUntil = script.LineEnd(l.text, at)
	}
	return l.Punctuation(at, operators)
}

// expectsOperand tells a regular expression from a division by what precedes the slash.
func (l *lexer) expectsOperand() bool {
	if len(l.List) == 0 {
		return true
	}
	switch last, text := l.List[len(l.List)-1], l.previous(); last.Kind {
	case script.Opener:
		return true
	case script.Closer:
		return text == ")" && l.afterCondition || text == "}" && l.NewLine
	case script.Symbol:
		// A "!" that clings to an operand asserts that it is not null.
		asserts := text == "!" && last.Start > 0 && (script.IsWordByte(l.text[last.Start-1]) || strings.IndexByte(")]", l.text[last.Start-1]) >= 0)
		return text != "++" && text != "--" && text != "<" && !asserts
	case script.Word:
		switch text {
		case "return", "typeof", "case", "do", "else", "in", "of", "instanceof", "void", "delete", "throw", "yield", "await":
			return last.Start == 0 || l.text[last.Start-1] != '.'
		}
	}
	return false
}

func (l *lexer) regexpEnd(start int) int {
	inClass := false
	for at := start + 1; at < len(l.text) && !script.IsLineBreak(l.text[at]); at++ {
		switch c := l.text[at]; {
		case c == '\\':
			at++
		case c == '[' || c == ']':
			inClass = c == '['
		case c == '/' && !inClass:
			return script.WordEnd(l.text, at)
		}
	}
	return 0
}

func (l *lexer) quoted(start int) int {
	at := start + 1
	for ; at < len(l.text) && !script.IsLineBreak(l.text[at]); at++ {
		switch l.text[at] {
		case l.text[start]:
			l.Add(script.Quoted, start, at+1)
			return at + 1
		case '\\':
			if at++; strings.HasPrefix(l.text[at:], "\r\n") {
				at++
			}
		}
	}
	at = min(at, len(l.text))
	l.Add(script.Other, start, at)
	return at
}

// templateText reads a template up to its end or its next hole.
func (l *lexer) templateText(start int) int {
	for at := start; at < len(l.text); at++ {
		switch {
		case l.text[at] == '\\':
			at++
		case l.text[at] == '`':
			l.Add(script.Fragment, start, at)
			l.Close('`', at, at+1)
			return at + 1
		case strings.HasPrefix(l.text[at:], "${"):
			l.Add(script.Fragment, start, at)
			l.Open(at, at+2)
			l.holes = append(l.holes, l.Depth())
			return at + 2
		}
	}
	return len(l.text)
}
