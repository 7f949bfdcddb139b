package yaml

import (
	"encoding/base64"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// properties are the anchor and tag in front of a node.
type properties struct {
	anchorStart, anchorEnd int
	tag                    string
	// nodes and deepest are the parser's counts before the anchored node.
	nodes, deepest int
}

func (own properties) present() bool { return own.anchorEnd > 0 || own.tag != "" }

func (own properties) with(later properties) properties {
	if later.tag != "" {
		own.tag = later.tag
	}
	if later.anchorEnd > 0 {
		later.tag = own.tag
		return later
	}
	return own
}

func (p *parser) properties() (own properties) {
	for {
		start := p.pos
		switch c := p.at(start); {
		case c == '&' && p.nameEnd(start+1) > start+1:
			p.pos = p.nameEnd(start + 1)
			own.anchorStart, own.anchorEnd, own.nodes, own.deepest = start+1, p.pos, p.nodes, p.deepest
			p.openAnchors = append(p.openAnchors, p.text[start+1:p.pos])
			p.deepest = p.depth
		case c == '!':
			for !p.blankAt(p.pos) {
				p.pos++
			}
			own.tag = p.text[start:p.pos]
		default:
			return own
		}
		p.lastEnd, p.fresh = p.pos, false
		p.skipSpaces()
	}
}

// nameEnd returns the end of an anchor's name, or start if there is no valid one.
func (p *parser) nameEnd(start int) int {
	end := start
	for c := p.at(end); c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c >= '0' && c <= '9' || c == '_' || c == '-'; c = p.at(end) {
		end++
	}
	if !p.blankAt(end) && strings.IndexByte("?:,]}%@`", p.at(end)) < 0 {
		return start
	}
	return end
}

// apply gives a finished node its type and its anchor.
func (p *parser) apply(own properties, node *syntax.Node) *syntax.Node {
	p.resolve(node, own.tag)
	if own.tag != "" {
		node.Flags |= syntax.Tagged
	}
	if node.Kind == syntax.Float && p.options.Kubectl && strings.ContainsAny(node.Text, "IN") {
		p.note(syntax.Malformed, node.Span, "JSON has no infinity or NaN, so kubectl cannot send this; quote it")
		node.Forget()
	}
	if own.anchorEnd > 0 {
		p.define(own, node)
	}
	return node
}

// asKey is apply for a key, which gets a node only if it has an anchor.
func (p *parser) asKey(key *syntax.Node, own properties) {
	if key.Kind == indirect {
		*key = *key.Parent
	}
	p.resolve(key, own.tag)
	if own.anchorEnd > 0 {
		p.define(own, p.adopt(key))
	}
}

func (p *parser) resolve(node *syntax.Node, tag string) {
	if tag == "" {
		if node.Kind == unresolved {
			node.Kind, node.Text = p.options.Resolve(node.Text)
		}
		return
	}
	if node.Kind != unresolved && node.Kind != syntax.String && node.Style != syntax.Implied {
		return
	}
	if name, ok := strings.CutPrefix(tag, "!<tag:yaml.org,2002:"); ok {
		tag = "!!" + strings.TrimSuffix(name, ">")
	}
	switch node.Kind = syntax.String; tag {
	case "!!int", "!!float", "!!bool", "!!null":
		node.Kind, node.Text = p.options.Resolve(node.Text)
	case "!!binary":
		if data, err := base64.StdEncoding.DecodeString(node.Text); err == nil {
			node.Text = string(data)
		}
	}
}
