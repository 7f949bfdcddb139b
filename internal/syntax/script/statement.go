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
		if !m.language().FunctionScopes {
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
		m.give(m.pass(e.X))
		return returned
	case OpJump:
		return jumped
	case OpThrow:
		m.eval(e.X)
		return thrown
	case OpExport:
		if m.frame.module != nil && e.is(Lazy) {
			m.postpone(m.declare(m.frame.module.exports, e.Text), e.X)
			if e.X.Op == OpName {
				m.publishName(m.scope, e.X.Text)
			}
		} else if value := m.pass(e.X); m.frame.module != nil {
			exported := m.declare(m.frame.module.exports, e.Text)
			exported.value = value
			m.publish(exported)
		}
	case OpImportAll:
		into := m.scope
		if m.language().Exports == ExportStatements && m.frame.module != nil {
			into = m.frame.module.exports
		}
		m.preload(e.X)
		into.wholes = append(into.wholes, m.postpone(&variable{}, e.X))
	case OpImport:
		m.preload(e)
	default:
		m.pass(e)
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
		if v := w.variable; v.serial > before && (v.frame != m.frame || !m.language().FunctionScopes) && v.frame != nil {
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
	case value.grewFrom(old) && (other == nil || other.grewFrom(old)) && otherExit < returned:
		value = m.joinGrown(old, value, other)
	case other != nil:
		value = choose(test, value, other)
	case old == nil && v.frame != nil, otherExit >= returned && v.frame == m.frame:
	case old == nil || old.Absent():
		value = choose(test, value, undefined())
	default:
		value = choose(test, value, opaque(old))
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
