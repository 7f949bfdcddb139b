package script

import "pulumi-k8s-lsp/internal/syntax"

// Host tells a machine about the world outside a file.
type Host interface {
	// Import returns the file that a module's name leads to from a file.
	// Otherwise it returns the module's path as a library.
	Import(from *File, module string) (file *File, library []string)
	// Exports reports whether a library that is imported whole has the name.
	Exports(library []string, name string) bool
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
	entry   *File
	modules map[string]*Value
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
}

// frame is one call of a function, or one module's top level.
type frame struct {
	result   *Value
	building building
	module   *module
}

// NewMachine returns a machine for a file.
func NewMachine(host Host, file *File) *Machine {
	return &Machine{
		host: host, entry: file, modules: map[string]*Value{},
		steps:   baseSteps + stepsPerByte*len(file.Source.Text),
		defined: map[*Expr]bool{}, entered: map[*Expr]bool{}, built: map[*Expr]bool{}, read: map[*Expr]bool{}, uses: map[*Expr][]*syntax.Node{},
		readers: readers{roots: map[*Expr]bool{}, results: map[*Expr][]*Value{}, placed: map[*Expr]int{}},
	}
}

// Run goes through the file, and then through each of its functions that
// nothing called, with unknown arguments.
func (m *Machine) Run() {
	m.load(m.entry)
	for i := 0; i < len(m.unseen); i++ {
		if function := m.unseen[i]; !m.entered[function.expr] {
			m.survey(function)
		}
	}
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

func (m *Machine) python() bool { return m.file.Language == Python }
