package pulumi

import (
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/yaml"
)

// expression is a string to be written whose references are meant as such.
type expression string

// yamlDialect edits the document behind an expanded tree.
type yamlDialect struct{ reader *yamlReader }

// escaped returns a value in which no text reads as a reference.
func escaped(value any) any {
	switch value := value.(type) {
	case expression:
		return string(value)
	case string:
		return strings.NewReplacer("$$", "$$$$", "${", "$${").Replace(value)
	case syntax.Pairs:
		pairs := slices.Clone(value)
		for i := range pairs {
			pairs[i].Value = escaped(pairs[i].Value)
		}
		return pairs
	case []any:
		items := slices.Clone(value)
		for i := range items {
			items[i] = escaped(items[i])
		}
		return items
	}
	return value
}

func (yamlDialect) Spell(_ *syntax.Node, field string) string { return field }

func (yamlDialect) Render(value any) string { return yaml.Dialect{}.Render(escaped(value)) }

// entry returns what is written in a node's place, unless a reference needs it under its key.
func (d yamlDialect) entry(n *syntax.Node) *syntax.Node {
	if entry := writtenAs(n); entry != nil && !d.reader.named[entry] {
		return entry
	}
	return nil
}

func literalOf(n *syntax.Node) *syntax.Node {
	if origin := expansionOf(n); origin != nil {
		return origin.literal
	}
	return nil
}

// shared reports whether a node is the value of a variable that has other uses.
func shared(n *syntax.Node) bool {
	origin := expansionOf(n)
	return origin != nil && origin.variable != nil && origin.variable.uses > 1
}

// Set leaves alone a string with references, and a variable that serves other ends too.
func (yamlDialect) Set(n *syntax.Node, value any) []syntax.Edit {
	literal := literalOf(n)
	if literal == nil || literal.Text != n.Text && strings.Contains(literal.Text, "${") || shared(n) && expansionOf(n).variable.mixed {
		return nil
	}
	return literal.Set(escaped(value))
}

func (d yamlDialect) Rename(n *syntax.Node, field string) []syntax.Edit {
	if entry := d.entry(n.Slot()); entry != nil {
		return entry.Dialect().Rename(entry, field)
	}
	return nil
}

func (d yamlDialect) Remove(n *syntax.Node) []syntax.Edit {
	if entry := d.entry(n); entry != nil {
		return entry.Dialect().Remove(entry)
	}
	return nil
}

func (yamlDialect) Insert(mapping *syntax.Node, entries syntax.Pairs) []syntax.Edit {
	if literal := literalOf(mapping); literal != nil {
		return literal.Dialect().Insert(literal, escaped(entries).(syntax.Pairs))
	}
	return nil
}

func (yamlDialect) Append(list *syntax.Node, value any) []syntax.Edit {
	if literal := literalOf(list); literal != nil {
		return literal.Dialect().Append(literal, escaped(value))
	}
	return nil
}

func (d yamlDialect) Wrap(value *syntax.Node) []syntax.Edit {
	if entry := d.entry(value); entry != nil {
		return entry.Dialect().Wrap(entry)
	}
	return nil
}

func (d yamlDialect) Move(nodes []*syntax.Node, destination *syntax.Node, path []string) []syntax.Edit {
	var entries []*syntax.Node
	for _, n := range nodes {
		entries = append(entries, d.entry(n))
	}
	literal := literalOf(destination)
	if literal == nil || slices.Contains(entries, nil) || crossesShared(nodes[0].Parent, destination) {
		return nil
	}
	return literal.Dialect().Move(entries, literal, path)
}

// crossesShared reports whether the way between two nodes enters or leaves a variable that has other uses.
func crossesShared(a, b *syntax.Node) bool {
	var crossed []*syntax.Node
	for _, n := range []*syntax.Node{a, b} {
		for ; n != nil; n = n.Parent {
			if i := slices.Index(crossed, n); i >= 0 {
				crossed = slices.Delete(crossed, i, i+1)
			} else if shared(n) {
				crossed = append(crossed, n)
			}
		}
	}
	return len(crossed) > 0
}
