package script

import (
	"cmp"
	"slices"
	"strconv"

	"pulumi-k8s-lsp/internal/syntax"
)

// index reads holder[key].
func (m *Machine) index(holder, key *Value) *Value {
	// Reading one field by its name depends on no other.
	if key.Kind != String || holder.mayBe(List) || holder.scalar() {
		m.inspect(holder)
	}
	switch {
	case key.Kind == Number && holder.Kind != Object, key.Kind == String && holder.Kind == List && key.Text != "" && IsNumberStart(key.Text, 0):
		if position, err := strconv.Atoi(key.Text); err == nil {
			return m.item(holder, position)
		}
	case key.Kind == String || key.Kind == Number:
		return m.member(holder, key.Text)
	case holder.collection() && alike(holder):
		// A table of variants, such as sizes by environment: any of them may be meant.
		result := opaque(holder)
		for _, entry := range holder.Entries {
			result = Either(entry.Value, result)
		}
		return result
	}
	result := computed(syntax.Unknown, key)
	result.hides = opaque(holder).hides
	return result
}

// alike reports whether a table's few values are objects with a key in common.
func alike(table *Value) bool {
	if len(table.Entries) == 0 || len(table.Entries) > indexFrom {
		return false
	}
	first := table.Entries[0].Value
	return first.is(Object) && slices.ContainsFunc(first.Entries[:min(len(first.Entries), indexFrom)], func(shared *Entry) bool {
		return !slices.ContainsFunc(table.Entries, func(e *Entry) bool { return e.Value.Entry(shared.Key) == nil })
	})
}

func (m *Machine) item(holder *Value, position int) *Value {
	return holder.across(func(list *Value) *Value {
		if list.Kind != List {
			return m.member(list, strconv.Itoa(position))
		}
		if !list.exact() || position < 0 || position >= len(list.Entries) {
			return opaque(list)
		}
		return m.carry(list, list.Entries[position])
	})
}

// member reads a field.
func (m *Machine) member(holder *Value, name string) *Value {
	m.steps--
	switch holder.Kind {
	case Choice:
		return holder.across(func(v *Value) *Value { return m.member(v, name) })
	case Undefined, Null:
		return undefined()
	case Object:
		return m.objectMember(holder, name)
	case List:
		if name == "length" && holder.exact() {
			return number(float64(len(holder.Entries)), holder.Span)
		}
		return computed(syntax.Unknown, holder)
	case String:
		if holder.isPath && name == "parent" {
			parent := joinPath(FolderOf, []*Value{holder}, holder.Span)
			parent.isPath = parent.Kind == String
			return parent
		}
	case Deferred:
		if inner := holder.Inner; inner.Kind == Unknown || inner.Kind == Object {
			return Defer(m.member(inner, name), holder)
		}
		return Defer(&Value{}, holder)
	case External:
		if len(holder.Path) > maxPath {
			return &Value{}
		}
		if name == "default" && m.language().CommonJS {
			return holder
		}
		return derive(holder, name, func() *Value {
			return &Value{Kind: External, Path: append(slices.Clip(holder.Path), name)}
		})
	case Module:
		return m.moduleMember(holder, name)
	case Class, Instance:
		return m.classMember(holder, name)
	case Unknown:
		if name == "" {
			return opaque(holder)
		}
		read := derive(holder.Identity(), "."+name, func() *Value {
			return &Value{From: holder.Identity(), Text: name, hides: holder.hides, operands: holder.operands}
		})
		return m.context.see(read)
	}
	return computed(syntax.Unknown, holder)
}

// maxPath bounds the path of a name in a library.
const maxPath = 12

func (m *Machine) objectMember(object *Value, name string) *Value {
	entry := object.Entry(name)
	if entry != nil {
		m.read[entry.item] = true
	}
	switch {
	case object.escaped || entry == nil && object.Open:
		// One opaque value for all that it hides keeps many reads of it linear.
		if len(object.hides) > 1 {
			object.hides = []*Value{opaque(object.hides...)}
		}
		return derive(object, "."+name, func() *Value { return opaque(object.hides...) })
	case entry == nil:
		return undefined()
	}
	value := m.carry(object, entry)
	value.owner = object
	value.reads++
	return value
}

// store assigns holder[key].
func (m *Machine) store(holder, key *Value, given Entry) {
	for _, target := range holder.Leaves() {
		switch {
		case target.fields != nil && key.Kind == String:
			value := given.Value
			if holder.Kind == Choice {
				value = perhaps(value)
			}
			m.set(m.field(cmp.Or(m.promoter(target, key.Text, 0), target), key.Text), value)
		case target.is(Object) && key.Kind == String:
			// The moment of the change is not kept, so the old value may still be the one in use.
			entry := given
			entry.Key, entry.Value = key.Text, Either(given.Value, &Value{})
			if old := target.Entry(key.Text); old != nil {
				m.read[old.item] = true
				entry.Value = Either(given.Value, opaque(old.Value))
			}
			target.put(entry)
		case target.collection():
			m.overwrite(target, given.Value)
		default:
			escape(target)
			escape(given.Value)
		}
	}
}

// overwrite records that any entry of a collection may have been replaced by value.
func (m *Machine) overwrite(collection, value *Value) {
	collection.Open, collection.hides = true, append(collection.hides, value)
	m.doubt(collection, func(old *Value) *Value { return opaque(old) })
}

// remove deletes holder[key] and returns what it held.
func (m *Machine) remove(holder, key *Value) *Value {
	removed := &Value{}
	for _, target := range holder.Leaves() {
		if !target.is(Object) || key.Kind != String {
			escape(target)
			continue
		}
		if entry := target.Entry(key.Text); entry != nil {
			removed.hides = append(removed.hides, entry.Value)
			target.hides = append(target.hides, entry.Value)
			entry.Value, entry.KeySpan = &Value{}, syntax.Span{}
		}
		target.Open = true
	}
	return removed
}
