package script

import (
	"slices"
	"strconv"

	"pulumi-k8s-lsp/internal/syntax"
)

func (m *Machine) newLiteral(kind Kind, e *Expr, size int) *Value {
	return &Value{
		Kind: kind, Span: m.span(e), Open: e.is(Partial), Entries: make([]*Entry, 0, size),
		literal: &literal{file: m.file, expr: e, scope: m.scope, serial: m.next(), context: m.context},
	}
}

// object evaluates the fields and spreads of a literal, or the keywords of a call.
func (m *Machine) object(e *Expr, items []*Expr) *Value {
	object := m.newLiteral(Object, e, len(items))
	for _, item := range items {
		if item.Op == OpSpread {
			m.spreadFields(object, m.pass(item.X), e.Op == OpCall)
			continue
		}
		key, known := m.key(item.X)
		value := m.copyStruct(m.pass(item.Y))
		switch {
		case item.is(Shorthand) && value.Kind == External && value.Path[0] == "":
			// A lone word that names nothing is a key being typed.
			object.Open = true
		case known:
			if item.is(Getter) {
				value = &Value{}
			}
			object.put(Entry{
				Key: key, Value: value, KeySpan: m.span(item.X), Written: m.span(item.Y),
				item: item, literal: object.literal,
			})
		default:
			object.Open = true
			object.hides = append(object.hides, value)
		}
	}
	return object
}

// key evaluates the key of a field, and reports whether it is known. A half-typed field has none.
func (m *Machine) key(e *Expr) (string, bool) {
	// Nearly every key is spelt out, and a Value for each would be a fifth of all that a run allocates.
	if e != nil && e.Op == OpString {
		m.steps--
		return e.Text, true
	}
	key := m.eval(e)
	return key.Text, key.Kind == String || key.Kind == Number && m.language().Coerces
}

// merge returns a new object with the fields of each value in turn.
func (m *Machine) merge(at syntax.Span, values ...*Value) *Value {
	merged := &Value{Kind: Object, Span: at}
	for _, value := range values {
		m.spreadFields(merged, value, false)
	}
	return merged
}

// spreadFields copies the fields of from. Distinct says that the language
// refuses a key that is there already, so none can be overridden.
func (m *Machine) spreadFields(into, from *Value, distinct bool) {
	from = m.flatten(from)
	if from.scalar() {
		return
	}
	visible := from.is(Object) && m.spend(len(from.Entries))
	if !visible || from.Open {
		into.Open = true
		into.hides = append(into.hides, from)
		if !distinct {
			m.doubt(into, perhaps)
		}
	}
	if !visible {
		return
	}
	for _, entry := range from.Entries {
		copied := *entry
		copied.Value, copied.merged = m.carry(from, entry), true
		if old := into.Entry(entry.Key); old != nil && copied.Value.Kind == Choice {
			copied.Value = copied.Value.across(func(v *Value) *Value {
				if v.Kind == Undefined {
					return old.Value
				}
				return v
			})
		}
		into.put(copied)
	}
}

// doubt weakens every value of a collection.
func (m *Machine) doubt(collection *Value, weaken func(*Value) *Value) {
	if !m.spend(len(collection.Entries)) {
		escape(collection)
		return
	}
	for _, entry := range collection.Entries {
		entry.Value = weaken(entry.Value)
	}
}

// flatten turns a choice of objects into an object of choices.
func (m *Machine) flatten(v *Value) *Value {
	if v = m.context.narrow(v); v.Kind != Choice {
		return v
	}
	a, b := m.flatten(v.Alternatives[0]), m.flatten(v.Alternatives[1])
	if !m.spend(len(a.Entries) + len(b.Entries)) {
		return opaque(a, b)
	}
	flat := &Value{Kind: Object}
	valueIn := func(side *Value, key string) *Value {
		if entry := side.Entry(key); entry != nil && !side.escaped {
			return m.carry(side, entry)
		}
		return undefined()
	}
	for _, side := range []*Value{a, b} {
		if !side.scalar() && (!side.is(Object) || side.Open) {
			flat.Open, flat.hides = true, append(flat.hides, side)
		}
		if !side.is(Object) {
			continue
		}
		for _, entry := range side.Entries {
			if flat.Entry(entry.Key) == nil {
				copied := *entry
				copied.Value = choose(v.test, valueIn(a, entry.Key), valueIn(b, entry.Key))
				flat.put(copied)
			}
		}
	}
	return flat
}

// list evaluates the items and spreads of a literal, or the positional arguments of a call.
func (m *Machine) list(e *Expr, items []*Expr) *Value {
	list := m.newLiteral(List, e, len(items))
	for _, item := range items {
		if item.Op == OpSpread {
			m.spreadItems(list, m.pass(item.X), true)
		} else {
			list.Entries = append(list.Entries, &Entry{Value: m.copyStruct(m.pass(item)), Written: m.span(item), item: item, literal: list.literal})
		}
	}
	return list
}

func (m *Machine) spreadItems(into, from *Value, certain bool) {
	from = m.context.narrow(from)
	for _, list := range from.Leaves() {
		if list.Kind == Null && m.language().NullIsAbsent {
			continue
		}
		into.sparse = into.sparse || list.sparse
		if !list.is(List) || !m.spend(len(list.Entries)) {
			into.Open, into.hides = true, append(into.hides, list)
			continue
		}
		if list.Open {
			into.Open, into.hides = true, append(into.hides, list)
		}
		for _, entry := range list.Entries {
			copied := *entry
			copied.Value, copied.since = m.carry(list, entry), 0
			m.extend(into, copied, certain && from.Kind != Choice)
		}
	}
}

// extend adds an item to a list. One that may be missing also leaves the positions in doubt.
func (m *Machine) extend(list *Value, entry Entry, certain bool) {
	if !certain {
		entry.Value, list.sparse = Either(entry.Value, undefined()), true
	}
	list.Entries = append(list.Entries, &entry)
}

// carry returns an entry's value. Where the collection is an argument, an
// unknown value remembers the place at which it was passed.
func (m *Machine) carry(from *Value, entry *Entry) *Value {
	value := m.context.see(entry.Value)
	if from.argument {
		return carried(value, entry.Written)
	}
	return value
}

func carried(value *Value, at syntax.Span) *Value {
	switch {
	case value.Carried || at.Source == nil:
		return value
	case value.Kind == Unknown && value.draft == nil:
		return &Value{Type: value.Type, From: value, Carried: true, Span: at, hides: value.hides, operands: value.operands}
	case value.Kind == Deferred:
		return &Value{Kind: Deferred, Inner: value.Inner, From: value, Carried: true, Span: at}
	}
	return value
}

// listOf returns the KeysOf, ValuesOf or EntriesOf an object.
func (m *Machine) listOf(object *Value, what Operation) *Value {
	if what == KeysOf && m.unrolls(object) {
		// JavaScript gives a list's positions as strings.
		positions := &Value{Kind: List, Span: object.Span}
		for i := range object.Entries {
			positions.Entries = append(positions.Entries, &Entry{Value: &Value{Kind: String, Text: strconv.Itoa(i)}})
		}
		return positions
	}
	if !object.is(Object) || !m.spend(len(object.Entries)) {
		if what == KeysOf {
			return &Value{}
		}
		return opaque(object)
	}
	list := &Value{Kind: List, Span: object.Span, Open: object.Open, hides: slices.Clip(object.hides)}
	for _, entry := range object.Entries {
		if entry.KeySpan.Source == nil {
			continue
		}
		key := &Value{Kind: String, Text: entry.Key, Span: entry.KeySpan}
		item := m.carry(object, entry)
		switch what {
		case KeysOf:
			item = key
		case EntriesOf:
			item = pair(key, item)
		}
		m.extend(list, Entry{Value: item, Written: entry.Written}, entry.Value.Kind != Choice)
	}
	return list
}

func pair(a, b *Value) *Value {
	return &Value{Kind: List, Span: a.Span, Entries: []*Entry{{Value: a, Written: a.Span}, {Value: b, Written: b.Span}}}
}

// deepCopy returns a value that shares no collection with v.
func (m *Machine) deepCopy(v *Value, depth int) *Value {
	if depth > syntax.MaxDepth || !m.spend(1+len(v.Entries)) {
		return &Value{}
	}
	return v.across(func(each *Value) *Value {
		if !each.collection() {
			return each
		}
		copied := &Value{Kind: each.Kind, Span: each.Span, Open: each.Open, sparse: each.sparse, Keywords: each.Keywords, Tag: each.Tag, literal: each.literal}
		for _, entry := range each.Entries {
			item := *entry
			if item.Value = m.deepCopy(entry.Value, depth+1); each.Kind == Object {
				copied.put(item)
			} else {
				copied.Entries = append(copied.Entries, &item)
			}
		}
		return copied
	})
}
