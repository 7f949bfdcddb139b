package expect

import (
	"maps"
	"slices"

	"pulumi-k8s-lsp/internal/rules"
	"pulumi-k8s-lsp/internal/syntax"
)

// Declared holds the named items that other fields refer to, such as a pod's volumes.
type Declared struct {
	items map[string]*syntax.Node
	// possible has the names of items that may not be there.
	possible map[string]bool
	// partial means that some name is unknown, missing or already reported.
	partial bool
}

// maxCompared bounds the search for a near name, which keeps many misses from being quadratic.
const maxCompared = 64

// Add declares each item of a list under the name that path leads to.
func (d *Declared) Add(list *syntax.Node, path ...string) {
	d.partial = d.partial || !list.Complete()
	for _, item := range list.Elements() {
		name, _ := item.At(path...).Str()
		if item.Kind == syntax.Choice && d.addPossible(item, path) {
			continue
		}
		if name == "" {
			d.partial = true
			continue
		}
		if d.items == nil {
			d.items = map[string]*syntax.Node{}
		}
		d.items[name] = item
	}
}

// addPossible notes the names that an item under a condition may have, and reports whether all are known.
func (d *Declared) addPossible(choice *syntax.Node, path []string) bool {
	alternatives := syntax.Alternatives(choice)
	for _, alternative := range alternatives {
		name, _ := alternative.At(path...).Str()
		if name == "" {
			return false
		}
		if d.possible == nil {
			d.possible = map[string]bool{}
		}
		d.possible[name] = true
	}
	return len(alternatives) > 0
}

// Find returns the item of that name, or nil.
func (d *Declared) Find(name string) *syntax.Node { return d.items[name] }

// Lacks reports whether certainly no item has that name.
func (d *Declared) Lacks(name string) bool {
	return !d.partial && d.items[name] == nil && !d.possible[name]
}

// Nearest returns the declared name that name is most likely a typo of, or "".
func (d *Declared) Nearest(name string) string {
	if len(d.items) > maxCompared {
		return ""
	}
	return rules.Nearest(name, slices.Sorted(maps.Keys(d.items)))
}

// Refers requires that a non-empty string names a declared item, which it
// returns. noun says what the items are, and where says where to add one.
func (d *Declared) Refers(p *rules.Pass, rule *rules.Rule, node *syntax.Node, noun, where string) *syntax.Node {
	name, _ := node.Str()
	if name == "" || !d.Lacks(name) {
		return d.Find(name)
	}
	if nearest := d.Nearest(name); nearest != "" {
		p.Report(rule, node, "the pod has no %s named %s; did you mean %q?", noun, node.Show(), nearest).
			SuggestValue(node, nearest)
	} else {
		p.Report(rule, node, "the pod has no %s named %s; add it to %s, or change this name", noun, node.Show(), where)
	}
	return nil
}
