// Package golang turns Go's own syntax tree into the model of package script. It needs no
// toolchain and no modules, and so has no types but those that the source spells out.
// A statement with a mistake of syntax is unknown, and leaves the rest usable.
//
// It knows nothing of Kubernetes or Pulumi.
package golang

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"pulumi-k8s-lsp/internal/syntax"
	"pulumi-k8s-lsp/internal/syntax/script"
)

type expr = script.Expr

// converter builds the model of one file.
type converter struct {
	source *syntax.Source
	// mistakes are the offsets of the mistakes of syntax, ascending, and broken the statements that have them.
	mistakes []int
	broken   map[ast.Node]bool
	problem  *syntax.Problem
	depth    int
	function *function
	// iota is the position of the constant that is being declared.
	iota       int
	reassigned []string
}

// Parse reads a source. The language is Language, with any notation that a library adds.
func Parse(source *syntax.Source, language *script.Language) *script.File {
	tree, mistakes := parse(source.Text)
	c := &converter{source: source, function: &function{}}
	for _, mistake := range mistakes {
		if strings.Contains(mistake.Msg, "nesting depth") {
			c.problem = script.TooDeep(source.Span(0, 0))
		}
		c.mistakes = append(c.mistakes, mistake.Pos.Offset)
	}
	slices.Sort(c.mistakes)
	var statements []*expr
	if c.problem == nil {
		c.findBroken(tree)
		statements = c.declarations(tree)
	}
	if c.problem != nil {
		statements = nil
	}
	file := script.NewFile(source, language, statements)
	slices.Sort(c.reassigned)
	file.Problem, file.Reassigned = c.problem, slices.Compact(c.reassigned)
	return file
}

func (c *converter) offset(pos token.Pos) int {
	return min(max(int(pos)-base, 0), len(c.source.Text))
}

// at gives an expression the extent of a node.
func (c *converter) at(node ast.Node, e *expr) *expr {
	e.Start = c.offset(node.Pos())
	e.End = max(e.Start, c.offset(node.End()))
	return e
}

// enter counts a level of nesting, and reports whether it is within the limit.
func (c *converter) enter(node ast.Node) bool {
	// A level of a value takes an address, a literal and a field.
	if c.depth++; c.depth > 3*syntax.MaxDepth && c.problem == nil {
		start := c.offset(node.Pos())
		c.problem = script.TooDeep(c.source.Span(start, start))
	}
	return c.problem == nil
}

func (c *converter) leave() { c.depth-- }

// findBroken marks, for each mistake, the innermost statement around it and the last that starts
// before it. The parser reports a bracket too many only after the statement that it ends early.
func (c *converter) findBroken(tree *ast.File) {
	if len(c.mistakes) == 0 {
		return
	}
	var simple []ast.Node
	ast.Inspect(tree, func(node ast.Node) bool {
		switch node.(type) {
		case *ast.AssignStmt, *ast.ExprStmt, *ast.ReturnStmt, *ast.ValueSpec, *ast.TypeSpec:
			simple = append(simple, node)
		}
		return true
	})
	c.broken = map[ast.Node]bool{}
	var around []ast.Node
	next := 0
	for _, mistake := range c.mistakes {
		for ; next < len(simple) && c.offset(simple[next].Pos()) <= mistake; next++ {
			around = append(around, simple[next])
		}
		if next > 0 {
			c.broken[simple[next-1]] = true
		}
		for len(around) > 0 && c.offset(around[len(around)-1].End()) < mistake {
			around = around[:len(around)-1]
		}
		if len(around) > 0 {
			c.broken[around[len(around)-1]] = true
		}
	}
}

// hasMistake reports whether there is one between two offsets.
func (c *converter) hasMistake(start, end int) bool {
	i, _ := slices.BinarySearch(c.mistakes, start)
	return i < len(c.mistakes) && c.mistakes[i] <= end
}

// unknownOver returns a value that may change whatever half-typed text names.
func (c *converter) unknownOver(node ast.Node) *expr {
	broken := &expr{Op: script.OpBroken}
	ast.Inspect(node, func(inner ast.Node) bool {
		if ident, isName := inner.(*ast.Ident); isName {
			broken.List = append(broken.List, c.at(ident, name(ident.Name)))
		}
		return true
	})
	return c.at(node, broken)
}

func name(text string) *expr { return &expr{Op: script.OpName, Text: text} }

func opaque(operands ...*expr) *expr { return &expr{Op: script.OpOpaque, List: operands} }

func block(statements ...*expr) *expr {
	return &expr{Op: script.OpBlock, List: slices.DeleteFunc(statements, func(e *expr) bool { return e == nil })}
}

func assign(flags script.Flags, pattern, value *expr) *expr {
	return &expr{Op: script.OpAssign, Flags: flags, X: pattern, Y: value}
}

func binary(x *expr, operator string, y *expr) *expr {
	return &expr{Op: script.OpBinary, Text: operator, X: x, Y: y, Start: x.Start, End: max(x.End, y.End)}
}
