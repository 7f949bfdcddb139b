package script

import "slices"

// exit says how a statement certainly ends.
type exit uint8

const (
	carryOn exit = iota
	jumped
	returned
	thrown
)

func (m *Machine) statements(list []*Expr) exit {
	for _, statement := range list {
		if statement.is(Hoisted) {
			m.exec(statement)
		}
	}
	for i, statement := range list {
		if statement.is(Hoisted) {
			continue
		}
		if ended := m.exec(statement); ended != carryOn {
			m.dead(func() {
				for _, unreached := range list[i+1:] {
					m.exec(unreached)
				}
			})
			return ended
		}
	}
	return carryOn
}

func (m *Machine) exec(e *Expr) exit {
	if e == nil || m.nesting > maxNesting {
		return carryOn
	}
	m.steps--
	m.nesting++
	ended := m.execute(e)
	m.nesting--
	return ended
}

func (m *Machine) execute(e *Expr) exit {
	switch e.Op {
	case OpBlock:
		outer := m.scope
		if !m.python() {
			m.scope = &scope{parent: outer}
		}
		ended := m.statements(e.List)
		m.scope = outer
		return ended
	case OpIf:
		return m.branch(e)
	case OpAny:
		return m.anyOf(e.List)
	case OpLoop:
		m.loop(e)
	case OpYield:
		m.yield(e.X)
	case OpReturn:
		m.give(m.eval(e.X))
		return returned
	case OpJump:
		return jumped
	case OpThrow:
		m.eval(e.X)
		return thrown
	case OpExport:
		if m.frame.module != nil && e.is(Lazy) {
			m.postpone(m.declare(m.frame.module.exports, e.Text), e.X)
		} else if value := m.eval(e.X); m.frame.module != nil {
			m.declare(m.frame.module.exports, e.Text).value = value
		}
	case OpImportAll:
		into := m.scope
		if !m.python() && m.frame.module != nil {
			into = m.frame.module.exports
		}
		into.wholes = append(into.wholes, m.postpone(&variable{}, e.X))
	default:
		m.eval(e)
	}
	return carryOn
}

// give adds a value to those that the current function may return.
func (m *Machine) give(value *Value) {
	if m.frame.result != nil {
		value = Either(m.frame.result, value)
	}
	m.frame.result = value
}

func (m *Machine) branch(e *Expr) exit {
	test := m.eval(e.X)
	holds, certain := m.truth(test)
	if !certain {
		return m.fork(test, func() exit { return m.exec(e.Y) }, func() exit { return m.exec(e.Z) })
	}
	taken, other := e.Y, e.Z
	if !holds {
		taken, other = other, taken
	}
	if other != nil {
		m.dead(func() { m.exec(other) })
	}
	return m.exec(taken)
}

// anyOf runs arms of which any one, or none, is taken.
func (m *Machine) anyOf(arms []*Expr) exit {
	switch len(arms) {
	case 0:
		return carryOn
	case 1:
		return m.exec(arms[0])
	}
	half := len(arms) / 2
	return m.fork(&Value{}, func() exit { return m.anyOf(arms[:half]) }, func() exit { return m.anyOf(arms[half:]) })
}

// arm is one way through a fork, with the assignments that it made.
type arm struct {
	exit   exit
	order  []*variable
	values map[*variable]*Value
}

// tryArm runs an arm and takes its assignments back.
func (m *Machine) tryArm(context *Context, run func() exit) arm {
	outer, start, before := m.context, len(m.journal), m.next()
	m.context = context
	m.branches++
	taken := arm{exit: run()}
	m.branches--
	m.context = outer
	for _, w := range slices.Backward(m.journal[start:]) {
		// What the arm declares for its own block or call is nobody else's.
		if v := w.variable; v.serial > before && (v.frame != m.frame || !m.python()) && v.frame != nil {
			continue
		}
		if _, seen := taken.values[w.variable]; !seen && (taken.exit < returned || w.variable.frame != m.frame) {
			if taken.values == nil {
				taken.values = map[*variable]*Value{}
			}
			taken.values[w.variable], taken.order = w.variable.value, append(taken.order, w.variable)
		}
		w.variable.value = w.old
	}
	m.journal = m.journal[:start]
	return taken
}

// fork runs both arms of a condition that is not known, and joins what they assign.
func (m *Machine) fork(test *Value, then, otherwise func() exit) exit {
	onTrue, onFalse := m.context.assume(test, true), m.context.assume(test, false)
	a, b := m.tryArm(onTrue, then), m.tryArm(onFalse, otherwise)
	for _, v := range a.order {
		m.join(v, test, a.values[v], b.values[v], b.exit)
	}
	for _, v := range b.order {
		if a.values[v] == nil {
			m.join(v, m.not(test, test.Span), b.values[v], nil, a.exit)
		}
	}
	// The code after an early exit runs under the opposite condition. An error
	// that is raised only validates, and keeps nothing out.
	switch {
	case a.exit == jumped || a.exit == returned:
		m.context = onFalse
	case b.exit == jumped || b.exit == returned:
		m.context = onTrue
	}
	return min(a.exit, b.exit)
}

// join gives a variable the value that it has when test holds, or else the
// other arm's, which is nil if that arm left it alone.
func (m *Machine) join(v *variable, test, value, other *Value, otherExit exit) {
	old := v.value
	switch {
	case other != nil:
		value = choose(test, value, other)
	case old == nil && v.frame != nil, otherExit >= returned && v.frame == m.frame:
	case old == nil || old.Absent():
		value = choose(test, value, undefined())
	default:
		value = choose(test, value, veil(old))
	}
	writes := v.writes
	m.set(v, value)
	v.writes = writes
}

// maybe runs code under a condition that is not known.
func (m *Machine) maybe(test *Value, holds bool, run func()) {
	if !holds {
		test = m.not(test, test.Span)
	}
	m.fork(test, func() exit { run(); return carryOn }, func() exit { return carryOn })
}

func (m *Machine) loop(e *Expr) {
	over := &Value{}
	if e.Y != nil {
		over = m.eval(e.Y)
	}
	if e.X == nil {
		over = &Value{}
	} else if e.is(Keys) || m.python() && over.Kind == Object {
		over = m.listOf(over, "keys")
	}
	outer, leaves := m.scope, false
	e.Z.walk(func(inner *Expr) bool {
		m.steps--
		leaves = leaves || inner.Op == OpJump || inner.Op == OpReturn
		return !leaves && inner.Op != OpFunction && m.steps > 0
	})
	if !m.unrolls(over) && m.steps > 0 {
		m.forgetAssigned(e.Z)
	}
	m.each(over, func(item, _ *Value, certain bool) {
		round := func() {
			context := m.context
			if !m.python() || e.is(Let) {
				m.scope = &scope{parent: outer}
			}
			if e.X != nil {
				m.bind(e.X, Entry{Value: item}, e.Flags)
			}
			m.exec(e.Z)
			m.scope, m.context = outer, context
		}
		if certain && !leaves {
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
	for _, alternative := range list.leaves() {
		if !alternative.is(List) || len(alternative.Entries) > budget {
			continue
		}
		budget -= len(alternative.Entries)
		for i, entry := range slices.Clone(alternative.Entries) {
			if !m.spend(1) {
				visit(veil(list), &Value{}, false)
				return
			}
			position := &Value{}
			if exact {
				position = number(float64(i), list.Span)
			}
			visit(m.carry(alternative, entry), position, exact)
			visited++
		}
	}
	if visited == 0 || budget+visited < maxUnrolled {
		visit(veil(list), &Value{}, false)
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
		m.overwrite(into, veil(value))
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
