package script

import "slices"

func (m *Machine) loop(e *Expr) {
	over := &Value{}
	if e.Y != nil {
		over = m.eval(e.Y)
	}
	if e.X == nil {
		over = &Value{}
	} else if e.is(Keys) || m.language().Dictionaries && over.Kind == Object {
		over = m.listOf(over, KeysOf)
	}
	outer, leaves, assigns := m.scope, false, false
	e.Z.walk(func(inner *Expr) bool {
		m.steps--
		leaves = leaves || inner.Op == OpJump || inner.Op == OpReturn
		assigns = assigns || inner.Op == OpAssign && !inner.is(Let) && inner.X.Op == OpName
		return !leaves && inner.Op != OpFunction && m.steps > 0
	})
	// What such a loop leaves in a variable depends on the order.
	isShuffled := over.unordered && assigns
	if (!m.unrolls(over) || isShuffled) && m.steps > 0 {
		m.forgetAssigned(e.Z, m.scope)
	}
	m.each(over, func(item, _ *Value, certain bool) {
		round := func() {
			context, enclosing := m.context, m.round
			if over.Kind == Unknown && e.X != nil && !leaves {
				m.round = context
			}
			if !m.language().FunctionScopes || e.is(Let) {
				m.scope = &scope{parent: outer}
			}
			if e.X != nil {
				m.bind(e.X, Entry{Value: item}, e.Flags)
			}
			m.exec(e.Z)
			m.scope, m.context, m.round = outer, context, enclosing
		}
		if certain && !leaves && !isShuffled {
			round()
		} else {
			m.maybe(&Value{}, true, round)
		}
	})
}

// unrolls reports whether each will visit exactly the items of a list.
func (m *Machine) unrolls(list *Value) bool {
	return list.exact() && list.Kind == List && len(list.Entries) <= maxUnrolled && m.steps > 0
}

// each visits the items of a list with their positions. Where some are out of
// sight, it also visits an unknown one.
func (m *Machine) each(list *Value, visit func(item, position *Value, certain bool)) {
	exact := m.unrolls(list)
	if exact && len(list.Entries) == 0 {
		m.dead(func() { visit(&Value{}, &Value{}, false) })
		return
	}
	budget, visited := maxUnrolled, 0
	for _, alternative := range list.Leaves() {
		if !alternative.is(List) || len(alternative.Entries) > budget {
			continue
		}
		budget -= len(alternative.Entries)
		for i, entry := range slices.Clone(alternative.Entries) {
			if !m.spend(1) {
				visit(opaque(list), &Value{}, false)
				return
			}
			position := &Value{}
			if exact {
				position = count(i, list.Span)
			}
			visit(m.carry(alternative, entry), position, exact)
			visited++
		}
	}
	if visited == 0 || budget+visited < maxUnrolled {
		visit(opaque(list), &Value{}, false)
	} else if !exact {
		visit(&Value{}, &Value{}, false)
	}
}

// yield adds an item or field to the collection that is being built.
func (m *Machine) yield(e *Expr) {
	building := m.frame.building
	into := building.value
	if into == nil {
		m.eval(e)
		return
	}
	certain := m.branches == building.branches
	if e.Op != OpField {
		m.extend(into, Entry{Value: m.eval(e), Written: m.span(e)}, certain)
		return
	}
	key, value := m.eval(e.X), m.eval(e.Y)
	if key.Kind != String {
		m.overwrite(into, opaque(value))
		return
	}
	if !certain {
		value = Either(value, undefined())
	}
	into.put(Entry{Key: key.Text, Value: value, KeySpan: key.Span, Written: m.span(e.Y)})
}

// building is a comprehension under way.
type building struct {
	value *Value
	// branches is the depth of unknown conditions at which an item is certain.
	branches int
}

// collect evaluates a comprehension.
func (m *Machine) collect(e *Expr) *Value {
	outer, into := m.frame.building, &Value{Kind: List, Span: m.span(e)}
	if e.is(Keys) {
		into.Kind = Object
	}
	m.frame.building = building{into, m.branches}
	m.exec(e.X)
	m.frame.building = outer
	return into
}
