// Package syntax is the tree that every reader yields: mappings, lists and
// scalars with byte spans, where a value may be unknown and a collection open.
//
// It knows nothing of Kubernetes, schemas or editors.
package syntax

// Kind says what a node holds.
type Kind uint8

// The kinds of node.
const (
	// Unknown is a value that the text does not settle: a template action, a
	// function call, half-typed text. It may turn out to be null.
	Unknown Kind = iota
	Null
	Bool
	Int
	Float
	String
	Mapping
	List
	// Choice is one of the alternatives in Items, or none of them. A field or
	// item under a condition is a Choice with one alternative. It reads as
	// unknown, and the walk visits each alternative.
	Choice
)

// IsCollection reports whether the kind is a mapping or a list.
func (k Kind) IsCollection() bool { return k == Mapping || k == List }

// Style says how a node was written.
type Style uint8

// The styles of scalars, then of collections.
const (
	Plain Style = iota
	SingleQuoted
	DoubleQuoted
	Literal
	Folded
	// Implied is a null with no text, as in "key:".
	Implied
	Block
	Flow
	// Call is a mapping written as keyword arguments.
	Call
)

// Flags are the marks on a node.
type Flags uint16

// The marks on a node.
const (
	// Open marks a collection that may hold more than is visible.
	Open Flags = 1 << iota
	// Invalid marks a value that has been reported. It reads as unknown, so
	// that one mistake gives one finding.
	Invalid
	// Sensitive marks a value that must never be shown.
	Sensitive
	// Secret marks a value that Pulumi tracks as a secret.
	Secret
	// ConvertedKey marks an entry whose key was not read as a string: "on" became "true".
	ConvertedKey
	// Merged marks an entry brought in by a merge key or a spread.
	Merged
	// Aliased marks a value that a YAML alias repeats, and all below it.
	Aliased
	// Tagged marks a value with a YAML tag, which lies outside its span and decides its type.
	Tagged
)

// Node is a value. The entries of a mapping are its Items, each carrying its
// own Key. A node has one parent: an alias or a reused constant is a copy.
//
// The accessors accept a nil node, which stands for a value that is certainly absent.
type Node struct {
	Kind  Kind
	Style Style
	Flags Flags
	// Layer counts the layers, such as patches, up to the one that wrote the node. A base is 0.
	Layer uint16
	Span  Span
	// Text is a scalar's value: the string, "true" or "false", or a number in
	// decimal. For an unknown it is the text as written, if any.
	Text    string
	Key     string
	KeySpan Span
	Parent  *Node
	Items   []*Node
	// Extra is nil for plain YAML.
	Extra *Extra
}

// Extra holds what only some nodes have.
type Extra struct {
	// Type is the kind that an unknown value will have, or Unknown.
	Type Kind
	// RefersTo is the path that an unknown value reads, such as team, metadata, name.
	RefersTo []string
	// Alias is where a YAML alias brought this node in.
	Alias Span
	// Written is the expression that stands in this place, when Span is the
	// literal that the expression leads to.
	Written Span
	// Anchor is the name of the anchor that the node defines, without "&".
	Anchor Span
	// Dialect, if set, edits the node in place of its source's dialect.
	Dialect Dialect
	// File is the one whose whole text a string was read from, or "".
	File string
	// Origins are the places that the value passed through. See Node.Origins.
	Origins []Origin
	// Origin belongs to the reader that made the node.
	Origin any
}

// Extend returns the node's Extra, adding one if needed.
func (n *Node) Extend() *Extra {
	if n.Extra == nil {
		n.Extra = &Extra{}
	}
	return n.Extra
}

// Add appends an item, entry or alternative.
func (n *Node) Add(item *Node) {
	item.Parent = n
	n.Items = append(n.Items, item)
}

// Is reports whether the node has the flag.
func (n *Node) Is(flag Flags) bool { return n != nil && n.Flags&flag != 0 }

// IsAlias reports whether a YAML alias brought the node in.
func (n *Node) IsAlias() bool { return n.Extra != nil && n.Extra.Alias.Source != nil }

// ValueIsAliased reports whether an edit within the node's value would show in several places.
func (n *Node) ValueIsAliased() bool { return n.Is(Aliased) || n.IsAlias() }

// EntryIsAliased reports whether an edit of the node's key or place would show in several places.
func (n *Node) EntryIsAliased() bool {
	return n != nil && (n.Container().Is(Aliased) || n.Is(Merged) && n.Is(Aliased))
}

// Alternatives returns the nodes with each choice replaced by what it may be.
func Alternatives(nodes ...*Node) (all []*Node) {
	for _, node := range nodes {
		if node != nil && node.Kind == Choice {
			all = append(all, Alternatives(node.Items...)...)
		} else {
			all = append(all, node)
		}
	}
	return all
}

// Clone copies the node and all below it. The copy keeps its spans and has no parent.
func (n *Node) Clone() *Node {
	clone := *n
	clone.Parent = nil
	if n.Extra != nil {
		extra := *n.Extra
		clone.Extra = &extra
	}
	if len(n.Items) > 0 {
		clone.Items = make([]*Node, len(n.Items))
		for i, item := range n.Items {
			clone.Items[i] = item.Clone()
			clone.Items[i].Parent = &clone
		}
	}
	return &clone
}

// Visit calls visit on the node and all below it, parents first.
func (n *Node) Visit(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, item := range n.Items {
		item.Visit(visit)
	}
}

// Forget turns the node into an unknown value that keeps its place and key.
func (n *Node) Forget() {
	if n != nil && n != unseen {
		n.Kind, n.Items = Unknown, nil
	}
}

// Mark sets flags on the node, if it stands for any text.
func (n *Node) Mark(flags Flags) {
	if n != nil && n != unseen {
		n.Flags |= flags
	}
}

// OpenAll marks each collection at or below the node as one that may hold more.
func (n *Node) OpenAll() {
	n.Visit(func(below *Node) {
		if below.Kind.IsCollection() {
			below.Mark(Open)
		}
	})
}

// String names the kind for a message, with its article.
func (k Kind) String() string {
	return [...]string{"an unknown value", "null", "a boolean", "a number", "a number",
		"a string", "a mapping", "a list", "an unknown value"}[k]
}
