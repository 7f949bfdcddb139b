package script

import (
	"path"
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// readers records which values have readers besides the trees. An edit of such a
// value changes what other code does, so no safe fix makes one.
//
// It fails closed: Machine.eval counts every use of a name as a read, and only the
// places that merely hand a value on, such as a field of a literal, use Machine.pass.
type readers struct {
	// inspected are the values that code tests, computes with or iterates over.
	inspected []*Value
	// handed are the arguments of library calls. Those in roots became trees.
	handed []*Entry
	roots  map[*Expr]bool
	// public are the variables that code that is not analysed can reach: exports and fields.
	// A lookup that finds none returns nil.
	public []func() *variable
	// results has what each function returned, which is as public as the function.
	results map[*Expr][]*Value
	// placed counts the nodes that each literal became.
	placed map[*Expr]int

	// values and entries hold all that lies within the above. They are nil until a fix asks.
	values  map[syntax.Span]bool
	entries map[*Expr]bool
}

// eval evaluates an expression whose value the code around it depends on.
func (m *Machine) eval(e *Expr) *Value {
	value := m.pass(e)
	// A literal that is written right here has no other use to be kept apart from.
	if e != nil && !m.span(e).Holds(value.Span) {
		m.inspect(value)
	}
	return value
}

func (m *Machine) inspect(value *Value) {
	if !value.inspected && value.Kind != Function && value.Kind != External {
		value.inspected = true
		m.readers.inspected = append(m.readers.inspected, value)
	}
}

// hand records the arguments of a library call, except those that it only wraps or stores.
func (m *Machine) hand(call *Call, result *Value) {
	if result == call.Keywords || call.operation == Push || call.operation == Appended {
		return
	}
	for _, argument := range slices.Concat(call.Args.Entries, call.Keywords.Entries) {
		if value := argument.Value; value != result && value != result.Inner && value.Kind != Function {
			m.readers.handed = append(m.readers.handed, argument)
		}
	}
}

// publishModule records the variables of a file that others can import.
func (m *Machine) publishModule(file *File, top *scope) {
	for _, name := range file.published {
		m.publishName(top, name)
	}
	if file.Language.Exports == ExportTopLevel && path.Base(file.Source.Path) != "__main__.py" {
		for _, v := range top.names {
			m.publish(v)
		}
	}
}

func (m *Machine) publish(v *variable) {
	m.readers.public = append(m.readers.public, func() *variable { return v })
}

// publishName records an exported name, which may be declared later in the file.
func (m *Machine) publishName(in *scope, name string) {
	m.readers.public = append(m.readers.public, func() *variable { return in.find(name) })
}

// otherReaders completes the record. Call it once all trees are built.
func (m *Machine) otherReaders() *readers {
	r := &m.readers
	if r.values != nil {
		return r
	}
	r.values, r.entries = map[syntax.Span]bool{}, map[*Expr]bool{}
	pending := slices.Clone(r.inspected)
	for _, argument := range r.handed {
		if !r.roots[argument.item] && len(m.usesOf(argument.item)) == 0 || argument.item == nil {
			pending = append(pending, argument.Value)
		}
	}
	for _, find := range r.public {
		if v := find(); v != nil {
			pending = append(pending, v.value)
		}
	}
	seen := map[*Value]bool{nil: true}
	for len(pending) > 0 {
		value := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if seen[value] {
			continue
		}
		seen[value] = true
		if value.literal != nil {
			r.values[value.Span] = true
		}
		pending = append(pending, value.Inner)
		pending = append(pending, value.hides...)
		pending = append(pending, value.Alternatives...)
		if value.closure != nil {
			pending = append(pending, r.results[value.closure.expr]...)
		}
		for _, entry := range value.Entries {
			r.entries[entry.item] = true
			pending = append(pending, entry.Value)
		}
	}
	return r
}

// valueIsRead reports whether other code depends on the literal that a node was made from.
func (o *Origin) valueIsRead() bool { return o.machine.otherReaders().values[o.core.Span] }

// entryIsRead reports whether other code depends on the entry that is written in a node's place.
func (o *Origin) entryIsRead() bool {
	return o.machine.read[o.entry.item] || o.machine.otherReaders().entries[o.entry.item]
}

// places counts the nodes that a collection's literal became, by itself or through a spread.
func (o *Origin) places() int {
	if o.core.literal == nil {
		return 1
	}
	written := o.core.literal.expr
	count := o.machine.readers.placed[written]
	for _, item := range written.List {
		count = max(count, len(o.machine.usesOf(item)))
	}
	return count
}

// isShared reports whether adding to a collection would change more than this one node.
func (o *Origin) isShared() bool {
	return o.valueIsRead() || o.places() > 1 && !o.entry.Written.Holds(o.core.Span)
}
