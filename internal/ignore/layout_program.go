package ignore

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// scanProgram finds the comments and strings of a program.
func (l *layout) scanProgram() {
	text, slashes := l.text, l.language != syntax.Python
	hashes := l.language == syntax.Python || l.language == syntax.Terraform
	// previous is the last character of code, which tells a regular expression from a division.
	previous := byte('\n')
	for at := 0; at < len(text); {
		c, end := text[at], at+1
		switch rest := text[at:]; {
		case c <= ' ':
		case slashes && strings.HasPrefix(rest, "//") || hashes && c == '#':
			end = at + len(strings.TrimRight(text[at:l.lineEnd(at)], " \t\r"))
			l.comments = append(l.comments, span{at, end})
		case slashes && strings.HasPrefix(rest, "/*"):
			end = len(text)
			if strings.Contains(rest[2:], "*/") {
				end = at + strings.Index(rest[2:], "*/") + len("/**/")
			}
			l.comments = append(l.comments, span{at, end})
		case l.language == syntax.Go && c == '`':
			// A raw string has no escapes and no holes.
			raw, _, _ := strings.Cut(rest[1:], "`")
			end = min(at+len(raw)+len("``"), len(text))
			l.literals = append(l.literals, span{at, end})
		case c == '"' || c == '\'' ||
			l.language == syntax.TypeScript && (c == '`' || c == '/' && strings.IndexByte("\n(,=:[!&|?{;>", previous) >= 0):
			end, previous = l.stringEnd(at, 0), c
			l.literals = append(l.literals, span{at, end})
		default:
			previous = c
		}
		at = end
	}
}

// maxTemplateDepth bounds the recursion into template strings inside each other.
const maxTemplateDepth = 100

// stringEnd returns the end of the string that opens at start, or of its line if it is not closed.
func (l *layout) stringEnd(start, depth int) int {
	text, quote := l.text, l.text[start:start+1]
	if triple := strings.Repeat(quote, 3); l.language == syntax.Python && strings.HasPrefix(text[start:], triple) {
		quote = triple
	}
	braces, inClass := 0, false
	for at := start + len(quote); at < len(text); at++ {
		switch c := text[at]; {
		case c == '\\':
			at++
			if strings.HasPrefix(text[at:], "\r\n") {
				at++
			}
		case quote == "`" && strings.HasPrefix(text[at:], "${"):
			braces, at = braces+1, at+1
		case braces > 0 && c == '{':
			braces++
		case braces > 0 && c == '}':
			braces--
		case braces > 0 && (c == '`' || c == '"' || c == '\'') && depth < maxTemplateDepth:
			at = l.stringEnd(at, depth+1) - 1
		case quote == "/" && (c == '[' || c == ']'):
			inClass = c == '['
		case c == '\n' && len(quote) == 1 && quote != "`":
			return at
		case !inClass && strings.HasPrefix(text[at:], quote):
			return at + len(quote)
		}
	}
	return len(text)
}
