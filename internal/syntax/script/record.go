package script

import (
	"slices"
	"strings"
)

// fieldsOf returns the fields that classes declare, those of the last base first, each with its class.
func fieldsOf(classes []*Value) (fields []*Expr, declarers []*Value) {
	for _, each := range slices.Backward(classes) {
		for _, member := range each.class.expr.List {
			if member.Op != OpField || member.Text == "" {
				continue
			}
			// One that is declared again keeps its position.
			if i := slices.IndexFunc(fields[:min(len(fields), maxUnrolled)], func(f *Expr) bool { return f.X.Text == member.X.Text }); i >= 0 {
				fields[i], declarers[i] = member, each
			} else {
				fields, declarers = append(fields, member), append(declarers, each)
			}
		}
	}
	return fields, declarers
}

// fillRecord gives a data class's instance its arguments as fields.
func (m *Machine) fillRecord(of, instance *Value, call *Call) {
	classes, _ := lineage(of)
	fields, _ := fieldsOf(slices.DeleteFunc(slices.Clone(classes), func(each *Value) bool { return !each.class.expr.is(Record) }))
	if !m.spend(len(fields)) || slices.ContainsFunc(classes, func(each *Value) bool { return each.class.methods[finisher] != nil }) {
		m.unknownCall(call)
		instance.loose = true
		return
	}
	for position, field := range fields {
		if given := call.Arg(position, field.X.Text); given.Value.Kind != Undefined {
			m.set(m.field(instance, field.X.Text), carried(given.Value, given.Written))
		}
	}
}

// finisher is the method that may change a record's fields once it has them.
const finisher = "__post_init__"

// fillModel gives a model's instance those of its arguments and defaults that the model leaves as they are.
func (m *Machine) fillModel(classes []*Value, instance *Value, call *Call) {
	fields, declarers := fieldsOf(classes)
	isDeclared := func(e *Entry) bool {
		return slices.ContainsFunc(fields, func(f *Expr) bool { return f.X.Text == e.Key })
	}
	// A keyword that is no field's name may be any field's alias.
	if !m.spend(len(fields)*(1+len(call.Keywords.Entries))) || len(call.Args.Entries) > 0 ||
		slices.ContainsFunc(call.Keywords.Entries, func(e *Entry) bool { return !isDeclared(e) }) {
		m.unknownCall(call)
		call = m.callWith(call.Span, true)
	}
	for i, field := range fields {
		name := field.X.Text
		given := call.Arg(-1, name)
		value := carried(given.Value, given.Written)
		if fallback := declarers[i].fields.names[name]; value.Kind == Undefined && fallback != nil {
			value = m.deepCopy(m.get(fallback), 0)
		}
		isChanged := slices.ContainsFunc(classes, func(each *Value) bool { return each.class.validates(name) })
		m.set(m.field(instance, name), value.across(func(v *Value) *Value {
			if isChanged || !keepsItsType(v, field.Text, 0) {
				return opaque(v)
			}
			return v
		}))
	}
}

// validates reports whether a class has code that is not followed and may change a field.
func (c *class) validates(name string) bool {
	return slices.ContainsFunc(c.expr.List, func(member *Expr) bool {
		return member.is(Validated) && (member.X.Text == name || member.X.Text == AnyField)
	})
}

// AnyField is the name of a Validated field that stands for all.
const AnyField = "*"

// keepsItsType reports whether a model leaves a value as it is, going by the field's annotation.
func keepsItsType(v *Value, annotation string, depth int) bool {
	words := strings.FieldsFunc(annotation, func(r rune) bool { return r > 0x7f || !IsWordByte(byte(r)) })
	names := func(types ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return word == "Any" || word == "Input" || slices.Contains(types, word) })
	}
	switch v.Kind {
	case Undefined:
		return false
	case String:
		return names("str", "Literal")
	case Number:
		return names("int", "Literal", "PositiveInt", "NonNegativeInt")
	case Bool:
		return names("bool")
	case Unknown:
		return v.Type == 0 || v.stringy() && names("str")
	case Object, List:
		isPlain := v.Keywords || v.Kind == Object && names("dict", "Dict", "Mapping") || v.Kind == List && names("list", "List", "Sequence")
		// A bare dict or list converts nothing.
		return isPlain && (v.Keywords || !strings.Contains(annotation, "[") || depth < maxTypeDepth &&
			!slices.ContainsFunc(v.Entries, func(e *Entry) bool { return !keepsItsType(e.Value, annotation, depth+1) }))
	}
	return true
}

// fieldDefault returns the default that a field's options hold.
func (m *Machine) fieldDefault(call *Call) *Value {
	if factory := call.Keywords.Entry("default_factory"); factory != nil {
		made := m.callWith(call.Span, false)
		made.Callee = factory.Value
		return m.dispatch(made)
	}
	if given := call.Arg(0, "default").Value; given.Kind != Undefined && call.Keywords.Entry("alias") == nil {
		return given
	}
	return &Value{}
}
