package script

// scope holds variables: those of a block or function, or the fields of an instance.
type scope struct {
	parent *scope
	names  map[string]*variable
	// wholes are the modules whose every name is taken in.
	wholes   []*variable
	function bool
	module   *module // on a file's top scope, and on that of its exports
	// pending, if set, declares a name on its first use, or returns nil.
	pending func(name string) *variable
}

type variable struct {
	// value is nil until the first assignment.
	value  *Value
	serial int
	writes int
	frame  *frame
	// lazy gives an import its value when it is first read.
	lazy    func() *Value
	loading bool
}

// write is an assignment that a branch may have to take back.
type write struct {
	variable *variable
	old      *Value
}

// own returns a variable of this very scope, or nil.
func (s *scope) own(name string) *variable {
	found := s.names[name]
	if found == nil && s.pending != nil {
		return s.pending(name)
	}
	return found
}

func (s *scope) find(name string) *variable {
	for ; s != nil; s = s.parent {
		if found := s.own(name); found != nil {
			return found
		}
	}
	return nil
}

func (m *Machine) declare(in *scope, name string) *variable {
	if in.names == nil {
		in.names = map[string]*variable{}
	}
	declared := &variable{serial: m.next(), frame: m.frame}
	in.names[name] = declared
	return declared
}

// field returns the variable for a field, which outlives the function that sets it.
func (m *Machine) field(of *Value, name string) *variable {
	found := of.fields.own(name)
	if found == nil {
		found = m.declare(of.fields, name)
		found.frame = nil
		m.publish(found)
	}
	return found
}

// postpone returns a variable that takes the value of e when first read.
func (m *Machine) postpone(into *variable, e *Expr) *variable {
	return m.postponeAt(place{file: m.file, scope: m.scope, frame: m.frame}, into, e)
}

func (m *Machine) postponeAt(at place, into *variable, e *Expr) *variable {
	into.lazy = func() *Value {
		outer := m.place
		m.place = at
		defer func() { m.place = outer }()
		return m.eval(e)
	}
	return into
}

func (m *Machine) get(v *variable) *Value {
	if lazy := v.lazy; lazy != nil {
		v.lazy, v.loading = nil, true
		v.value = lazy()
		v.loading = false
	}
	switch value := v.value; {
	case value == nil:
		return &Value{}
	case v.serial < m.deadSince && (value.Kind < External || value.Kind == Instance):
		m.inspect(value)
		return &Value{}
	case v.serial < m.lateSince && v.writes > 1:
		m.inspect(value)
		return opaque(value)
	}
	v.value.reads++
	return m.context.see(v.value)
}

func (m *Machine) set(v *variable, value *Value) {
	if v.serial < m.deadSince {
		return
	}
	if m.branches > 0 {
		m.journal = append(m.journal, write{v, v.value})
	}
	v.value, v.lazy = value, nil
	v.writes++
}

func (m *Machine) lookup(name string) *Value {
	top := m.scope
	for in := m.scope; in != nil; in = in.parent {
		if found := in.own(name); found != nil {
			return m.get(found)
		}
		if in.function && in.module != nil {
			top = in
		}
	}
	language := m.language()
	switch {
	case language.Globals[name] != 0:
		return m.global(language.Globals[name])
	case language.Exports != ExportStatements:
		if found := m.exported(top, name, 0); found != nil {
			return found
		}
	case language.CommonJS && name == "module":
		return m.commonJS()
	case language.CommonJS && name == "exports":
		return m.member(m.commonJS(), name)
	case name == "this":
		return &Value{}
	}
	return &Value{Kind: External, Path: []string{"", name}}
}

// target returns the variable that an assignment of the given mode writes.
func (m *Machine) target(name *Expr, mode Flags) *variable {
	if mode&Let != 0 {
		return m.declare(m.scope, name.Text)
	}
	in := m.scope
	if mode&Var != 0 && !name.is(Outer) {
		for !in.function {
			in = in.parent
		}
		if found := in.own(name.Text); found != nil {
			return found
		}
		return m.declare(in, name.Text)
	}
	if found := in.find(name.Text); found != nil {
		return found
	}
	for in.parent != nil {
		in = in.parent
	}
	return m.declare(in, name.Text)
}

// bind assigns a value to a name, a member or a pattern of them.
func (m *Machine) bind(pattern *Expr, given Entry, mode Flags) {
	value := given.Value
	switch pattern = pattern.bare(); pattern.Op {
	case OpName:
		m.set(m.target(pattern, mode), m.copyStruct(value))
	case OpPointee:
		if pointer := m.eval(pattern.X); pointer.mayBe(Instance) || pointer.mayBe(Object) {
			escape(pointer)
		} else {
			m.bind(pattern.X, given, mode)
		}
	case OpMember:
		holder, key := m.eval(pattern.X), m.eval(pattern.Y)
		given.KeySpan, given.Value = m.span(pattern.Y), m.copyStruct(value)
		m.store(holder, key, given)
	case OpDefault, OpAssign:
		given.Value = m.orDefault(value, pattern.Y)
		m.bind(pattern.X, given, mode)
	case OpArray:
		for i, item := range pattern.List {
			if item.Op == OpSpread {
				for _, rest := range pattern.List[i:] {
					m.bind(rest, Entry{Value: opaque(value)}, mode)
				}
				break
			}
			m.bind(item, Entry{Value: m.item(value, i)}, mode)
		}
	case OpObject:
		m.bindObject(pattern, value, mode)
	case OpSpread:
		m.bind(pattern.X, given, mode)
	}
}

func (m *Machine) bindObject(pattern *Expr, value *Value, mode Flags) {
	var taken []string
	certain := true
	for _, item := range pattern.List {
		switch {
		case item.Op == OpSpread && certain && value.is(Object) && m.spend(len(value.Entries)+len(taken)):
			m.bind(item.X, Entry{Value: value.Without(taken...)}, mode)
		case item.Op == OpField && item.X.Op == OpString:
			taken = append(taken, item.X.Text)
			m.bind(item.Y, Entry{Value: m.member(value, item.X.Text)}, mode)
		case item.Op == OpField:
			certain = false
			m.bind(item.Y, Entry{Value: opaque(value)}, mode)
		default:
			m.bind(item, Entry{Value: opaque(value)}, mode)
		}
	}
}

// orDefault returns the value, or that of fallback where it is undefined.
func (m *Machine) orDefault(value *Value, fallback *Expr) *Value {
	switch {
	case value.Kind == Undefined:
		return m.eval(fallback)
	case value.Kind == Unknown && value.Type == 0 && value.Identity().Tag == nil && !value.Carried,
		value.Kind == Choice && !m.language().NullIsAbsent:
		return Either(value, m.eval(fallback))
	}
	return value
}

// forgetAssigned makes unknown the variables that a loop's body assigns, since
// a later round sees what an earlier one left.
func (m *Machine) forgetAssigned(body *Expr, in *scope) {
	body.walk(func(e *Expr) bool {
		m.steps--
		if e.Op == OpAssign && !e.is(Let) || e.Op == OpUpdate && e.Y.bare().Op != OpArray {
			e.X.eachBound(func(name string) {
				switch found := in.find(name); {
				case found == nil || found.value == nil:
				case e.is(Grows) && (found.value.Absent() || found.value.is(List)):
					longer := m.appended(found.value, nil, found.value.Span)
					longer.sparse = true
					m.set(found, longer)
				case !found.value.Absent():
					m.set(found, opaque(found.value))
				}
			})
		}
		return e.Op != OpFunction
	})
}
