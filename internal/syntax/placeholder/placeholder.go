// Package placeholder recognises text that some tool replaces before a server sees it:
// variables, SOPS's encrypted values, and the actions of templates. It replaces none of them.
package placeholder

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Forget makes unknown each value at or below a node that a tool will replace.
func Forget(node *syntax.Node) {
	node.Visit(func(n *syntax.Node) {
		if n.Kind == syntax.Mapping {
			DropKeys(n)
		} else if n.Kind == syntax.String && In(n.Text) {
			n.Forget()
		}
	})
}

// DropKeys removes the entries whose key holds a placeholder, which leaves the mapping open.
func DropKeys(mapping *syntax.Node) {
	count := len(mapping.Items)
	mapping.Items = slices.DeleteFunc(mapping.Items, func(entry *syntax.Node) bool { return In(entry.Key) })
	if len(mapping.Items) < count {
		mapping.Mark(syntax.Open)
	}
}

// In reports whether a text holds a placeholder.
func In(text string) bool {
	if isShortAndPlain(text) {
		return false
	}
	return strings.HasPrefix(text, "ENC[") || holdsVariable(text) || Encloses(text, "{{", "}}") || Encloses(text, "{%", "%}") ||
		Encloses(text, "<%", "%>") || Encloses(text, "<path:", ">") || holdsBracketedVariable(text)
}

// isShortAndPlain clears most keys and values in one pass, where a search for each opening would take several.
func isShortAndPlain(text string) bool {
	if len(text) > 48 {
		return false
	}
	for _, c := range []byte(text) {
		if c == '$' || c == '{' || c == '<' || c == '[' || c == '(' {
			return false
		}
	}
	return true
}

// Encloses reports whether a text holds an opening mark, and a closing one after it.
func Encloses(text, opening, closing string) bool {
	_, rest, found := strings.Cut(text, opening)
	return found && strings.Contains(rest, closing)
}

// holdsVariable finds ${NAME} and envsubst's $NAME. "$(NAME)" is a container's own syntax.
func holdsVariable(text string) bool {
	for from := 0; ; {
		found := strings.IndexByte(text[from:], '$')
		if found < 0 {
			return false
		}
		at := from + found
		rest := text[at+1:]
		if strings.HasPrefix(rest, "{") {
			return strings.Contains(rest, "}")
		}
		// A "$" within a word is more likely part of a password or a hash.
		after := strings.TrimLeft(rest, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")
		if len(rest)-len(after) > 1 && rest[0] >= 'A' && (at == 0 || isBoundary(text[at-1])) && (after == "" || isBoundary(after[0])) {
			return true
		}
		from = at + 1
	}
}

// holdsBracketedVariable finds the ((name)) of Concourse, BOSH and Spruce.
func holdsBracketedVariable(text string) bool {
	_, rest, _ := strings.Cut(text, "((")
	name, _, isClosed := strings.Cut(rest, "))")
	return isClosed && name != "" && !strings.ContainsAny(name, " \n()|[]*+?\\")
}

func isBoundary(c byte) bool { return strings.IndexByte(" -_./:=@,\"'\n", c) >= 0 }
