package script

import (
	"fmt"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Origin is what a node was made from. It is the node's Extra.Origin.
type Origin struct {
	// Value is the node's value with whatever defers it.
	Value *Value
	// Respelled marks a mapping whose keys may be written in the language's own
	// style. The host sets it, since that depends on the type of the mapping.
	Respelled bool
	// Stray marks an entry that is no field of its mapping's type, and Known one that is. The host sets them.
	Stray, Known bool
	// Shape is the host's code for the type that is wanted here, or 0. An edit that
	// suits one use of a constant suits the others only if they want the same.
	Shape int

	core    *Value
	entry   *Entry
	machine *Machine
}

// OriginOf returns a node's origin, or nil if no machine made it.
func OriginOf(n *syntax.Node) *Origin {
	if n == nil || n.Extra == nil {
		return nil
	}
	origin, _ := n.Extra.Origin.(*Origin)
	return origin
}

// Core returns the node's value without whatever defers it.
func (o *Origin) Core() *Value { return o.core }

// Written returns the expression that stands in the node's place.
func (o *Origin) Written() syntax.Span { return o.entry.Written }

// File returns the file that holds the node's entry, or nil.
func (o *Origin) File() *File {
	if o.entry.literal == nil {
		return nil
	}
	return o.entry.literal.file
}

// uses returns every field that is made from the entry that is written in the node's place.
func (o *Origin) uses() []*syntax.Node { return o.machine.usesOf(o.entry.item) }

func (m *Machine) usesOf(written *Expr) []*syntax.Node {
	for _, field := range m.unsorted {
		item := OriginOf(field).entry.item
		m.uses[item] = append(m.uses[item], field)
	}
	m.unsorted = nil
	return m.uses[written]
}

// Problem returns the limit that building the trees met, or nil.
func (m *Machine) Problem() *syntax.Problem { return m.problem }

// Tree returns an argument's value as it reads in a call, or nil if it is
// undefined. Call it after the run, when all changes to the value are known.
func (m *Machine) Tree(argument *Entry, call *Call) *syntax.Node {
	m.readers.roots[argument.item] = true
	b := builder{Machine: m, context: call.Context, moment: call.serial}
	return b.node(argument, argument.Value, 0)
}

// Outline returns two trees of an object with keywords that no tree holds, or nils. The first has only the keywords,
// with those of the objects inside it. The second has their values too, as they were given, whatever became of them afterwards.
func (m *Machine) Outline(object *Value) (keywords, values *syntax.Node) {
	if object.literal == nil || m.built[object.literal.expr] {
		return nil, nil
	}
	root := &Entry{Written: object.Span}
	return (&builder{Machine: m, outline: true, hidesValues: true}).node(root, object, 0), (&builder{Machine: m, outline: true}).node(root, object, 0)
}

type builder struct {
	*Machine
	context *Context
	// moment is the serial of the call. A library may or may not see what is added to a list after it.
	moment int
	// outline builds an object that other code may have changed, and hidesValues leaves only its keywords.
	outline, hidesValues bool
}

// newNode returns an unknown node, in one allocation with what it points to.
func newNode(origin Origin) *syntax.Node {
	all := &struct {
		node   syntax.Node
		extra  syntax.Extra
		origin Origin
	}{origin: origin}
	all.node.Span, all.node.Extra, all.extra.Origin = origin.entry.Written, &all.extra, &all.origin
	return &all.node
}

// maxDeferrals bounds how many deferred values are looked through, since each link of a long chain may be used.
const maxDeferrals = 64

// node builds the tree of a value that stands in entry's place.
func (b *builder) node(entry *Entry, value *Value, depth int) *syntax.Node {
	value = b.context.narrow(value)
	core := value
	for wrappers := 0; core.Kind == Deferred; wrappers++ {
		if core = b.context.narrow(core.Inner); wrappers == maxDeferrals {
			core = &Value{}
		}
	}
	if core.Kind == Undefined {
		return nil
	}
	n := newNode(Origin{Value: value, core: core, entry: entry, machine: b.Machine})
	hidden := core.escaped && core.Kind != Choice && core.Kind != Unknown
	if b.outline {
		// An empty value may be there to be filled.
		isScalar := core.scalar() && core.Text != "" && core.Text != "0"
		hidden = !core.Keywords && core.Kind != List && core.Kind != Choice && (b.hidesValues || !isScalar && core.Kind != Object)
	}
	if hidden && (!b.outline || !core.scalar()) || core.visiting || !b.fits(entry.Written, depth) {
		return n
	}
	if core.Span.Source != nil && (core.scalar() || core.Kind == Object || core.Kind == List) {
		if n.Span = core.Span; !entry.Written.Holds(core.Span) {
			n.Extra.Written = entry.Written
		}
	}
	if core.literal == spelled && len(core.nodes) < maxUnrolled && !b.hidesValues {
		core.nodes = append(core.nodes, n)
	}
	if hidden {
		return n
	}
	switch core.Kind {
	case Null:
		n.Kind = syntax.Null
	case Bool:
		n.Kind, n.Text = syntax.Bool, core.Text
	case Number:
		if n.Kind, n.Text = syntax.Int, core.Text; strings.ContainsAny(core.Text, ".e") {
			n.Kind = syntax.Float
		}
	case String:
		n.Kind, n.Style, n.Text = syntax.String, syntax.DoubleQuoted, core.Text
	case Object, List:
		core.visiting = true
		b.fill(n, core, depth)
		core.visiting = false
	case Choice:
		n.Kind = syntax.Choice
		b.alternatives(n, entry, core, depth)
	case External:
		if path := core.Path; len(path) == 3 && path[0] == "os" && path[1] == "environ" {
			n.Extra.Type = syntax.String
		}
	default:
		n.Extra.Type = core.Type
	}
	return n
}

func (b *builder) fits(at syntax.Span, depth int) bool {
	if b.nodes++; b.nodes <= syntax.MaxNodes && depth <= syntax.MaxDepth {
		return true
	}
	if b.problem == nil {
		if at.Source != b.entry.Source {
			at = b.entry.Source.Span(0, 0)
		}
		if b.problem = TooDeep(at.FirstLine()); depth <= syntax.MaxDepth {
			b.problem.Message = fmt.Sprintf("reused values expand beyond the limit of %d nodes", syntax.MaxNodes)
		}
	}
	return false
}

func (b *builder) fill(n *syntax.Node, collection *Value, depth int) {
	n.Kind, n.Style = syntax.List, syntax.Flow
	n.Items = make([]*syntax.Node, 0, len(collection.Entries))
	if collection.Kind == Object {
		n.Kind = syntax.Mapping
	}
	if collection.Keywords {
		if n.Style = syntax.Call; collection.literal != nil {
			b.built[collection.literal.expr] = true
		}
	}
	if collection.literal != nil && !b.outline {
		b.readers.placed[collection.literal.expr]++
	}
	// A condition that could not be followed may be there to keep out a collection that stayed empty.
	if collection.Open || b.outline || len(collection.Entries) == 0 && n.Extra.Written.Source != nil && b.context.isBlurred() {
		n.Flags |= syntax.Open
	}
	for _, entry := range collection.Entries {
		if b.nodes > syntax.MaxNodes {
			n.Flags |= syntax.Open
			return
		}
		if n.Kind == syntax.List {
			// A list's absent items are dropped or refused depending on the library's version.
			value := entry.Value
			if entry.since > b.moment && !b.outline {
				value = Either(value, undefined())
			}
			if item := b.node(entry, value, depth+1); item.Absent() {
				n.Flags |= syntax.Open
			} else {
				n.Add(item)
			}
			continue
		}
		if entry.KeySpan.Source == nil {
			continue
		}
		field := b.node(entry, entry.Value, depth+1)
		if field == nil || field.Kind == syntax.Null && !collection.Keywords && b.entry.Language.NullIsAbsent {
			continue
		}
		field.Key, field.KeySpan = entry.Key, entry.KeySpan
		if field.Span.Source == nil {
			field.Span = entry.KeySpan
		}
		if entry.merged {
			field.Flags |= syntax.Merged
		}
		b.unsorted = append(b.unsorted, field)
		n.Add(field)
	}
}

// alternatives adds what a choice may be. Empty and zero values are left out: they are
// fallbacks that stand for "nothing".
func (b *builder) alternatives(n *syntax.Node, entry *Entry, choice *Value, depth int) {
	for _, alternative := range choice.Alternatives {
		alternative = b.context.narrow(alternative)
		if alternative.Kind == Choice {
			b.alternatives(n, entry, alternative, depth)
			continue
		}
		if item := b.node(entry, alternative, depth+1); !item.Empty() && !alternative.zero {
			n.Add(item)
		}
	}
}
