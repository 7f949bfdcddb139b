// Package script works out the values in programs without running them. Each parser yields
// one small model of expressions, with a Language that says what they mean, and one machine
// follows values through it: whatever it cannot be sure of is unknown. The values become
// syntax trees that can be edited in place.
//
// It knows nothing of Kubernetes or Pulumi, and reads no files: a Host says what
// imports lead to and what libraries do.
package script

import (
	"fmt"

	"pulumi-k8s-lsp/internal/syntax"
)

// TooDeep returns the problem of nesting that passes the limit at a span.
func TooDeep(at syntax.Span) *syntax.Problem {
	return &syntax.Problem{
		Fault: syntax.LimitExceeded, Span: at,
		Message: fmt.Sprintf("nesting is deeper than the limit of %d levels", syntax.MaxDepth),
	}
}

// Op is the form of an expression or statement.
type Op uint8

// The expressions, then the statements. Each comment names the fields in use.
const (
	OpOpaque    Op = iota // something unknown that only reads List
	OpBroken              // half-typed text, of which List was parsed
	OpUndefined           //
	OpNull                //
	OpBool                // Text
	OpNumber              // Text, in decimal
	OpString              // Text
	OpTemplate            // List of strings and holes
	OpHole                // X, which is nil if a format changes it
	OpName                // Text
	OpGroup               // X, with parentheses, casts or await around it
	OpObject              // List of fields and spreads
	OpArray               // List
	OpField               // key X, value Y; also a keyword argument, or a class member with its annotation in Text
	OpSpread              // X
	OpMember              // X[Y]
	OpCall                // X(List)
	OpFunction            // name Text, parameters List, body Y
	OpClass               // name Text, base X, members List
	OpDefault             // pattern X, which is Y when no value is given
	OpChoose              // X ? Y : Z
	OpBinary              // X Text Y, with JavaScript's operators
	OpNot                 // X
	OpAssign              // pattern X = Y
	OpUpdate              // X Text= Y, where that changes a collection in place
	OpDelete              // X
	OpImport              // the module named Text
	OpCollect             // what the loop X yields, as a list or under Keys as an object
	OpComposite           // a literal of the type X, with List of items or fields
	OpType                // a type with no name, whose Shape is Text
	OpZero                // the value that a variable of the type X starts with
	OpAddress             // a pointer to X
	OpPointee             // what X points to

	OpBlock     // List
	OpIf        // X, then Y, else Z
	OpAny       // at most one of List runs: the arms of a switch, a try and its handlers
	OpLoop      // for pattern X in Y, body Z; X and Y may be nil
	OpYield     // X, inside OpCollect
	OpReturn    // X
	OpJump      // break or continue
	OpThrow     // X
	OpExport    // X under the name Text
	OpImportAll // every name of module X: into the exports, or the scope that holds them
)

// Flags qualify an expression.
type Flags uint32

// The flags.
const (
	// Let binds an assignment's names in the block, Var in the function.
	Let Flags = 1 << iota
	Var
	// Outer marks a name that is declared global or nonlocal.
	Outer
	// Lazy marks an import, which is worked out when first read.
	Lazy
	// Partial marks a literal or call with a part that could not be parsed.
	Partial
	// New marks a call with that keyword.
	New
	// Keys marks a spread with **, and a loop or collection over keys.
	Keys
	// Shorthand marks a field that is written as its name alone.
	Shorthand
	// Arrow marks a function with no "this" of its own.
	Arrow
	// Static marks a member of the class rather than of its instances.
	Static
	// Getter marks a method that is read like a field.
	Getter
	// Obscure marks a function or class whose calls cannot be followed, such as a generator,
	// and a literal that is not written as one.
	Obscure
	// Property marks a constructor's parameter that also becomes a field.
	Property
	// Record marks a class whose constructor takes its fields.
	Record
	// Hoisted marks an assignment that runs before the rest of its block.
	Hoisted
	// Shared marks a declaration or method that all the files of a package see, in any order.
	Shared
	// Struct marks a class whose instances are copied unless they are behind a pointer.
	// Each of its fields has its type in Z.
	Struct
	// Named marks a class that only gives the type Z a name.
	Named
	// Embedded marks a field whose own members are those of its holder too.
	Embedded
	// ByPointer marks a receiver that is not copied, and an address that a call may write to.
	ByPointer
	// Zeroed marks the reading of a key whose absence gives some value of its type.
	Zeroed
	// Tuple marks the list of a function's several results.
	Tuple
	// Grows marks an assignment of a list with more items to the variable that held it.
	Grows
	// Tagged marks a template whose holes are handed to a function as they are.
	Tagged
	// Validated marks a field of a record that code that is not analysed may change.
	Validated
)

// Expr is an expression, a pattern or a statement.
type Expr struct {
	Op         Op
	Flags      Flags
	Start, End int
	Text       string
	X, Y, Z    *Expr
	List       []*Expr
}

func (e *Expr) is(flag Flags) bool { return e.Flags&flag != 0 }

// bare returns the expression without its parentheses and casts.
func (e *Expr) bare() *Expr {
	for e != nil && e.Op == OpGroup {
		e = e.X
	}
	return e
}

// walk visits e and what lies below it, as long as visit returns true. A chain
// of operators is as deep as it is long, so it does not recurse.
func (e *Expr) walk(visit func(*Expr) bool) {
	for pending := []*Expr{e}; len(pending) > 0; {
		next := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if next != nil && visit(next) {
			pending = append(append(pending, next.X, next.Y, next.Z), next.List...)
		}
	}
}
