package syntax

import "strings"

// Edit replaces a range of a file. An edit with no path cannot be made, and
// voids the fix that holds it.
type Edit struct {
	Location
	Text string
	// Unsafe marks an edit that changes more than the value it is for, such as
	// the aliases of an anchor. A fix that holds one is never applied unasked.
	Unsafe bool
}

// UnsafeIf returns the edits, marked as unsafe if the condition holds.
func UnsafeIf(condition bool, edits []Edit) []Edit {
	for i := range edits {
		edits[i].Unsafe = edits[i].Unsafe || condition
	}
	return edits
}

// Replace returns the edit that puts text in the span's place.
func (s Span) Replace(text string) Edit {
	location, exact := s.resolve()
	if !exact {
		return Edit{}
	}
	// Inside a string, line breaks and quotes would need the host's indentation or escapes.
	if host := s.Source.host; host.Source != nil {
		inBlock := strings.HasPrefix(host.Text(), "|")
		if strings.Contains(text+s.Text(), "\n") || !inBlock && strings.ContainsAny(text, "\"'`\\") {
			return Edit{}
		}
	}
	return Edit{Location: location, Text: text}
}

// Pair is an entry of a mapping to be written.
type Pair struct {
	Key   string
	Value any
}

// Pairs is a mapping to be written, in order.
type Pairs []Pair

// Dialect spells and edits in the language of one source. A value to be written
// is a string, bool, int, Pairs or []any. Each edit method keeps comments and
// layout, and returns nil when it cannot produce valid text.
type Dialect interface {
	// Spell returns an API field name as the user would write it in mapping.
	Spell(mapping *Node, field string) string
	// Render returns a scalar value as source text.
	Render(value any) string
	// Rename changes an entry's key to the API field name.
	Rename(entry *Node, field string) []Edit
	// Remove deletes an entry or a list item.
	Remove(entry *Node) []Edit
	// Insert adds entries to a mapping, or to a null that stands for one.
	Insert(mapping *Node, entries Pairs) []Edit
	// Append adds an item to a list.
	Append(list *Node, value any) []Edit
	// Wrap turns a value into a list of that one value.
	Wrap(value *Node) []Edit
	// Move takes entries of one mapping to destination, beneath new mappings named by path.
	Move(entries []*Node, destination *Node, path []string) []Edit
}

// Dialect returns the dialect of the node's value.
func (n *Node) Dialect() Dialect {
	for ; n != nil; n = n.Parent {
		if n.Extra != nil && n.Extra.Dialect != nil {
			return n.Extra.Dialect
		}
		if n.Span.Source != nil && n.Span.Source.Dialect != nil {
			return n.Span.Source.Dialect
		}
	}
	return ReadOnly{}
}

// Setter is a dialect in which a value's text may be computed, or used elsewhere too.
type Setter interface {
	// Set gives a scalar another value.
	Set(scalar *Node, value any) []Edit
}

// Set returns the edits that give a scalar another value.
func (n *Node) Set(value any) []Edit {
	if setter, ok := n.Dialect().(Setter); ok {
		return setter.Set(n, value)
	}
	if n.Style == Implied || n.Style == Literal || n.Style == Folded || n.Is(Tagged) {
		return nil
	}
	text := n.Dialect().Render(value)
	if text == "" || text == n.Span.Text() {
		return nil
	}
	return UnsafeIf(n.ValueIsAliased(), []Edit{n.Span.Replace(text)})
}

// Remove returns the edits that delete an entry or item.
func (n *Node) Remove() []Edit { return n.Container().Dialect().Remove(n) }

// ReadOnly is the dialect of text that cannot be edited. Other dialects embed
// it for the edits that they do not offer.
type ReadOnly struct{}

// Spell returns the field name unchanged.
func (ReadOnly) Spell(_ *Node, field string) string { return field }

// Render declines.
func (ReadOnly) Render(any) string { return "" }

// Rename declines.
func (ReadOnly) Rename(*Node, string) []Edit { return nil }

// Remove declines.
func (ReadOnly) Remove(*Node) []Edit { return nil }

// Insert declines.
func (ReadOnly) Insert(*Node, Pairs) []Edit { return nil }

// Append declines.
func (ReadOnly) Append(*Node, any) []Edit { return nil }

// Wrap declines.
func (ReadOnly) Wrap(*Node) []Edit { return nil }

// Move declines.
func (ReadOnly) Move([]*Node, *Node, []string) []Edit { return nil }

// InPlace is a dialect cut down to the edits that hold in a tree which a tool has rearranged: those of one key or value.
type InPlace struct {
	ReadOnly
	Written Dialect
}

// Render returns a scalar as the file would have it.
func (d InPlace) Render(value any) string { return d.Written.Render(value) }

// Rename changes an entry's key.
func (d InPlace) Rename(entry *Node, field string) []Edit { return d.Written.Rename(entry, field) }
