package script

import (
	"slices"

	"pulumi-k8s-lsp/internal/syntax"
)

// Call is a call, as a host sees it.
type Call struct {
	// Callee is what is called. For a method it is that member of Receiver.
	Callee, Receiver *Value
	Method           string
	// Args is the list of positional arguments, Keywords the object of the others.
	Args, Keywords *Value
	// New marks a call with that keyword, or of a base class's constructor. The
	// latter has the Instance that it sets up.
	New      bool
	Instance *Value
	// Span is the whole call, and CalleeSpan what stands before its arguments.
	Span, CalleeSpan syntax.Span
	Context          *Context
	// Dead marks a call that the known values never reach.
	Dead bool
	// Imported marks a call that another file makes as it loads.
	Imported bool
	// Repeated marks a call that a loop makes once for each item of an unknown list.
	Repeated bool

	machine *Machine
	expr    *Expr
	// operation is what the language says that the method does, or 0.
	operation Operation
	// serial is the moment at which the host got the call.
	serial int
	// settled counts the leading arguments whose positions are certain.
	settled int
}

// Arg returns the argument at a position, or the keyword with a name.
func (c *Call) Arg(position int, name string) *Entry {
	if position >= 0 && position < c.settled {
		return c.Args.Entries[position]
	}
	if entry := c.Keywords.Entry(name); entry != nil {
		return entry
	}
	if c.Args.Open && position >= 0 || c.Keywords.Open && name != "" {
		return &Entry{Value: opaque(c.Args, c.Keywords)}
	}
	return &Entry{Value: undefined()}
}

// values returns all the arguments that are in sight.
func (c *Call) values() []*Value {
	var values []*Value
	for _, entry := range slices.Concat(c.Args.Entries, c.Keywords.Entries) {
		values = append(values, entry.Value)
	}
	return values
}

// Later returns the result of a function that a library calls at some later
// time, with the given arguments and perhaps unknown others.
func (c *Call) Later(function *Value, args ...*Value) *Value {
	m := c.machine
	if function.Kind != Function {
		return &Value{}
	}
	result, late := &Value{}, m.lateSince
	m.lateSince = m.next()
	m.maybe(&Value{}, true, func() { result = m.apply(function, m.callWith(c.Span, true, args...)) })
	m.lateSince = late
	return result
}

// Now returns the result of a function that a library calls at once.
func (c *Call) Now(function *Value, args ...*Value) *Value {
	if function.Kind != Function {
		return &Value{}
	}
	return c.machine.apply(function, c.machine.callWith(c.Span, true, args...))
}

// closure is a function with the scope that it was made in.
type closure struct {
	expr    *Expr
	file    *File
	scope   *scope
	context *Context
	// class is set for a method.
	class *Value
}

func (m *Machine) function(e *Expr, class *Value) *Value {
	made := &closure{expr: e, file: m.file, scope: m.scope, context: m.context, class: class}
	if m.file == m.entry && !m.isProgram && !m.defined[e] {
		m.defined[e] = true
		m.unseen = append(m.unseen, made)
	}
	return &Value{Kind: Function, Span: m.span(e), closure: made}
}

// callWith makes up a call with the given arguments, and perhaps unknown others.
func (m *Machine) callWith(at syntax.Span, open bool, args ...*Value) *Call {
	call := &Call{
		Args: &Value{Kind: List, Open: open}, Keywords: &Value{Kind: Object, Open: open},
		Span: at, CalleeSpan: at, machine: m, settled: len(args),
	}
	for _, arg := range args {
		call.Args.Entries = append(call.Args.Entries, &Entry{Value: arg})
	}
	return call
}

func (m *Machine) call(e *Expr) *Value {
	call := &Call{New: e.is(New), Span: m.span(e), CalleeSpan: m.span(e.X), machine: m, expr: e}
	callee := e.X.bare()
	if callee.Op == OpMember && callee.Y.Op == OpString && !callee.is(Zeroed) {
		call.Receiver, call.Method = m.pass(callee.X), callee.Y.Text
		if call.operation = m.language().Methods[call.Method]; call.operation != Push {
			m.inspect(call.Receiver)
		}
		if call.Receiver.Kind == Object && (m.language().Dictionaries && !call.Receiver.Keywords || call.Receiver.Entry(call.Method) == nil) {
			call.Callee = &Value{}
		} else {
			call.Callee = m.member(call.Receiver, call.Method)
		}
	} else {
		call.Callee = m.eval(callee)
	}

	var positional, keywords []*Expr
	for _, arg := range e.List {
		if arg.Op == OpField || arg.Op == OpSpread && arg.is(Keys) {
			keywords = append(keywords, arg)
		} else {
			positional = append(positional, arg)
		}
	}
	call.Args, call.Keywords = m.list(e, positional), m.object(e, keywords)
	call.Keywords.literal.keywords, call.Args.Open = true, call.Args.Open || call.Args.sparse
	m.spreadResults(call.Args)
	call.settled = len(call.Args.Entries)
	if spread := slices.IndexFunc(positional, func(arg *Expr) bool { return arg.Op == OpSpread }); spread >= 0 && call.Args.Open {
		call.settled = spread
	}
	if callee.Op == OpName && callee.Text == "super" {
		return m.constructBase(call.Callee, call)
	}
	return m.dispatch(call)
}

// spreadResults makes several arguments of a lone one that is the results of another call.
func (m *Machine) spreadResults(args *Value) {
	if len(args.Entries) != 1 {
		return
	}
	only, results := args.Entries[0], 0
	for _, leaf := range only.Value.Leaves() {
		if leaf.tuple {
			results = len(leaf.Entries)
		}
	}
	for i := range results {
		args.Entries = append(args.Entries[:i], &Entry{Value: m.item(only.Value, i), Written: only.Written})
	}
}

func (m *Machine) dispatch(call *Call) *Value {
	// Of "x?.f()" only the case that calls matters.
	if call.Callee.Kind == Choice {
		if present := slices.DeleteFunc(call.Callee.Leaves(), (*Value).Absent); len(present) == 1 {
			call.Callee = present[0]
		}
	}
	switch callee := call.Callee; {
	case callee.Kind == Function:
		return m.apply(callee, call)
	case callee.Kind == Class:
		return m.construct(callee, call)
	case callee.Absent():
		return &Value{}
	}
	result := m.builtin(call)
	if result == nil {
		result = m.outside(call)
	}
	m.hand(call, result)
	return result
}

// outside hands a call to the host, or else to unknown code.
func (m *Machine) outside(call *Call) *Value {
	if result := m.askHost(call); result != nil {
		return result
	}
	if result := m.knownMethod(call); result != nil {
		return result
	}
	return m.unknownCall(call)
}

func (m *Machine) askHost(call *Call) *Value {
	call.Context, call.Dead, call.Imported = m.context, m.deadSince > 0, m.importing
	call.Repeated, call.serial = m.round != nil && m.round == m.context, m.next()
	return m.host.Call(call)
}

func (m *Machine) unknownCall(call *Call) *Value {
	operands := call.values()
	if call.Receiver != nil {
		operands = append(operands, call.Receiver)
	}
	result := computed(syntax.Unknown, operands...)
	m.inspect(call.Args)
	m.inspect(call.Keywords)
	escape(call.Args)
	escape(call.Keywords)
	// An unknown method of a struct is that of something which it embeds.
	if call.Receiver != nil && !call.Receiver.isStruct() {
		escape(call.Receiver)
	}
	for _, operand := range operands {
		if operand.Kind == Function && !m.entered[operand.closure.expr] {
			call.Later(operand)
		}
	}
	return result
}

// apply follows a call into a function.
func (m *Machine) apply(function *Value, call *Call) *Value {
	made := function.closure
	if made.expr.is(Obscure) || m.calls >= maxCallDepth || m.steps <= 0 || function.visiting {
		if function.Inner != nil {
			escape(pointerTo(function.Inner))
		}
		return m.unknownCall(&Call{Args: call.Args, Keywords: call.Keywords, Span: call.Span, machine: m})
	}
	function.visiting = true
	defer func() { function.visiting = false }()
	return m.enter(made, function.Inner, call)
}

// enter runs a function's body. Self is the instance or class of a method.
func (m *Machine) enter(made *closure, self *Value, call *Call) *Value {
	if m.deadSince == 0 {
		m.entered[made.expr] = true
	}
	outer := m.place
	m.file, m.scope, m.frame = made.file, &scope{parent: made.scope, function: true}, &frame{}
	m.calls++
	parameters := made.expr.List
	switch explicit := m.language().ExplicitReceiver; {
	case explicit && self != nil && len(parameters) > 0 && parameters[0].Op == OpName:
		receiver := aliasOf(self, !parameters[0].is(ByPointer))
		m.declare(m.scope, parameters[0].Text).value, parameters = m.copyStruct(receiver), parameters[1:]
	case !explicit && !made.expr.is(Arrow):
		if self == nil {
			self = opaque(call.Receiver)
		}
		m.declare(m.scope, "this").value = self
	}
	if made.class != nil && self != nil {
		m.declare(m.scope, "super").value = &Value{Kind: Instance, Inner: self, class: made.class.class, fields: &scope{}}
	}
	m.bindParameters(parameters, self, call)
	if made.expr.Text == Constructor && self != nil && made.class != nil {
		m.initialiseFields(made.class, self)
	}
	if m.exec(made.expr.Y) < returned {
		m.give(undefined())
	}
	result := m.frame.result
	m.calls--
	m.place = outer
	if result == nil {
		return &Value{}
	}
	m.readers.results[made.expr] = append(m.readers.results[made.expr], result)
	return result
}

func (m *Machine) bindParameters(parameters []*Expr, self *Value, call *Call) {
	mode, position := Let, 0
	if m.language().FunctionScopes {
		mode = Var
	}
	var named []string
	for _, parameter := range parameters {
		name := parameter
		if name.Op == OpDefault {
			name = name.X
		}
		var given Entry
		switch {
		case parameter.Op == OpSpread && parameter.is(Keys):
			given.Value = call.Keywords.Without(named...)
			given.Value.literal = nil
		case parameter.Op == OpSpread:
			given.Value = &Value{Kind: List, Span: call.Span, Open: call.Args.Open}
			if position >= 0 {
				given.Value.Entries = slices.Clone(call.Args.Entries[min(position, call.settled):])
			}
			position = -1
		default:
			given = *call.Arg(position, name.Text)
			if given.Written.Source != nil && !given.Written.Holds(given.Value.Span) {
				given.Value.reads--
			}
			given.Value = carried(given.Value, given.Written)
			if named = append(named, name.Text); position >= 0 {
				position++
			}
		}
		reach(given.Value, func(v *Value) bool {
			first := !v.argument
			v.argument = true
			return first
		})
		m.bind(parameter, given, mode)
		if parameter.is(Property) && name.Op == OpName && self != nil && self.fields != nil {
			m.set(m.field(self, name.Text), m.lookup(name.Text))
		}
	}
}

// survey goes through a function that no code in sight calls.
func (m *Machine) survey(made *closure) {
	m.place = place{file: made.file, scope: made.scope, frame: &frame{}, context: made.context, lateSince: m.next()}
	call := m.callWith(made.file.Source.Span(made.expr.Start, made.expr.End), true)
	m.maybe(&Value{}, true, func() {
		var self *Value
		if made.class != nil && !made.expr.is(Static) {
			if self = m.looseInstance(made.class, call); m.entered[made.expr] {
				return
			}
		} else if made.class != nil && !m.language().ExplicitReceiver {
			self = made.class
		}
		m.enter(made, self, call)
	})
}
