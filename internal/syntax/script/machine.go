package script

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
)

// Host tells a machine about the world outside a file.
type Host interface {
	// Import returns the package that a module's name leads to from a file.
	// Otherwise it returns the module's path as a library.
	Import(from *File, module string) (pkg *Package, library []string)
	// Reexports returns what FindReexports gives for a file.
	Reexports(*File) *Reexports
	// Exports reports whether a library that is imported whole has the name.
	Exports(library []string, name string) bool
	// Shape says what sort of type a name in a library is.
	Shape(path []string) Shape
	// Call returns the result of a call that the machine cannot follow. It
	// returns nil for unknown code, which may change its arguments.
	Call(*Call) *Value
}

// The limits of following. Past them, calls and loops give unknown values, and
// the rest of the file is still read once.
const (
	baseSteps    = 200_000
	stepsPerByte = 4
	maxCallDepth = 24
	maxUnrolled  = 64
	// maxNesting bounds the stack, across all calls and imports.
	maxNesting = 8 * syntax.MaxDepth
	// maxText bounds a computed string.
	maxText = 1 << 16
)

// Machine follows the values of one file, and of the files that it imports.
type Machine struct {
	host    Host
	pkg     *Package
	entry   *File
	modules map[string]*module
	// isProgram means that the entry file runs with all that it imports, rather than by itself.
	isProgram   bool
	importsLeft int
	place
	steps, nesting, calls int
	serial                int
	journal               []write
	branches              int
	unseen                []*closure
	defined, entered      map[*Expr]bool

	// What the trees and their edits need to know.
	nodes   int
	problem *syntax.Problem
	built   map[*Expr]bool // the calls whose keywords are in a tree
	read    map[*Expr]bool // the entries that are read by name
	// uses has the nodes that each entry became. Only fixes need it, so the nodes wait in unsorted until one does.
	uses     map[*Expr][]*syntax.Node
	unsorted []*syntax.Node
	readers  readers
}

// place is where the machine is. A call or an import puts it aside.
type place struct {
	file    *File
	scope   *scope
	frame   *frame
	context *Context
	// deadSince is nonzero in code that the known values never reach: variables
	// older than this serial read as unknown there.
	deadSince int
	// lateSince is nonzero in a function that runs at an unknown time: older
	// variables read as unknown if they ever changed.
	lateSince int
	importing bool
	// round is the context at the top of the innermost loop that may run any number of times.
	round *Context
}

// frame is one call of a function, or one module's top level.
type frame struct {
	result   *Value
	building building
	module   *module
}

// NewMachine returns a machine for one of a package's files.
func NewMachine(host Host, pkg *Package, file *File) *Machine {
	return &Machine{
		host: host, pkg: pkg, entry: file, modules: map[string]*module{}, place: place{file: file},
		steps:   baseSteps + stepsPerByte*len(file.Source.Text),
		defined: map[*Expr]bool{}, entered: map[*Expr]bool{}, built: map[*Expr]bool{}, read: map[*Expr]bool{}, uses: map[*Expr][]*syntax.Node{},
		readers: readers{roots: map[*Expr]bool{}, results: map[*Expr][]*Value{}, placed: map[*Expr]int{}},
	}
}

// RunAlone goes through the file, and then through each of its functions that nothing called, with
// unknown arguments. It runs a module only when a name from it is read, and at most maxImports beyond
// as many as the file has imports, so that all the files of a project together take linear time.
func (m *Machine) RunAlone(maxImports int) {
	m.importsLeft = maxImports + len(m.entry.imports)
	own := m.load(m.pkg)
	for _, e := range m.entry.all {
		if e.is(Shared) {
			// A method has its class's name.
			m.moduleMember(own.value, cmp.Or(e.Text, e.X.Text))
		}
	}
	for i := 0; i < len(m.unseen); i++ {
		if function := m.unseen[i]; !m.entered[function.expr] {
			m.survey(function)
		}
	}
}

// RunProgram runs the file as a program starts: with every module that it imports, each once.
// Then it calls the export with the given name, if that is a function.
func (m *Machine) RunProgram(main string) {
	m.isProgram = true
	own := m.load(m.pkg)
	m.place = place{file: m.entry, scope: m.topOf(own, m.entry), frame: own.frame}
	function := own.value
	if function.Kind == Module && main != "" {
		function = m.moduleMember(function, main)
	}
	if function.Kind == Function {
		m.apply(function, m.callWith(function.Span, true))
	}
}

// Files returns those whose code has taken part.
func (m *Machine) Files() (files []*File) {
	for _, own := range m.modules {
		files = slices.AppendSeq(files, maps.Keys(own.tops))
	}
	slices.SortFunc(files, func(a, b *File) int { return strings.Compare(a.Source.Path, b.Source.Path) })
	return files
}

// spend reports whether there are steps left for optional work, and takes them.
func (m *Machine) spend(steps int) bool {
	if m.steps < steps {
		return false
	}
	m.steps -= steps
	return true
}

func (m *Machine) next() int {
	m.serial++
	return m.serial
}

func (m *Machine) span(e *Expr) syntax.Span { return m.file.Source.Span(e.Start, e.End) }

func (m *Machine) language() *Language { return m.file.Language }
