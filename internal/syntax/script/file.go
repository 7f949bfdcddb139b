package script

import (
	"slices"
	"sync"

	"pulumi-k8s-lsp/internal/syntax"
)

// File is a parsed source. It is immutable, so machines may share it.
//
// Its imports and exports are kept by name, apart from the statements, so that
// a machine pays only for those that it uses.
type File struct {
	Source   *syntax.Source
	Language *Language
	// Problem is the limit that ended the parse, if any. Mistakes of syntax are
	// left to the language's own tools.
	Problem *syntax.Problem
	// Reassigned are the names whose Shared declarations the file's code may change.
	Reassigned []string

	// all has every statement, and body those that run in order.
	all, body []*Expr
	// imports, exports and shared give each name's value.
	imports, exports, shared map[string]*Expr
	// published are the variables that are exported.
	published []string
	// wholes are the modules whose every name is taken in, if they are many.
	wholes []*Expr
	loads  func() []*Expr
}

// fewWholes is how many modules are quicker to search for a name than to index.
const fewWholes = 8

// NewFile returns the file of a source's statements, and gives the source its dialect.
func NewFile(source *syntax.Source, language *Language, statements []*Expr) *File {
	source.Dialect = Dialect{language}
	f := &File{Source: source, Language: language, all: statements}
	f.loads = sync.OnceValue(f.findLoads)
	note := func(table *map[string]*Expr, name string, value *Expr) {
		if *table == nil {
			*table = map[string]*Expr{}
		}
		(*table)[name] = value
	}
	for e, isEarly := range f.statements {
		switch {
		case e.is(Shared) && e.Op == OpAssign:
			note(&f.shared, e.X.Text, e.Y)
		case e.is(Shared), isEarly && e.Op == OpImport:
		case isEarly && e.Op == OpAssign:
			note(&f.imports, e.X.Text, e.Y)
		case isEarly && e.Op == OpExport:
			if note(&f.exports, e.Text, e.X); e.X.Op == OpName {
				f.published = append(f.published, e.X.Text)
			}
		case isEarly && e.Op == OpImportAll:
			f.wholes = append(f.wholes, e)
		default:
			f.body = append(f.body, e)
		}
	}
	if len(f.wholes) <= fewWholes {
		f.body, f.wholes = slices.Concat(f.wholes, f.body), nil
	}
	return f
}

// statements yields each one, and whether it is an import or export that takes effect before any other code.
func (f *File) statements(yield func(e *Expr, isEarly bool) bool) {
	leading := true
	for _, e := range f.all {
		links := e.is(Lazy) || e.Op == OpImportAll
		leading = leading && (links || e.Op == OpString)
		if !yield(e, links && (leading || e.is(Hoisted))) {
			return
		}
	}
}

// findLoads returns the imports that run as the file starts.
func (f *File) findLoads() (loads []*Expr) {
	used := map[string]bool{}
	if f.Language.DropsUnusedImports {
		f.walk(func(e *Expr) bool {
			if e.Op == OpName {
				used[e.Text] = true
			}
			return e.Op != OpAssign || !e.is(Lazy)
		})
	}
	for e, isEarly := range f.statements {
		switch {
		case !isEarly:
		case e.Op == OpImport:
			loads = append(loads, e)
		case e.Op != OpAssign:
			loads = append(loads, e.X)
		case used[e.X.Text] || !f.Language.DropsUnusedImports:
			loads = append(loads, e.Y)
		}
	}
	return loads
}

func (f *File) walk(visit func(*Expr) bool) {
	for _, statement := range f.all {
		statement.walk(visit)
	}
}

// Imports returns the name of every module that the file may import.
func (f *File) Imports() (modules []string) {
	f.walk(func(e *Expr) bool {
		if module := f.imported(e); module != "" {
			modules = append(modules, module)
		} else if f.Language.Submodules && e.Op == OpMember && e.X.Op == OpImport {
			modules = append(modules, submodule(e.X.Text, e.Y.Text))
		}
		return true
	})
	slices.Sort(modules)
	return slices.Compact(modules)
}

// imported returns the module that an expression is, or "".
func (f *File) imported(e *Expr) string {
	switch {
	case e == nil:
	case e.Op == OpImport:
		return e.Text
	case e.Op == OpCall && len(e.List) == 1 && e.List[0].Op == OpString && e.X.Op == OpName && f.Language.Functions[e.X.Text] == Require:
		return e.List[0].Text
	}
	return ""
}

// ImportedAs returns the name under which the file has a whole module whose own name passes a test, or "".
func (f *File) ImportedAs(isWanted func(module string) bool) string {
	for _, e := range f.all {
		if e.Op == OpAssign && e.X.Op == OpName && f.imported(e.Y) != "" && isWanted(f.imported(e.Y)) {
			return e.X.Text
		}
	}
	return ""
}

// Package is what one import names: a file, or several that share their declarations. It is immutable.
type Package struct {
	Path  string
	Files []*File

	// declarers has nil for a name whose value cannot be told from its declaration.
	declarers map[string]*File
	methods   map[string][]method
}

// method is one that is written apart from its class.
type method struct {
	file *File
	name string
	expr *Expr
}

// NewPackage returns the package of some files, of which there must be one at least.
func NewPackage(path string, files ...*File) *Package {
	p := &Package{Path: path, Files: files}
	if files[0].Language.Exports != ExportDeclarations {
		return p
	}
	p.declarers, p.methods = map[string]*File{}, map[string][]method{}
	for _, file := range files {
		for name := range file.shared {
			// Files for different platforms may each declare it.
			if _, isTaken := p.declarers[name]; isTaken {
				p.declarers[name] = nil
			} else {
				p.declarers[name] = file
			}
		}
		for _, e := range file.all {
			if e.is(Shared) && e.Op == OpField {
				p.methods[e.Text] = append(p.methods[e.Text], method{file, e.X.Text, e.Y})
			}
		}
	}
	for _, file := range files {
		for _, name := range file.Reassigned {
			if declarer := p.declarers[name]; declarer != nil && declarer.shared[name].is(Var) {
				p.declarers[name] = nil
			}
		}
	}
	return p
}
