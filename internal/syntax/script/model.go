// Package script works out the values in TypeScript, JavaScript and Python
// programs without running them. Both parsers yield one small model of
// expressions, and one machine follows values through it: whatever it cannot be
// sure of is unknown. The values become syntax trees that can be edited in place.
//
// It knows nothing of Kubernetes or Pulumi, and reads no files: a Host says what
// imports lead to and what libraries do.
package script

import (
	"fmt"

	"pulumi-k8s-lsp/internal/syntax"
)

// Language is where the two languages' meanings differ.
type Language uint8

// The languages. TypeScript without its types is JavaScript.
const (
	JavaScript Language = iota
	Python
)

// File is a parsed source. It is immutable, so machines may share it.
type File struct {
	Source   *syntax.Source
	Language Language
	Body     []*Expr
	// Problem is the limit that ended the parse, if any. Mistakes of syntax are
	// left to the language's own tools.
	Problem *syntax.Problem
}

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
	OpField               // key X, value Y; also a keyword argument or a class member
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
	OpUpdate              // X Text= Y in Python, which changes a collection in place
	OpDelete              // X
	OpImport              // the module named Text
	OpCollect             // what the loop X yields, as a list or under Keys as an object

	OpBlock     // List
	OpIf        // X, then Y, else Z
	OpAny       // at most one of List runs: the arms of a switch, a try and its handlers
	OpLoop      // for pattern X in Y, body Z; X and Y may be nil
	OpYield     // X, inside OpCollect
	OpReturn    // X
	OpJump      // break or continue
	OpThrow     // X
	OpExport    // X under the name Text
	OpImportAll // every name of module X: into scope in Python, into the exports in JavaScript
)

// Flags qualify an expression.
type Flags uint16

// The flags.
const (
	// Let binds an assignment's names in the block, Var in the function.
	Let Flags = 1 << iota
	Var
	// Outer marks a name that Python declares global or nonlocal.
	Outer
	// Lazy marks an import's assignment, which is worked out when first read.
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
	// Obscure marks a function or class whose calls cannot be followed, such as a generator.
	Obscure
	// Property marks a constructor's parameter that also becomes a field.
	Property
	// Record marks a class whose constructor takes its fields.
	Record
	// Hoisted marks an assignment that runs before the rest of its block.
	Hoisted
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
