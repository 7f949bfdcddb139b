package template

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// draft is an entry, item or document, with each value that some rendering gave it.
type draft struct {
	// at is where it starts in the template, which identifies it.
	at     int
	values []*value
}

// value is a node whose items are still drafts, in source order.
type value struct {
	node  *syntax.Node
	items []*draft
	// follows marks a document with no "---" above it.
	follows bool
}

// merger gathers the trees of renderings.
type merger struct {
	outline   *outline
	result    *Result
	documents []*value
	// roots finds a document by any of its entries.
	roots map[int]*draft
	// parents holds where the parent of each entry starts, or parentVaries if renderings disagree.
	parents map[int]int
}

const (
	topLevel     = -1
	parentVaries = -2
)

func (m *merger) add(r *rendering, options yaml.Options) {
	source := &syntax.Source{Text: string(r.text)}
	holes := r.holes
	for _, part := range yaml.Split(source.Text) {
		read := yaml.ParsePart(source, part, options)
		for _, problem := range read.Problems {
			m.keep(r, problem)
		}
		for i, root := range read.Roots {
			root.Visit(forgetAlias)
			end := part.End
			if i+1 < len(read.Roots) {
				end = read.Roots[i+1].Span.Start
			}
			for ; len(holes) > 0 && holes[0].at <= end; holes = holes[1:] {
				if holes[0].at > part.Start || part.Start == 0 {
					holes[0].loosen(root)
				}
			}
			document := m.convert(r, root, topLevel)
			document.follows = i > 0
			m.addDocument(document)
		}
	}
}

// keep passes on the problems that no action can fix.
func (m *merger) keep(r *rendering, problem syntax.Problem) {
	span := m.spanOf(r, problem.Span)
	switch known := m.result.Problems; {
	case slices.ContainsFunc(known[max(len(known)-100, 0):], func(p syntax.Problem) bool { return p.Span == span }):
	case problem.Fault == syntax.LimitExceeded, problem.Fault == syntax.PastedSpace, problem.Fault == syntax.PastedInValue,
		problem.Fault == syntax.LostSeparator && m.continuesLineAbove(span.Start):
		m.result.Problems = append(known, syntax.Problem{Fault: problem.Fault, Span: span, Message: problem.Message})
	}
}

// continuesLineAbove reports whether a key at the margin follows text that is printed whenever it is, with no action that could print a "---".
func (m *merger) continuesLineAbove(offset int) bool {
	o := m.outline
	text := o.source.Text
	if !strings.HasSuffix(text[:offset], "\n") {
		return false
	}
	for i := o.nextAction(offset) - 1; i >= 0; i-- {
		a := &o.actions[i]
		if between := text[a.end:offset]; strings.Contains(between, ": ") && !a.leads || strings.Contains(between, "\nmetadata:") {
			return true
		} else if a.role != prints || a.isFragment() {
			return false
		}
	}
	return true
}

// forgetAlias gives up on copies, whose text stands under other conditions than they do.
func forgetAlias(n *syntax.Node) {
	if n.IsAlias() {
		n.Span = n.Extra.Alias
		n.Forget()
	}
	count := len(n.Items)
	if n.Items = slices.DeleteFunc(n.Items, func(entry *syntax.Node) bool { return entry.Is(syntax.Merged) }); len(n.Items) < count {
		n.Mark(syntax.Open)
	}
}

func (m *merger) spanOf(r *rendering, span syntax.Span) syntax.Span {
	if span.Source == nil {
		return span
	}
	end := r.end(span.End)
	return m.outline.source.Span(min(r.start(span.Start), end), end)
}

// convert moves a node of a rendering into the template.
func (m *merger) convert(r *rendering, n *syntax.Node, at int) *value {
	v := &value{node: n, items: make([]*draft, 0, len(n.Items))}
	drafts := make([]draft, len(n.Items))
	for _, item := range n.Items {
		start, key := r.start(entryStart(item)), item.KeySpan
		converted := m.convert(r, item, start)
		if strings.Contains(item.Key, placeholder) || len(key.Text()) != len(item.KeySpan.Text()) {
			// Trimming has joined two lines, and made a key of a value.
			if len(n.Items) == 1 && strings.Contains(item.KeySpan.Text(), "\n") {
				n.Kind = syntax.Unknown
			}
			n.Mark(syntax.Open)
			m.result.Unplaced = append(m.result.Unplaced, item)
			continue
		}
		if parent, known := m.parents[start]; !known {
			m.parents[start] = at
		} else if parent != at {
			m.parents[start] = parentVaries
		}
		drafts[len(v.items)] = draft{start, []*value{converted}}
		v.items = append(v.items, &drafts[len(v.items)])
	}
	rendered := n.Span
	n.Span, n.KeySpan, n.Items = m.spanOf(r, n.Span), m.spanOf(r, n.KeySpan), nil
	if n.Extra != nil {
		n.Extra = &syntax.Extra{Anchor: m.spanOf(r, n.Extra.Anchor)}
	}
	if n.Kind != syntax.Mapping && n.Kind != syntax.List {
		m.settleScalar(n, rendered.Text(), at)
	}
	return v
}

// settleScalar forgets a scalar that an action has, or could have, a part in.
func (m *merger) settleScalar(n *syntax.Node, rendered string, entry int) {
	o, span := m.outline, n.Span
	own := o.branchAt(span.Start)
	next := o.nextAction(span.Start)
	joinsBefore := next > 0 && o.actions[next-1].end == span.Start && own.start != span.Start
	joinsAfter := next < len(o.actions) && o.actions[next].start == span.End && own.end != span.End
	repeats := own.block != nil && own.block.opener.role == loops && entry < own.start
	if n.Kind != syntax.Unknown && (n.Style == syntax.Implied || rendered == span.Text() && !joinsBefore && !joinsAfter && !repeats) {
		return
	}
	quoted := n.Kind == syntax.String && n.Style != syntax.Plain
	if quoted || rendered == placeholder && next < len(o.actions) && o.actions[next].printsString() {
		n.Extend().Type = syntax.String
	}
	n.Forget()
	n.Text = span.Text()
}

func (m *merger) addDocument(document *value) {
	var known *draft
	for _, entry := range document.items {
		if known = m.roots[entry.at]; known != nil {
			break
		}
	}
	if known != nil {
		known.add(document)
	} else if len(document.items) > 0 {
		known = &draft{values: []*value{document}}
		m.documents = append(m.documents, document)
	}
	for _, entry := range document.items {
		m.roots[entry.at] = known
	}
}

// add merges a value into the one that it is another rendering of, if there is one.
func (d *draft) add(v *value) {
	for _, known := range d.values {
		a, b := known.node, v.node
		if a.Kind != b.Kind || a.Style != b.Style || a.Style != syntax.Block && a.Span != b.Span {
			continue
		}
		a.Flags |= b.Flags
		a.Span.Start, a.Span.End = min(a.Span.Start, b.Span.Start), max(a.Span.End, b.Span.End)
		known.items = mergeItems(known.items, v.items)
		return
	}
	d.values = append(d.values, v)
}

func mergeItems(known, added []*draft) []*draft {
	merged := make([]*draft, 0, max(len(known), len(added)))
	for len(known) > 0 && len(added) > 0 {
		switch a, b := known[0], added[0]; {
		case a.at == b.at:
			a.add(b.values[0])
			added = added[1:]
		case a.at < b.at:
			merged, known = append(merged, a), known[1:]
		default:
			merged, added = append(merged, b), added[1:]
		}
	}
	return append(append(merged, known...), added...)
}
