package script

import (
	"math"
	"strconv"

	"pulumi-k8s-lsp/internal/syntax"
)

// pass evaluates an expression whose value is only handed on. See eval.
func (m *Machine) pass(e *Expr) *Value {
	if e == nil {
		return undefined()
	}
	if m.nesting > maxNesting {
		return &Value{}
	}
	m.steps--
	m.nesting++
	value := m.evaluate(e)
	m.nesting--
	return value
}

func (m *Machine) evaluate(e *Expr) *Value {
	switch e.Op {
	case OpUndefined:
		return undefined()
	case OpNull:
		return &Value{Kind: Null, Span: m.span(e)}
	case OpBool:
		return &Value{Kind: Bool, Text: e.Text, Span: m.span(e), literal: spelled}
	case OpNumber:
		return &Value{Kind: Number, Text: e.Text, Span: m.span(e), literal: spelled}
	case OpString:
		return &Value{Kind: String, Text: e.Text, Span: m.span(e), literal: spelled}
	case OpTemplate:
		return m.template(e)
	case OpName:
		return m.lookup(e.Text)
	case OpGroup:
		return m.pass(e.X)
	case OpObject:
		return m.object(e, e.List)
	case OpArray:
		list := m.list(e, e.List)
		list.tuple = e.is(Tuple)
		return list
	case OpMember:
		if e.is(Zeroed) {
			return m.indexOrZero(m.pass(e.X), m.eval(e.Y))
		}
		return m.index(m.pass(e.X), m.eval(e.Y))
	case OpComposite:
		return m.composite(e)
	case OpZero:
		return m.zero(e.X, 0)
	case OpAddress:
		return m.address(e)
	case OpPointee:
		return pointee(m.pass(e.X))
	case OpCall:
		return m.call(e)
	case OpFunction:
		return m.function(e, nil)
	case OpClass:
		return m.defineClass(e)
	case OpChoose:
		return m.conditional(e)
	case OpBinary:
		return m.binary(e)
	case OpNot:
		return m.not(m.eval(e.X), m.span(e))
	case OpAssign:
		return m.assign(e)
	case OpUpdate:
		return m.update(e)
	case OpDelete:
		if target := e.X.bare(); target.Op == OpMember {
			m.remove(m.eval(target.X), m.eval(target.Y))
		}
		return &Value{}
	case OpImport:
		return m.importModule(m.file, e.Text)
	case OpCollect:
		return m.collect(e)
	}
	return m.opaque(e)
}

// spelled marks a scalar that is written as a literal, so that a fix may rewrite it.
var spelled = &literal{}

func (m *Machine) opaque(e *Expr) *Value {
	var operands []*Value
	for _, operand := range append([]*Expr{e.X, e.Y}, e.List...) {
		if operand != nil {
			operands = append(operands, m.eval(operand))
		}
	}
	result := view(operands...)
	// Tests of a type, such as typeof, are among these.
	markTested(operands...)
	if e.Op == OpBroken {
		// Half-typed text may be about to change whatever it names.
		escape(result)
	}
	return result
}

func (m *Machine) assign(e *Expr) *Value {
	if e.is(Lazy) {
		m.preload(e.Y)
		m.postpone(m.target(e.X, e.Flags), e.Y)
		return undefined()
	}
	given := Entry{Value: m.pass(e.Y)}
	if e.Y != nil {
		given.Written = m.span(e.Y)
	}
	m.bind(e.X, given, e.Flags)
	return given.Value
}

// update follows "+=" and its kin.
func (m *Machine) update(e *Expr) *Value {
	old, operand := m.eval(e.X), m.eval(e.Y)
	call := m.callWith(m.span(e), false, operand)
	switch {
	case old.mayBe(List) && e.Text == "+":
		call.operation = Extend
		m.grow(old, call)
	case old.mayBe(Object) && e.Text == "|":
		m.assignAll(old, []*Value{operand}, call)
	default:
		escape(old)
		m.bind(e.X, Entry{Value: opaque(operand)}, Var)
	}
	return &Value{}
}

// count returns a number that is whole by its type.
func count(value int, at syntax.Span) *Value {
	return &Value{Kind: Number, Text: strconv.Itoa(value), Span: at, counts: true}
}

func number(value float64, at syntax.Span) *Value {
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return &Value{}
	}
	return &Value{Kind: Number, Text: formatNumber(value), Span: at}
}

func (m *Machine) binary(e *Expr) *Value {
	if e.Text == "&&" || e.Text == "||" || e.Text == "??" {
		return m.logical(e)
	}
	a, b, at := m.eval(e.X), m.eval(e.Y), m.span(e)
	switch e.Text {
	case "==", "===":
		return m.equal(a, b, e.Text, at)
	case "!=", "!==":
		return m.not(m.equal(a, b, "="+e.Text[1:], at), at)
	case "<", "<=", ">", ">=":
		return compare(a, b, e.Text, at)
	case "in":
		if m.language().Dictionaries || b.Kind == Object {
			return m.contains(b, a, at)
		}
	case ",":
		return b
	case "+":
		return m.add(a, b, e)
	case "|":
		if m.language().Dictionaries && (a.mayBe(Object) || b.mayBe(Object)) {
			return m.merge(at, a, b)
		}
	case "/":
		if a.isPath && b.Kind == String {
			return joinPath(PathObject, []*Value{a, b}, at)
		}
	case "%":
		if a.Kind == String {
			return m.printOperands(e, b)
		}
	case "instanceof":
		markTested(a)
	case "-", "*":
		if a.Kind == Number && b.Kind == Number {
			x, _ := strconv.ParseFloat(a.Text, 64)
			y, _ := strconv.ParseFloat(b.Text, 64)
			if e.Text == "-" {
				return number(x-y, at)
			}
			return number(x*y, at)
		}
	}
	return view(a, b)
}

func (m *Machine) add(a, b *Value, e *Expr) *Value {
	at := m.span(e)
	switch {
	case a.Kind == Number && b.Kind == Number:
		x, _ := strconv.ParseFloat(a.Text, 64)
		y, _ := strconv.ParseFloat(b.Text, 64)
		return number(x+y, at)
	case m.language().Dictionaries && (a.mayBe(List) || b.mayBe(List)):
		joined := &Value{Kind: List, Span: at}
		m.spreadItems(joined, a, true)
		m.spreadItems(joined, b, true)
		return joined
	case !a.stringy() && !b.stringy():
		return opaque(a, b)
	}
	return m.concatenate(a, b, e)
}
