// Package substitution allows for text that some tool replaces before the
// server sees it: variables, SOPS's encrypted values, and templates.
//
// It knows nothing of charts or kustomizations, and runs no template.
package substitution

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Set makes such values unknown. It has no rules of its own.
var Set = rules.Set{Readers: []rules.Reader{readTemplate}, Prepare: []func(*rules.Pass){prepare}}

func prepare(p *rules.Pass) {
	object := p.Object
	// In a Pulumi program "${x}" has a meaning of its own, which its reader knows.
	if object.Origin == rules.Resource {
		return
	}
	if sops := object.Root.Entry("sops"); len(sops.Entries()) > 0 {
		p.Mask(sops)
		object.Root.Items = slices.DeleteFunc(object.Root.Items, func(entry *syntax.Node) bool { return entry == sops })
	}
	if !mayHoldStandIn(object.Root) {
		return
	}
	if object.Origin == rules.Manifest {
		warnOfActions(p)
	}
	for _, entry := range slices.Clone(object.Root.Items) {
		if entry.Key != "program" || object.Kind != "Program" {
			ForgetStandIns(entry)
		}
	}
	dropStandInKeys(object.Root)
	if isStandIn(object.Kind) || isStandIn(object.APIVersion) {
		object.APIVersion, object.Kind, object.Schema = "", "", nil
	}
}

// mayHoldStandIn spares most objects a walk.
func mayHoldStandIn(root *syntax.Node) bool {
	text := root.Span.Text()
	// An item of a list may take its values from an anchor outside its own text.
	return text == "" || strings.Contains(text, "$") || strings.Contains(text, "{{") || strings.Contains(text, "ENC[") ||
		strings.Contains(text, "%") || strings.Contains(text, "<path:") || root.Parent != nil && strings.Contains(text, "*")
}

// ForgetStandIns makes unknown each value at or below a node that a tool will replace.
func ForgetStandIns(node *syntax.Node) {
	node.Visit(func(n *syntax.Node) {
		if n.Kind == syntax.Mapping {
			dropStandInKeys(n)
		} else if n.Kind == syntax.String && isStandIn(n.Text) {
			n.Forget()
		}
	})
}

func dropStandInKeys(mapping *syntax.Node) {
	count := len(mapping.Items)
	if mapping.Items = slices.DeleteFunc(mapping.Items, func(entry *syntax.Node) bool { return isStandIn(entry.Key) }); len(mapping.Items) < count {
		mapping.Mark(syntax.Open)
	}
}

func isStandIn(text string) bool {
	if isShortAndPlain(text) {
		return false
	}
	return strings.HasPrefix(text, "ENC[") || holdsVariable(text) || encloses(text, "{{", "}}") || encloses(text, "{%", "%}") ||
		encloses(text, "<%", "%>") || encloses(text, "<path:", ">")
}

// isShortAndPlain clears most keys and values in one pass, where a search for each opening would take several.
func isShortAndPlain(text string) bool {
	if len(text) > 48 {
		return false
	}
	for _, c := range []byte(text) {
		if c == '$' || c == '{' || c == '<' || c == '[' {
			return false
		}
	}
	return true
}

func encloses(text, opening, closing string) bool {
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

func isBoundary(c byte) bool { return strings.IndexByte(" -_./:=@,\"'\n", c) >= 0 }
