package script

import "strings"

// module is what a file gives to those that import it, besides its fields.
type module struct {
	exports *scope
	// common is CommonJS's module object, if the file uses it.
	common *Value
}

// load runs a file's top level, once.
func (m *Machine) load(file *File) *Value {
	if loaded := m.modules[file.Source.Path]; loaded != nil {
		return loaded
	}
	own := &module{exports: &scope{}}
	top := &scope{function: true, module: own}
	loaded := &Value{Kind: Module, fields: own.exports}
	if file.Language == Python {
		loaded.fields = top
	}
	m.modules[file.Source.Path] = loaded

	outer, journal, branches := m.place, m.journal, m.branches
	m.place = place{file: file, scope: top, frame: &frame{module: own}, importing: file != m.entry}
	m.journal, m.branches = nil, 0
	m.statements(file.Body)
	m.publishModule(file, top)
	if own.common != nil {
		loaded = m.member(own.common, "exports")
		m.modules[file.Source.Path] = loaded
	}
	m.place, m.journal, m.branches = outer, journal, branches
	return loaded
}

func (m *Machine) importModule(from *File, name string) *Value {
	file, library := m.host.Import(from, name)
	switch {
	case file != nil && file.Problem == nil:
		loaded := m.load(file)
		if file.Language == Python && loaded.Text == "" {
			loaded.Text, loaded.importer = name, from
		}
		return loaded
	case library != nil:
		return &Value{Kind: External, Path: library}
	}
	return &Value{}
}

// moduleMember returns what a module exports under a name.
func (m *Machine) moduleMember(loaded *Value, name string) *Value {
	if found := m.exported(loaded.fields, name, 0); found != nil {
		return found
	}
	if name == "default" && !m.python() {
		// The default import of a CommonJS module is all of it.
		return loaded
	}
	if loaded.importer != nil {
		// The name may be a module inside a Python package.
		if inner := m.importModule(loaded.importer, submodule(loaded.Text, name)); inner.Kind == Module {
			return inner
		}
	}
	return &Value{}
}

// submodule returns the name of a module inside a Python package.
func submodule(pkg, name string) string {
	if strings.HasSuffix(pkg, ".") {
		return pkg + name
	}
	return pkg + "." + name
}

// maxReexports bounds a chain of modules that pass on all of each other's names.
const maxReexports = 6

// exported finds a name among a scope's own and those of the modules that it takes whole.
func (m *Machine) exported(in *scope, name string, depth int) *Value {
	if found := in.names[name]; found != nil && !found.loading {
		return m.get(found)
	}
	for i := len(in.wholes) - 1; i >= 0 && depth < maxReexports && m.spend(1); i-- {
		switch whole := m.get(in.wholes[i]); {
		case whole.Kind == Module:
			if found := m.exported(whole.fields, name, depth+1); found != nil {
				return found
			}
		case whole.Kind == External && m.host.Exports(whole.Path, name):
			return m.member(whole, name)
		}
	}
	return nil
}

// commonJS returns the "module" object of the current file.
func (m *Machine) commonJS() *Value {
	top := m.scope
	for top.module == nil {
		top = top.parent
	}
	if top.module.common == nil {
		top.module.common = &Value{Kind: Instance, fields: &scope{}}
		m.declare(top.module.common.fields, "exports").value = &Value{Kind: Module, fields: top.module.exports}
	}
	return top.module.common
}
