package operator

import (
	"pulumi-k8s-lsp/internal/index"
	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// checker is a pass together with what its look-ups need.
type checker struct {
	pass  *rules.Pass
	index *index.Index
	// namespace is where the object's references lead, or "" for anywhere.
	namespace string
}

// report reports on a node's value or key. Unlike Pass.Report it leaves the
// value readable, as one value can stall a Stack in two unrelated ways.
func report(p *rules.Pass, rule *rules.Rule, node *syntax.Node, format string, args ...any) *rules.Finding {
	if node == nil {
		return &rules.Finding{}
	}
	return p.ReportSpan(rule, node, node.Mention(), format, args...)
}

// reportAtName reports on the object as a whole.
func reportAtName(p *rules.Pass, rule *rules.Rule, format string, args ...any) {
	if name := p.Object.Root.Get("metadata").Entry("name"); name != nil && name.Span.Source != nil {
		report(p, rule, name, format, args...)
	} else {
		p.ReportSpan(rule, p.Object.Root, p.Object.Heading(), format, args...)
	}
}

func (c *checker) find(target index.Type, name string) index.Candidates {
	return c.index.Find(target, c.namespace, name, c.pass.Source.Path)
}

// isSet and isUnset follow the controller, to which "", false and [] are unset
// and {} is set. Both are false for an unknown value.
func isSet(node *syntax.Node) bool { return node.Present() && !isUnset(node) }

func isUnset(node *syntax.Node) bool {
	return node.Absent() || node.False() || node.Empty() && node.Kind != syntax.Mapping
}

// allUnset reports whether each of the fields is certainly unset.
func allUnset(parent *syntax.Node, fields ...string) bool {
	for _, field := range fields {
		if !isUnset(parent.Get(field)) {
			return false
		}
	}
	return true
}

// setAmong returns those of the fields that are certainly set, in the order given.
func setAmong(parent *syntax.Node, fields ...string) []*syntax.Node {
	var set []*syntax.Node
	for _, field := range fields {
		if value := parent.Get(field); isSet(value) {
			set = append(set, value)
		}
	}
	return set
}

// lastSet returns the value that wins a merge: the last that may be set, or nil.
func lastSet(layers ...*syntax.Node) *syntax.Node {
	var winner *syntax.Node
	for _, layer := range layers {
		if !isUnset(layer) {
			winner = layer
		}
	}
	return winner
}

// named returns a list's item of that name. Like Node.Get, it returns nil when
// there is certainly none, and an unknown value when the list is not fully known.
func named(list *syntax.Node, name string) *syntax.Node {
	hidden := !list.Complete()
	for _, item := range list.Elements() {
		if item.Get("name").Equals(name) {
			return item
		}
		hidden = hidden || !item.Get("name").Known()
	}
	if hidden {
		return &syntax.Node{}
	}
	return nil
}

// nameOf returns the name of a list item, and the item itself if it has none to point at.
func nameOf(item *syntax.Node) *syntax.Node {
	if name := item.Entry("name"); name != nil && item.Container() != nil && item.Container().Kind == syntax.List {
		return name
	}
	return item
}

// didYouMean ends a message with the suggestion, or else with the advice.
func didYouMean(suggestion, advice string) string {
	if suggestion != "" {
		return "did you mean " + syntax.Quote(suggestion) + "?"
	}
	return advice
}

// maxCompared bounds the names that are searched for a suggestion.
const maxCompared = 128
