package script

import (
	"path"
	"slices"
	"strings"
)

// module is one package in one run.
type module struct {
	*Package
	value   *Value
	exports *scope
	// tops has the scope of each file that has been entered.
	tops  map[*File]*scope
	frame *frame
	// serial dates the names that are declared on first use.
	serial int
	// common is CommonJS's module object, if the file uses it.
	common *Value
	// wholes has those of a file's many wholes that have been asked for a name.
	wholes map[*Expr]*variable
}

// load runs a package's top level, once.
func (m *Machine) load(pkg *Package) *module {
	if loaded := m.modules[pkg.Path]; loaded != nil {
		return loaded
	}
	own := &module{Package: pkg, exports: &scope{}, tops: map[*File]*scope{}, serial: m.next()}
	own.frame, m.modules[pkg.Path] = &frame{module: own}, own
	file := pkg.Files[0]
	switch file.Language.Exports {
	case ExportStatements:
		own.exports.pending = func(name string) *variable { return m.declareLate(own, own.exports, name, file, file.exports[name]) }
	case ExportTopLevel:
		own.exports = m.topOf(own, file)
	case ExportDeclarations:
		own.exports.pending = func(name string) *variable { return m.declareShared(own, name) }
	}
	own.exports.module, own.value = own, &Value{Kind: Module, fields: own.exports}
	if file.Language.Exports == ExportDeclarations {
		return own
	}

	outer, journal, branches := m.place, m.journal, m.branches
	m.place = place{file: file, scope: m.topOf(own, file), frame: own.frame, importing: file != m.entry && !m.isProgram}
	m.journal, m.branches = nil, 0
	if m.isProgram {
		m.context = outer.context
		for _, imported := range file.loads() {
			m.preload(imported)
		}
	}
	m.statements(file.body)
	m.publishModule(file, m.scope)
	if own.common != nil {
		own.value = m.member(own.common, "exports")
	}
	m.place, m.journal, m.branches = outer, journal, branches
	return own
}

// topOf returns the outermost scope of one of a module's files.
func (m *Machine) topOf(own *module, file *File) *scope {
	top := own.tops[file]
	if top != nil {
		return top
	}
	top = &scope{function: true, module: own}
	top.pending = func(name string) *variable { return m.declareLate(own, top, name, file, file.imports[name]) }
	if file.Language.Exports == ExportDeclarations {
		top.parent = own.exports
	}
	own.tops[file] = top
	if m.isProgram {
		m.steps += stepsPerByte * len(file.Source.Text)
	}
	return top
}

// declareLate declares a name of a module as if that had been done as it loaded. It returns nil if value is.
func (m *Machine) declareLate(own *module, in *scope, name string, file *File, value *Expr) *variable {
	if value == nil {
		return nil
	}
	declared := m.declare(in, name)
	declared.serial, declared.frame = own.serial, own.frame
	return m.postponeAt(place{file: file, scope: m.topOf(own, file), frame: own.frame}, declared, value)
}

var unknownExpr = &Expr{Op: OpOpaque}

func (m *Machine) declareShared(own *module, name string) *variable {
	file, isDeclared := own.declarers[name]
	switch {
	case !isDeclared:
		return nil
	case file == nil:
		return m.declareLate(own, own.exports, name, own.Files[0], unknownExpr)
	}
	declared := m.declareLate(own, own.exports, name, file, file.shared[name])
	m.publish(declared)
	return declared
}

// preload runs the module that an import names, as a whole program does whether or not it reads the name.
func (m *Machine) preload(imported *Expr) {
	if !m.isProgram || m.deadSince > 0 {
		return
	}
	if imported.Op == OpImport {
		m.pass(imported)
	} else if imported.Op == OpMember && imported.X.Op == OpImport {
		if loaded := m.pass(imported.X); loaded.importer != nil && loaded.fields.own(imported.Y.Text) == nil {
			m.importModule(loaded.importer, submodule(loaded.Text, imported.Y.Text))
		}
	}
}

func (m *Machine) importModule(from *File, name string) *Value {
	pkg, library := m.host.Import(from, name)
	switch {
	case pkg == nil && library != nil:
		return &Value{Kind: External, Path: library}
	case pkg == nil || !m.mayLoad(pkg):
		return &Value{}
	}
	loaded := m.load(pkg).value
	if from.Language.Submodules && loaded.Text == "" {
		loaded.Text, loaded.importer = name, from
	}
	return loaded
}

func (m *Machine) mayLoad(pkg *Package) bool {
	switch file := pkg.Files[0]; {
	case m.modules[pkg.Path] != nil, file.Language.Exports == ExportDeclarations:
		return true
	case file.Problem != nil:
		return false
	case m.isProgram:
		return m.deadSince == 0
	case len(file.body) == 0:
		// It only passes on names, which costs nothing.
		return true
	}
	m.importsLeft--
	return m.importsLeft >= 0
}

// moduleMember returns what a module exports under a name.
func (m *Machine) moduleMember(loaded *Value, name string) *Value {
	if found := m.exported(loaded.fields, name, 0); found != nil {
		return found
	}
	if name == "default" && m.language().CommonJS {
		return loaded
	}
	if loaded.importer != nil {
		if inner := m.importModule(loaded.importer, submodule(loaded.Text, name)); inner.Kind == Module {
			return inner
		}
	}
	return &Value{}
}

// submodule returns the name of a module inside a package.
func submodule(pkg, name string) string {
	if strings.HasSuffix(pkg, ".") {
		return pkg + name
	}
	return pkg + "." + name
}

// exported finds a name among a scope's own and those of the modules that it takes whole.
func (m *Machine) exported(in *scope, name string, depth int) *Value {
	if found := in.own(name); found != nil && !found.loading {
		return m.get(found)
	}
	wholes := m.wholesThatMayHave(in, name)
	for i := len(wholes) - 1; i >= 0 && depth < maxReexports && m.spend(1); i-- {
		switch whole := m.get(wholes[i]); {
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

func (m *Machine) wholesThatMayHave(in *scope, name string) (wholes []*variable) {
	own := in.module
	if own == nil || in != own.exports || len(own.Files[0].wholes) == 0 {
		return in.wholes
	}
	file := own.Files[0]
	index := m.host.Reexports(file)
	candidates := index.unlisted
	if listed := index.byName[name]; listed != nil {
		candidates = []*Expr{listed}
	}
	for _, whole := range candidates {
		if own.wholes == nil {
			own.wholes = map[*Expr]*variable{}
		}
		if own.wholes[whole] == nil {
			own.wholes[whole] = m.postponeAt(place{file: file, scope: m.topOf(own, file), frame: own.frame}, &variable{}, whole)
		}
		wholes = append(wholes, own.wholes[whole])
	}
	return slices.Concat(wholes, in.wholes)
}

// currentModule returns the module of the code that is running.
func (m *Machine) currentModule() *module {
	top := m.scope
	for top.module == nil {
		top = top.parent
	}
	return top.module
}

// commonJS returns the "module" object of the current file.
func (m *Machine) commonJS() *Value {
	own := m.currentModule()
	if own.common == nil {
		own.common = &Value{Kind: Instance, fields: &scope{}}
		m.declare(own.common.fields, "exports").value = &Value{Kind: Module, fields: own.exports}
	}
	return own.common
}

func (m *Machine) global(global Global) *Value {
	switch {
	case global == OwnFile:
		return &Value{Kind: String, Text: m.file.Source.Path}
	case global == OwnFolder:
		return &Value{Kind: String, Text: path.Dir(m.file.Source.Path)}
	case m.isProgram && m.file == m.entry:
		return &Value{Kind: String, Text: "__main__"}
	}
	return &Value{}
}
