package python

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

var operators = []string{
	"**=", "//=", ">>=", "<<=", "...",
	"->", ":=", "==", "!=", "<=", ">=", "**", "//", "<<", ">>", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "@=",
}

type lexer struct {
	script.Tokens
	text string
}

func tokenize(source *syntax.Source) script.Cursor {
	l := &lexer{Tokens: script.NewTokens(source), text: source.Text}
	for at := 0; at < len(l.text) && l.Problem == nil; {
		at = l.scan(at)
	}
	return l.Cursor()
}

// scan reads what starts at an offset, and returns its end.
func (l *lexer) scan(at int) int {
	switch c := l.text[at]; {
	case c <= ' ':
		l.NewLine = l.NewLine || script.IsLineBreak(c)
		return at + 1
	case c == '#':
		return script.LineEnd(l.text, at)
	case c == '\\' && script.LineBreakAt(l.text, at+1) != "":
		return at + 1 + len(script.LineBreakAt(l.text, at+1))
	case c == '"' || c == '\'':
		return l.quoted(at, at)
	case script.IsNumberStart(l.text, at):
		end := script.WordEnd(l.text, at)
		l.Add(script.Digits, at, end)
		return end
	case script.IsWordByte(c):
		end := script.WordEnd(l.text, at)
		word := l.text[at:end]
		if end < len(l.text) && (l.text[end] == '"' || l.text[end] == '\'') && len(word) <= 2 && strings.Trim(word, "rRbBuUfFtT") == "" {
			return l.quoted(at, end)
		}
		if l.NewLine && startsStatement(word) {
			l.Abandon(0)
		}
		l.Add(script.Word, at, end)
		return end
	}
	return l.Punctuation(at, operators)
}

// startsStatement reports whether a word can never stand inside brackets.
func startsStatement(word string) bool {
	switch word {
	case "def", "class", "import", "return", "raise", "while", "with", "try", "elif":
		return true
	}
	return false
}

// quoted reads a string whose prefix starts at start and whose quote is at open.
func (l *lexer) quoted(start, open int) int {
	quote := l.text[open : open+1]
	if triple := strings.Repeat(quote, 3); strings.HasPrefix(l.text[open:], triple) {
		quote = triple
	}
	prefix, depth := l.text[start:open], l.Depth()
	formatted := strings.ContainsAny(prefix, "fFtT")
	at := open + len(quote)
	if formatted {
		l.Open(start, at)
	}
	for text := at; at < len(l.text) && (!script.IsLineBreak(l.text[at]) || len(quote) > 1) && l.Problem == nil; {
		switch rest := l.text[at:]; {
		case strings.HasPrefix(rest, quote) && formatted:
			l.Add(script.Fragment, text, at)
			l.Close(quote[0], at, at+len(quote))
			return at + len(quote)
		case strings.HasPrefix(rest, quote):
			l.Add(script.Quoted, start, at+len(quote))
			return at + len(quote)
		case strings.HasPrefix(rest, "\\\r\n"):
			at += 3
		case rest[0] == '\\' && !strings.HasPrefix(rest, `\{`), formatted && strings.HasPrefix(rest, "{{"):
			at += 2
		case rest[0] == '{' && formatted:
			l.Add(script.Fragment, text, at)
			at = l.hole(at, quote)
			text = at
		default:
			at++
		}
	}
	at = min(at, len(l.text))
	if l.Abandon(depth); !formatted {
		l.Add(script.Other, start, at)
	}
	return at
}

// hole reads the braces of a formatted string. Its conversion and format become one token.
func (l *lexer) hole(start int, quote string) int {
	l.Open(start, start+1)
	depth, at := l.Depth(), start+1
	for at < len(l.text) && l.Depth() >= depth && l.Problem == nil {
		switch rest := l.text[at:]; {
		case script.IsLineBreak(rest[0]) && len(quote) == 1:
			return at
		case l.Depth() == depth && (rest[0] == ':' || rest[0] == '!' && !strings.HasPrefix(rest, "!=")):
			end := at
			for nested := 0; end < len(l.text) && !script.IsLineBreak(l.text[end]) && (l.text[end] != '}' || nested > 0); end++ {
				nested += strings.Count(l.text[end:end+1], "{") - strings.Count(l.text[end:end+1], "}")
			}
			l.Add(script.Other, at, end)
			at = end
		default:
			at = l.scan(at)
		}
	}
	l.NewLine = false
	return at
}
