// Package yaml reads YAML and JSON into the syntax tree, in one pass, with the
// values that kubectl would see. It reads past mistakes: broken text still
// gives a tree, whose collections are open.
//
// It knows nothing of Kubernetes.
package yaml

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Options adapt the reader to the program that will consume the text.
type Options struct {
	// Resolve types plain scalars. The default follows kubectl.
	Resolve Resolver
	// Kubectl also reports valid YAML that kubectl refuses or drops.
	Kubectl bool
	// RootKeys are keys that every document has once. A document that repeats
	// them all is two documents that lost their separator.
	RootKeys []string
	// Arena, if set, holds the trees until it is released.
	Arena *Arena
	// KeepRepeats leaves every entry of a repeated key in the tree, unreported.
	KeepRepeats bool
}

// Result is a tree for each non-empty document, and the mistakes met on the way.
type Result struct {
	Roots    []*syntax.Node
	Problems []syntax.Problem
}

// Parse reads a whole source.
func Parse(source *syntax.Source, options Options) Result {
	var all Result
	for _, part := range Split(source.Text) {
		result := ParsePart(source, part, options)
		all.Roots = append(all.Roots, result.Roots...)
		all.Problems = append(all.Problems, result.Problems...)
	}
	return all
}

// Part is a range of text from one "---" line to the next. Parts do not affect
// each other, so an unchanged one need not be read again.
type Part struct{ Start, End int }

// Split cuts a text into parts, which cover all of it.
func Split(text string) []Part {
	var parts []Part
	start := 0
	for from := 0; ; {
		// Dashes are rarer than line breaks, so they are what to search for.
		found := strings.Index(text[from:], "---")
		if found < 0 {
			return append(parts, Part{start, len(text)})
		}
		at := from + found
		if from = at + 3; at == 0 || text[at-1] != '\n' {
			continue
		}
		if from == len(text) || classes[text[from]]&blank != 0 || text[from] == '#' {
			parts = append(parts, Part{start, at})
			start = at
		}
	}
}

// ParsePart reads one part of a source.
func ParsePart(source *syntax.Source, part Part, options Options) Result {
	if options.Resolve == nil {
		options.Resolve = resolveKubectl
	}
	p := parser{source: source, text: source.Text[:part.End], pos: part.Start, lineStart: part.Start, fresh: true, options: options}
	if strings.HasPrefix(p.text[p.pos:], "\ufeff") {
		p.pos += len("\ufeff")
		p.lineStart = p.pos
	}
	if arena := options.Arena; arena != nil {
		p.stack, p.scratch = arena.stack[:0], arena.scratch
		defer func() { arena.stack, arena.scratch = p.stack, p.scratch }()
	}
	if p.checkCharacters() {
		p.documents()
		if p.beyondASCII && options.Kubectl {
			p.notePasted(part.Start)
		}
	}
	return Result{p.roots, p.problems}
}

// documents reads the part's document, and any that follow it without a "---".
func (p *parser) documents() {
	place := inItem
	if strings.HasPrefix(p.text[p.pos:], "---") && (p.blankAt(p.pos+3) || p.at(p.pos+3) == '#') {
		p.pos += 3
		p.fresh, place = false, inValue
		if p.skip(); !p.fresh && p.pos < len(p.text) && p.options.Kubectl {
			place = p.textAfterSeparator()
		}
	}
	for ended := false; ; {
		p.skip()
		switch {
		case p.pos >= len(p.text):
			return
		case p.atDocumentEnd():
			p.pos += 3
			p.fresh, ended = false, true
		case p.atDirective():
			if p.options.Kubectl {
				p.note(syntax.Malformed, p.restOfLine(p.pos), "kubectl refuses YAML directives; remove this line")
			}
			p.skipLine()
		default:
			if ended && p.options.Kubectl && len(p.roots) > 0 {
				problem := p.note(syntax.LostSeparator, p.restOfLine(p.pos), `kubectl silently drops a document that follows "..." without "---"`)
				problem.FixTitle, problem.Fix = `Insert "---"`, p.separatorBefore(p.pos)
			}
			p.document(place)
			place, ended = inItem, false
		}
	}
}

func (p *parser) document(place place) {
	p.state = state{}
	root := p.blockValue(-1, place)
	p.skip()
	nextObject := root.Style == syntax.Flow && p.at(p.pos) == '{'
	if !p.atEnd() && !nextObject {
		if root.Style == syntax.Block && p.fresh {
			p.fail(p.keyOrLine(), "this line does not line up with the first line of its document")
		} else {
			p.fail(p.restOfLine(p.pos), "unexpected text after the end of the document")
		}
		p.skipDeeper(-1)
	}
	if p.overLimit {
		return
	}
	p.expand()
	for _, root := range p.separate(root) {
		if p.damaged {
			root.Visit(doubt)
		}
		if root.Kind != syntax.Null || root.Style != syntax.Implied {
			p.roots = append(p.roots, root)
		}
	}
}

// doubt allows for lines that could not be read: any collection may have lost
// an entry to them, and any key its value.
func doubt(n *syntax.Node) {
	switch {
	case n.Kind.IsCollection():
		n.Flags |= syntax.Open
	case n.Style == syntax.Implied:
		n.Kind = syntax.Unknown
	}
}
