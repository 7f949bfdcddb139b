package script

import (
	"slices"
	"strconv"

	"pulumi-k8s-lsp/internal/syntax"
)

func (m *Machine) listMethod(call *Call) *Value {
	list := call.Receiver
	switch call.operation {
	case Push, Prepend, Insert, Extend:
		m.grow(list, call)
		return &Value{}
	case Concat:
		return m.concat(list, call.Args.Entries, call)
	case Map, FlatMap, ForEach, Filter:
		return m.iterate(call)
	case Copy:
		return m.shallowCopy(list, call)
	case Includes:
		return m.contains(list, call.Arg(0, "").Value, call.Span)
	case Join:
		return m.notePrinting(computed(syntax.String, list), Converted, call.expr, entriesOf(list))
	case View, EditText, KeysOf, ValuesOf, EntriesOf:
		return view(list)
	}
	return nil
}

func (m *Machine) concat(first *Value, rest []*Entry, call *Call) *Value {
	joined := &Value{Kind: List, Span: call.Span, Open: call.Args.Open}
	m.spreadItems(joined, first, true)
	for _, arg := range rest {
		if arg.Value.Kind != Null || !m.language().NullIsAbsent {
			m.flattenInto(joined, *arg, true)
		}
	}
	return joined
}

// grow adds a call's arguments to a list in place.
func (m *Machine) grow(lists *Value, call *Call) {
	for _, list := range lists.Leaves() {
		if !list.is(List) {
			escape(list)
			escape(call.Args)
			continue
		}
		// Any condition, callback or loop of unknown length since the list was made has a context of its own.
		isAtEnd, before := call.operation == Push || call.operation == Extend, len(list.Entries)
		certain := isAtEnd && list == lists && list.literal != nil && list.literal.context == m.context && m.deadSince == 0
		list.Open = list.Open || call.Args.Open
		switch call.operation {
		case Extend:
			m.spreadItems(list, call.Arg(0, "").Value, certain)
		case Insert:
			m.extend(list, *call.Arg(1, ""), false)
		default:
			for _, arg := range call.Args.Entries {
				m.extend(list, Entry{Value: arg.Value, Written: arg.Written}, certain)
			}
		}
		for _, added := range list.Entries[before:] {
			added.since = m.next()
		}
		if !isAtEnd {
			list.Open = true
		}
	}
}

// appended returns a new list with the items of another, and more.
func (m *Machine) appended(list *Value, more *Value, at syntax.Span) *Value {
	longer := &Value{Kind: List, Span: at}
	m.spreadItems(longer, list, true)
	if list.Kind == Null || list.is(List) && len(longer.Entries) == len(list.Entries) {
		longer.extends = list
	}
	if more != nil {
		m.spreadItems(longer, more, true)
	}
	return longer
}

// grewFrom reports whether a list was made from another, which may be nil, by adding items.
func (v *Value) grewFrom(shorter *Value) bool {
	for range maxUnrolled {
		if v = v.extends; v == nil || v == shorter {
			return v != nil
		}
	}
	return false
}

// joinGrown returns the list that has what either of two arms added. The second may be nil.
func (m *Machine) joinGrown(shorter, first, second *Value) *Value {
	joined := m.appended(shorter, nil, first.Span)
	joined.sparse = true
	for _, longer := range []*Value{first, second} {
		if longer == nil {
			continue
		}
		if !longer.is(List) || longer.Open {
			joined.Open, joined.hides = true, append(joined.hides, longer)
		}
		for _, entry := range longer.Entries[min(len(shorter.Entries), len(longer.Entries)):] {
			m.extend(joined, *entry, entry.Value.Kind == Choice && entry.Value.mayBe(Undefined))
		}
	}
	return joined
}

// flattenInto adds the items of a list, or else the value itself.
func (m *Machine) flattenInto(list *Value, entry Entry, certain bool) {
	if entry.Value.Kind == Object || entry.Value.scalar() {
		m.extend(list, Entry{Value: entry.Value, Written: entry.Written}, certain)
	} else {
		m.spreadItems(list, entry.Value, certain)
	}
}

// iterate follows the methods that call a function on each item.
func (m *Machine) iterate(call *Call) *Value {
	function, list := call.Arg(0, "").Value, call.Receiver
	if function.Kind != Function && m.operationOf(function) != ToBool {
		return nil
	}
	if function.Kind == Function && !m.unrolls(list) && m.steps > 0 {
		m.forgetAssigned(function.closure.expr.Y, function.closure.scope)
	}
	results := &Value{Kind: List, Span: call.Span}
	m.each(list, func(item, position *Value, certain bool) {
		result := item
		run := func() {
			enclosing := m.round
			if list.Kind == Unknown {
				m.round = m.context
			}
			if function.Kind == Function {
				result = m.apply(function, m.callWith(call.Span, true, item, position))
			}
			m.round = enclosing
		}
		if certain {
			run()
		} else {
			m.maybe(&Value{}, true, run)
		}
		switch {
		case list.exact() && len(list.Entries) == 0:
		case call.operation == Filter:
			if keeps, known := m.truth(result); keeps || !known {
				m.extend(results, Entry{Value: m.context.assume(result, true).see(item), Written: item.Span}, certain && known)
			}
		case call.operation == FlatMap:
			m.flattenInto(results, Entry{Value: result, Written: call.Span}, certain)
		default:
			m.extend(results, Entry{Value: result, Written: call.Span}, certain)
		}
	})
	return results
}

// enumerate pairs the items of a list with their positions, counted from start.
func (m *Machine) enumerate(list, start *Value, call *Call) *Value {
	if !list.is(List) || !m.spend(len(list.Entries)) {
		return view(list)
	}
	pairs := &Value{Kind: List, Span: call.Span, Open: list.Open, sparse: list.sparse, hides: slices.Clip(list.hides)}
	for i, entry := range list.Entries {
		position := Typed(syntax.Int)
		if list.exact() && start.Absent() {
			position = count(i, call.Span)
		}
		m.extend(pairs, Entry{Value: pair(position, m.carry(list, entry))}, true)
	}
	return pairs
}

// pairs returns what a loop with a key and a value goes through.
func (m *Machine) pairs(over *Value, call *Call) *Value {
	switch {
	case over.Kind == Choice:
		return over.across(func(each *Value) *Value { return m.pairs(each, call) })
	case over.Absent():
		return &Value{Kind: List, Span: call.Span}
	case over.Kind == Number:
		return m.enumerate(m.countUp(undefined(), over, call), undefined(), call)
	case over.is(Object):
		entries := m.listOf(over, EntriesOf)
		entries.unordered = len(entries.Entries) > 1
		return entries
	}
	return m.enumerate(over, undefined(), call)
}

// countUp returns the whole numbers from start, which may be undefined, up to end.
func (m *Machine) countUp(start, end *Value, call *Call) *Value {
	low, lowErr := strconv.Atoi(start.Text)
	high, highErr := strconv.Atoi(end.Text)
	isKnown := (start.Kind == Undefined || start.Kind == Number && lowErr == nil) && end.Kind == Number && highErr == nil
	if !isKnown || low < 0 || high-low > maxUnrolled || !m.spend(maxUnrolled) {
		return computed(syntax.Unknown, start, end)
	}
	numbers := &Value{Kind: List, Span: call.Span}
	for i := low; i < high; i++ {
		numbers.Entries = append(numbers.Entries, &Entry{Value: count(i, call.Span)})
	}
	return numbers
}
