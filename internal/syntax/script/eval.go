package script

import (
	"math"
	"strconv"
	"strings"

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
		return m.list(e, e.List)
	case OpMember:
		return m.index(m.pass(e.X), m.eval(e.Y))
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
	result := computed(syntax.Unknown, operands...)
	result.hides = veil(operands...).hides
	if e.Op == OpBroken {
		// Half-typed text may be about to change whatever it names.
		escape(result)
	}
	return result
}

func (m *Machine) assign(e *Expr) *Value {
	if e.is(Lazy) {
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

// update follows Python's "+=" and its kin.
func (m *Machine) update(e *Expr) *Value {
	old, operand := m.eval(e.X), m.eval(e.Y)
	call := m.callWith(m.span(e), false, operand)
	switch {
	case old.mayBe(List) && e.Text == "+":
		call.Method = "extend"
		for _, list := range old.leaves() {
			m.grow(list, call)
		}
	case old.mayBe(Object) && e.Text == "|":
		m.assignAll(old, []*Value{operand}, call)
	default:
		escape(old)
		m.bind(e.X, Entry{Value: veil(operand)}, Var)
	}
	return &Value{}
}

func number(value float64, at syntax.Span) *Value {
	if math.IsInf(value, 0) || math.IsNaN(value) {
		return &Value{}
	}
	return &Value{Kind: Number, Text: formatNumber(value), Span: at}
}

// text returns a value as it prints inside a string, if that is certain.
func (m *Machine) text(v *Value) (string, bool) {
	// Python prints 1.0 and 1 differently, and they are one number here.
	whole := v.Kind == Number && (!m.python() || v.Span.Text() == v.Text)
	return v.Text, v.Kind == String || whole || v.Kind == Bool && !m.python()
}

func (m *Machine) template(e *Expr) *Value {
	result := &Value{Kind: String, Span: m.span(e)}
	var text, written, masked strings.Builder
	var holes []*Value
	for _, part := range e.List {
		if part.Op == OpString {
			text.WriteString(part.Text)
			written.WriteString(part.Text)
			masked.WriteString(part.Text)
			continue
		}
		hole := &Value{}
		if part.X != nil {
			hole = m.eval(part.X)
		}
		holes = append(holes, hole)
		if piece, known := m.text(hole); known && text.Len()+len(piece) < maxText && m.spend(len(piece)/64) {
			text.WriteString(piece)
		} else {
			result.Kind = Unknown
		}
		source := m.span(part).Text()
		if len(source) < len(HoleMark) || len(source) > maxHoleText {
			source = HoleMark
		}
		written.WriteString(source)
		masked.WriteString(HoleMark + strings.Repeat("_", len(source)-len(HoleMark)))
	}
	if result.Kind == String {
		result.Text = text.String()
	} else {
		result = computed(syntax.String, holes...)
		result.Span = m.span(e)
	}
	if strings.Contains(masked.String(), "\n") {
		result.draft = &Draft{written.String(), masked.String()}
	}
	result.Sources = holes
	return result
}

// maxHoleText bounds how much of a hole a draft repeats, since holes nest.
const maxHoleText = 200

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
		if m.python() || b.Kind == Object {
			return m.contains(b, a, at)
		}
	case ",":
		return b
	case "+":
		return m.add(a, b, e)
	case "|":
		if m.python() && (a.mayBe(Object) || b.mayBe(Object)) {
			return m.merge(at, a, b)
		}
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
	result := computed(syntax.Unknown, a, b)
	result.hides = veil(a, b).hides
	return result
}

func (m *Machine) add(a, b *Value, e *Expr) *Value {
	at := m.span(e)
	switch {
	case a.Kind == Number && b.Kind == Number:
		x, _ := strconv.ParseFloat(a.Text, 64)
		y, _ := strconv.ParseFloat(b.Text, 64)
		return number(x+y, at)
	case m.python() && (a.mayBe(List) || b.mayBe(List)):
		joined := &Value{Kind: List, Span: at}
		m.spreadItems(joined, a, true)
		m.spreadItems(joined, b, true)
		return joined
	case !a.stringy() && !b.stringy():
		return veil(a, b)
	}
	left, leftKnown := m.text(a)
	right, rightKnown := m.text(b)
	if size := len(left) + len(right); leftKnown && rightKnown && size < maxText && m.spend(size/64) {
		return &Value{Kind: String, Text: left + right, Span: at}
	}
	return computed(syntax.String, a, b)
}
