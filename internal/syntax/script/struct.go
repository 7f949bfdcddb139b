package script

import (
	"strconv"

	"pulumi-k8s-lsp/internal/syntax"
)

// Shape is the sort of a type, in a language whose literals and variables have one.
type Shape string

// The shapes. That of a type which cannot be told is "".
const (
	ListShape   Shape = "list"
	MapShape    Shape = "map"
	StringShape Shape = "string"
	NumberShape Shape = "number"
	BoolShape   Shape = "bool"
	// NullShape is that of pointers, interfaces and functions.
	NullShape Shape = "null"
	// RecordShape is that of a library's struct whose every field starts as null.
	RecordShape Shape = "record"
	structShape Shape = "struct"
)

// maxTypeDepth bounds the names that a type is followed through, and the structs within a struct.
const maxTypeDepth = 8

// shapeOf returns the shape of a type, with its class or library name if it has one.
func (m *Machine) shapeOf(t *Expr, depth int) (Shape, *Value) {
	switch {
	case t == nil || depth > maxTypeDepth:
		return "", &Value{}
	case t.Op == OpType:
		return Shape(t.Text), &Value{}
	}
	named := m.pass(t)
	switch {
	case named.Kind == External:
		return m.host.Shape(named.Path), named
	case named.Kind != Class:
		return "", named
	case named.class.expr.is(Struct):
		return structShape, named
	}
	defer m.within(named.class)()
	return m.shapeOf(named.class.expr.Z, depth+1)
}

// within moves to where a class is written, and returns the function that moves back.
func (m *Machine) within(of *class) (leave func()) {
	file, in := m.file, m.scope
	m.file, m.scope = of.file, of.scope
	return func() { m.file, m.scope = file, in }
}

// zero returns the value that a variable of a type starts with.
func (m *Machine) zero(t *Expr, depth int) *Value {
	switch shape, named := m.shapeOf(t, depth); shape {
	case StringShape:
		return &Value{Kind: String, zero: true}
	case NumberShape:
		return &Value{Kind: Number, Text: "0", zero: true, counts: true}
	case BoolShape:
		return &Value{Kind: Bool, Text: "false", zero: true}
	case ListShape, MapShape, NullShape:
		return &Value{Kind: Null}
	case RecordShape:
		return &Value{Kind: Object, Keywords: true}
	case structShape:
		return m.newStruct(named, depth+1)
	}
	return &Value{}
}

func (m *Machine) newStruct(of *Value, depth int) *Value {
	if !m.spend(1 + len(of.class.expr.List)) {
		return &Value{}
	}
	instance := &Value{Kind: Instance, instanceOf: of, fields: &scope{}, byValue: true}
	defer m.within(of.class)()
	for _, field := range of.class.expr.List {
		m.field(instance, field.X.Text).value = m.zero(field.Z, depth)
	}
	return instance
}

// composite evaluates a literal whose type says what it is.
func (m *Machine) composite(e *Expr) *Value {
	keyed, named := 0, 0
	for _, item := range e.List {
		if item.Op == OpField {
			keyed++
		}
		if item.Op == OpField && item.X.Op == OpName {
			named++
		}
	}
	switch shape, of := m.shapeOf(e.X, 0); {
	case shape == ListShape && keyed == 0:
		return m.list(e, e.List)
	case shape == MapShape && keyed == len(e.List):
		return m.object(e, e.List)
	case shape == structShape && named == keyed:
		return m.fillStruct(of, e)
	case of.Kind == External && named == len(e.List) && (shape == RecordShape || shape == "" && named > 0):
		return m.record(of, e, shape == RecordShape)
	}
	return m.opaque(e)
}

func (m *Machine) fillStruct(of *Value, e *Expr) *Value {
	instance, fields := m.newStruct(of, 0), of.class.expr.List
	if instance.Kind != Instance {
		return m.opaque(e)
	}
	instance.Span = m.span(e)
	for i, item := range e.List {
		name, value := strconv.Itoa(i), item
		if item.Op == OpField {
			name, value = item.X.Text, item.Y
		} else if i < len(fields) {
			name = fields[i].X.Text
		}
		m.field(instance, name).value = carried(m.copyStruct(m.pass(value)), m.span(value))
	}
	return instance
}

// record evaluates a literal of a library's struct, which to the host is a call with keywords.
func (m *Machine) record(of *Value, e *Expr, isClosed bool) *Value {
	keywords := m.newLiteral(Object, e, len(e.List))
	keywords.Keywords, keywords.Open, keywords.literal.keywords = true, keywords.Open || !isClosed, true
	for _, item := range e.List {
		keywords.put(Entry{
			Key: item.X.Text, Value: m.copyStruct(m.pass(item.Y)), KeySpan: m.span(item.X), Written: m.span(item.Y),
			item: item, literal: keywords.literal,
		})
	}
	if isClosed {
		call := m.callWith(m.span(e), false)
		call.Callee, call.Keywords, call.New = of, keywords, true
		m.askHost(call)
	}
	return keywords
}

func (v *Value) isStruct() bool {
	return v.Kind == Instance && v.instanceOf != nil && v.instanceOf.class.expr.is(Struct)
}

// copyStruct returns a value as an assignment passes it on.
func (m *Machine) copyStruct(v *Value) *Value {
	if !v.mayBe(Instance) {
		return v
	}
	return v.across(func(original *Value) *Value {
		if !original.byValue {
			return original
		}
		if !m.spend(1 + len(original.fields.names)) {
			return opaque(original)
		}
		copied := &Value{Kind: Instance, Span: original.Span, instanceOf: original.instanceOf, fields: &scope{}, byValue: true, loose: original.loose}
		for name, field := range original.fields.names {
			if field.value != nil {
				m.field(copied, name).value = m.copyStruct(field.value)
			}
		}
		return copied
	})
}

// address evaluates a pointer. One to anything but a struct stands for the value itself.
func (m *Machine) address(e *Expr) *Value {
	value := m.pass(e.X)
	target := e.X.bare()
	if e.is(ByPointer) && (target.Op == OpName || target.Op == OpMember) && value.Kind != Instance && value.Kind != Object {
		m.bind(target, Entry{Value: opaque(value)}, 0)
	}
	return pointerTo(value)
}

func pointerTo(v *Value) *Value { return aliasOf(v, false) }

func pointee(v *Value) *Value { return aliasOf(v, true) }

// aliasOf returns a struct with the same fields, behind a pointer or not.
func aliasOf(v *Value, byValue bool) *Value {
	if !v.mayBe(Instance) {
		return v
	}
	return v.across(func(each *Value) *Value {
		if !each.isStruct() || each.byValue == byValue {
			return each
		}
		return derive(each, "&", func() *Value {
			return &Value{Kind: Instance, Span: each.Span, instanceOf: each.instanceOf, fields: each.fields, byValue: byValue, loose: each.loose}
		})
	})
}

// forgetFields makes a struct's fields unknown, and reports whether any was known.
func forgetFields(instance *Value) (forgot bool) {
	for _, field := range instance.fields.names {
		if value := field.value; value != nil && value.Kind != Unknown && value.Kind != Deferred && value.Kind != Function {
			field.value, forgot = opaque(pointerTo(value)), true
		}
	}
	return forgot
}

// promoter returns the embedded struct that has a member which its holder lacks, or nil.
func (m *Machine) promoter(holder *Value, name string, depth int) *Value {
	if !holder.isStruct() || depth > maxTypeDepth {
		return nil
	}
	if holder.fields.names[name] != nil || holder.instanceOf.class.methods[name] != nil {
		return holder
	}
	for _, field := range holder.instanceOf.class.expr.List {
		if embedded := holder.fields.names[field.X.Text]; field.is(Embedded) && embedded != nil && embedded.value != nil && m.spend(1) {
			if found := m.promoter(embedded.value, name, depth+1); found != nil {
				return found
			}
		}
	}
	return nil
}

// indexOrZero reads holder[key] where a key that is not there gives some value too.
func (m *Machine) indexOrZero(holder, key *Value) *Value {
	if holder.Kind == Function || holder.Kind == Class {
		// The brackets hold the arguments of a generic type.
		return holder
	}
	return m.index(holder, key).across(func(v *Value) *Value {
		if v.Kind == Undefined {
			return Typed(syntax.Unknown)
		}
		return v
	})
}
