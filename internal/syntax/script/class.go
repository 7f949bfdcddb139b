package script

import "cmp"

// Constructor is the name under which parsers give a constructor.
const Constructor = "constructor"

type class struct {
	expr  *Expr
	file  *File
	scope *scope
	// base is nil for a class that extends nothing.
	base    *Value
	methods map[string]*Value
	// loose is the instance on which uncalled methods are surveyed.
	loose *Value
}

// maxBases bounds the chain of base classes that is searched.
const maxBases = 16

func (m *Machine) defineClass(e *Expr) *Value {
	defined := &class{expr: e, file: m.file, scope: m.scope, methods: map[string]*Value{}}
	value := &Value{Kind: Class, Span: m.span(e), class: defined, fields: &scope{}}
	if e.X != nil {
		defined.base = m.eval(e.X)
	}
	for _, member := range e.List {
		switch {
		case member.Op != OpField:
			m.exec(member)
		case member.Y != nil && member.Y.Op == OpFunction && !member.Y.is(Arrow):
			defined.methods[member.X.Text] = m.function(member.Y, value)
		case member.Y != nil && member.is(Static):
			m.field(value, member.X.Text).value = m.eval(member.Y)
		}
	}
	if e.is(Shared) {
		m.defineMethods(value)
	}
	return value
}

// defineMethods gives a class those that are written apart from it, in any file of its package.
func (m *Machine) defineMethods(of *Value) {
	own := m.currentModule()
	defer m.within(of.class)()
	for _, method := range own.methods[of.class.expr.Text] {
		m.file, m.scope = method.file, m.topOf(own, method.file)
		of.class.methods[method.name] = m.function(method.expr, of)
	}
}

// lineage returns a class and those of its bases that are in sight, then the first that is not.
func lineage(of *Value) (classes []*Value, foreign *Value) {
	for ; of != nil && of.Kind == Class && len(classes) < maxBases; of = of.class.base {
		classes = append(classes, of)
	}
	return classes, of
}

// construct makes an instance of a class.
func (m *Machine) construct(of *Value, call *Call) *Value {
	switch _, foreign := lineage(of); {
	case of.class.expr.is(Named | Struct):
		// It is a conversion. One to a struct keeps the fields, though not the methods.
		return call.Arg(0, "").Value
	case m.operationOf(foreign) == Dict:
		return m.dict(call)
	case of.class.expr.is(Obscure):
		return m.unknownCall(call)
	}
	instance := &Value{Kind: Instance, Span: call.Span, instanceOf: of, fields: &scope{}}
	m.setUp(of, instance, call)
	return instance
}

// setUp runs the constructor that a class has or inherits.
func (m *Machine) setUp(of, instance *Value, call *Call) {
	classes, foreign := lineage(of)
	for _, each := range classes {
		if constructor := each.class.methods[Constructor]; constructor != nil {
			m.applyMethod(constructor, instance, call)
			return
		}
		if each.class.expr.is(Record) {
			m.fillRecord(each, instance, call)
			return
		}
		m.initialiseFields(each, instance)
	}
	if m.operationOf(foreign) == Model {
		m.fillModel(classes, instance, call)
	} else if foreign != nil {
		base := *call
		base.Callee, base.Receiver, base.Method, base.New, base.Instance = foreign, nil, "", true, instance
		m.outside(&base)
	}
}

// constructBase follows super(…).
func (m *Machine) constructBase(super *Value, call *Call) *Value {
	if super.Kind != Instance || super.class == nil || super.Inner.Kind != Instance {
		return m.unknownCall(call)
	}
	m.setUp(super.class.base, super.Inner, call)
	return undefined()
}

func (m *Machine) applyMethod(method, self *Value, call *Call) *Value {
	return m.apply(bound(method, self), call)
}

// bound returns the one function that is a method of self.
func bound(method, self *Value) *Value {
	key := method.Span.Source.Path + "\x00" + formatNumber(float64(method.Span.Start))
	return derive(self, key, func() *Value {
		return &Value{Kind: Function, Span: method.Span, closure: method.closure, Inner: self}
	})
}

// initialiseFields gives an instance the fields that its class declares with a value.
func (m *Machine) initialiseFields(of, instance *Value) {
	if instance.fields == nil || !m.spend(len(of.class.expr.List)) || m.calls >= maxCallDepth {
		return
	}
	outer := m.place
	m.file, m.scope = of.class.file, &scope{parent: of.class.scope, function: true}
	m.calls++
	m.declare(m.scope, "this").value = instance
	for _, member := range of.class.expr.List {
		if member.Op == OpField && member.Y != nil && !member.is(Static) && of.class.methods[member.X.Text] == nil {
			value := m.eval(member.Y)
			// A subclass sets its fields last, so one that is there already may win.
			if field := m.field(instance, member.X.Text); field.value == nil {
				m.set(field, value)
			} else {
				m.set(field, opaque(value, field.value))
			}
		}
	}
	m.calls--
	m.place = outer
}

// looseInstance returns an instance made with unknown arguments.
func (m *Machine) looseInstance(of *Value, call *Call) *Value {
	if of.class.loose == nil {
		of.class.loose = &Value{Kind: Instance, Span: of.Span, instanceOf: of, fields: &scope{}, loose: true}
		m.setUp(of, of.class.loose, call)
	}
	return of.class.loose
}

// classMember reads a field or method of an instance, a class or "super".
func (m *Machine) classMember(holder *Value, name string) *Value {
	holder = cmp.Or(m.promoter(holder, name, 0), holder)
	self, of := holder, holder
	switch {
	case holder.Kind == Instance && holder.class != nil:
		self, of = holder.Inner, holder.class.base
	case holder.Kind == Instance:
		of = holder.instanceOf
	}
	if field := holder.fields.names[name]; field != nil && field.value != nil {
		return loosen(self, m.get(field))
	}
	classes, _ := lineage(of)
	for _, each := range classes {
		if field := each.fields.names[name]; field != nil {
			return loosen(self, m.get(field))
		}
		method := each.class.methods[name]
		switch {
		case method == nil:
			continue
		case method.closure.expr.is(Getter):
			return loosen(self, m.applyMethod(method, self, m.callWith(holder.Span, false)))
		case m.language().ExplicitReceiver && (self.Kind == Class || method.closure.expr.is(Static)):
			return method
		}
		return bound(method, self)
	}
	return derive(self, "."+name, func() *Value { return &Value{From: self, Text: name} })
}

// loosen doubts what is read from an instance that code that is not analysed may have set up further.
func loosen(self, value *Value) *Value {
	if !self.loose || self.Kind != Instance {
		return value
	}
	return value.across(func(v *Value) *Value {
		if v.scalar() {
			return &Value{}
		}
		v.Open = v.Open || v.collection()
		return v
	})
}
