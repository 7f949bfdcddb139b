package script

import (
	"slices"
	"strconv"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// computed returns the unknown result of an operation that only reads its operands.
func computed(kind syntax.Kind, operands ...*Value) *Value {
	result := &Value{Type: kind}
	for _, operand := range operands {
		if kind == syntax.String && len(result.printed) < maxPrinted {
			result.printed = append(result.printed, operand.Printings()...)
		}
	}
	for _, operand := range operands {
		if len(result.operands) >= maxOperands {
			break
		}
		result.operands = append(result.operands, operand.operands[:min(len(operand.operands), maxOperands)]...)
		if operand.Kind > Choice || operand.Kind == Unknown && operand.Type == syntax.Unknown {
			continue
		}
		result.operands = append(result.operands, operand)
		// A field that is known, such as a kind, may tell what its siblings are.
		if operand.owner != nil && operand.Kind != Unknown {
			result.operands = append(result.operands, operand.owner)
		}
	}
	return result
}

// truth returns whether a value counts as true, if that is certain.
func (m *Machine) truth(v *Value) (holds, certain bool) {
	switch v.Kind {
	case Undefined, Null:
		return false, true
	case Bool:
		return v.Text == "true", true
	case Number:
		return v.Text != "0", true
	case String:
		return v.Text != "", true
	case Object, List:
		if !m.language().Dictionaries {
			return true, true
		}
		if v.exact() {
			return len(v.Entries) > 0, true
		}
	case Function, Class, Instance, Module:
		return true, true
	case Choice:
		a, aCertain := m.truth(v.Alternatives[0])
		if b, bCertain := m.truth(v.Alternatives[1]); aCertain && bCertain && a == b {
			return a, true
		}
	}
	return m.context.says(v)
}

func (m *Machine) not(v *Value, at syntax.Span) *Value {
	if holds, certain := m.truth(v); certain {
		return boolean(!holds, at)
	}
	opposite := &Value{Type: syntax.Bool, operands: v.operands}
	if test, same := plain(v); same {
		opposite.negates = test
	} else {
		opposite.From = test
	}
	return opposite
}

// derive returns the one value that stands for an operation on an unknown one.
func derive(from *Value, operation string, fresh func() *Value) *Value {
	found := from.derived[operation]
	if found == nil {
		if from.derived == nil {
			from.derived = map[string]*Value{}
		}
		found = fresh()
		from.derived[operation] = found
	}
	return found
}

func (m *Machine) equal(a, b *Value, operator string, at syntax.Span) *Value {
	if a.scalar() && !b.scalar() {
		a, b = b, a
	}
	switch {
	case a.Absent() && b.Absent():
		return boolean(a.Kind == b.Kind || operator == "==", at)
	case a.scalar() && (a.Kind == b.Kind || a.Absent() || b.Absent() || operator == "==="):
		return boolean(a.Kind == b.Kind && a.Text == b.Text, at)
	case b.Absent() && (a.Kind == Object || a.Kind == List || a.Kind > External):
		return boolean(false, at)
	case b.Absent():
		return derive(a.Identity(), "= none", func() *Value { return &Value{Type: syntax.Bool, operands: a.operands} })
	case b.scalar():
		return derive(a.Identity(), "= "+b.Text, func() *Value { return computed(syntax.Bool, a) })
	}
	return computed(syntax.Bool, a, b)
}

// contains answers "item in holder".
func (m *Machine) contains(holder, item *Value, at syntax.Span) *Value {
	switch {
	case !item.scalar() || !m.spend(1+len(holder.Entries)):
	case holder.Kind == String && item.Kind == String:
		return boolean(strings.Contains(holder.Text, item.Text), at)
	case holder.exact() && holder.Kind == Object:
		if entry := holder.Entry(item.Text); entry == nil || entry.Value.Kind != Choice {
			return boolean(entry != nil, at)
		}
	case holder.exact() && !slices.ContainsFunc(holder.Entries, func(e *Entry) bool { return !e.Value.scalar() }):
		return boolean(slices.ContainsFunc(holder.Entries, func(e *Entry) bool {
			return e.Value.Kind == item.Kind && e.Value.Text == item.Text
		}), at)
	}
	return computed(syntax.Bool, holder, item)
}

func compare(a, b *Value, operator string, at syntax.Span) *Value {
	if a.Kind != Number || b.Kind != Number {
		return computed(syntax.Bool, a, b)
	}
	x, _ := strconv.ParseFloat(a.Text, 64)
	y, _ := strconv.ParseFloat(b.Text, 64)
	if x == y {
		return boolean(strings.HasSuffix(operator, "="), at)
	}
	return boolean(x < y == (operator[0] == '<'), at)
}

// logical evaluates &&, || and ??.
func (m *Machine) logical(e *Expr) *Value {
	left := m.eval(e.X)
	test := left
	if e.Text == "??" {
		test = m.not(m.equal(left, undefined(), "==", m.span(e)), m.span(e))
	}
	onTrue := e.Text == "&&"
	if holds, certain := m.truth(test); certain {
		if holds == onTrue {
			return m.eval(e.Y)
		}
		return m.orDead(left, e.Y)
	}
	var right *Value
	m.maybe(test, onTrue, func() { right = m.eval(e.Y) })
	// What is left of "a && b" when a fails is no value worth checking, and a
	// value with a fallback is often never set, so its type proves nothing.
	kept := left.across(func(v *Value) *Value {
		if holds, certain := m.truth(v); onTrue || certain && !holds && e.Text == "||" {
			return undefined()
		}
		if v.Kind == Unknown {
			return &Value{From: v, hides: v.hides, guarded: true}
		}
		return v
	})
	result := choose(test, kept, right)
	if onTrue {
		result = choose(test, right, kept)
	}
	if result.Kind == Choice {
		result.operands = slices.Concat(test.operands, right.operands)
		result.operands = result.operands[:min(len(result.operands), 2*maxOperands)]
	}
	return result
}

// conditional evaluates "test ? a : b".
func (m *Machine) conditional(e *Expr) *Value {
	test := m.eval(e.X)
	if holds, certain := m.truth(test); certain && holds {
		return m.orDead(m.pass(e.Y), e.Z)
	} else if certain {
		return m.orDead(m.pass(e.Z), e.Y)
	}
	var a, b *Value
	m.fork(test, func() exit { a = m.pass(e.Y); return carryOn }, func() exit { b = m.pass(e.Z); return carryOn })
	return choose(test, a, b)
}

// orDead returns the value of the arm that is taken. If the other arm spells
// out a collection, that is offered too: a flag is there to be flipped.
func (m *Machine) orDead(taken *Value, other *Expr) *Value {
	other = other.bare()
	if other.Op != OpObject && other.Op != OpArray && other.Op != OpCall || len(other.List) == 0 {
		return taken
	}
	var dead *Value
	m.dead(func() { dead = m.eval(other) })
	if !dead.collection() {
		return taken
	}
	return Either(taken, dead)
}

// dead runs code that the known values never reach, so that what is written in
// it is still seen. It can neither read nor change what is outside.
func (m *Machine) dead(run func()) {
	outer, frame := m.place, *m.frame
	m.deadSince = m.next()
	m.frame.building = building{}
	run()
	m.place, *m.frame = outer, frame
}
