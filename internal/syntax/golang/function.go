package golang

import (
	"go/ast"
	"go/token"
	"strings"

	"pulumi-k8s-lsp/internal/syntax/script"
)

// function is what the statements of one need to know of it.
type function struct {
	// results has their names, which are "" if they have none.
	results      []string
	returnsError bool
	// failing is set within a branch that is taken on an error.
	failing bool
	// breaks counts the statements that leave the innermost switch or loop early.
	breaks  int
	hasGoto bool
}

// functionOf converts a function whose text may reach as far as end.
func (c *converter) functionOf(node ast.Node, signature *ast.FuncType, body *ast.BlockStmt, end int) *expr {
	outer, own := c.function, &function{}
	c.function = own
	defer func() { c.function = outer }()
	converted := c.at(node, &expr{Op: script.OpFunction, Flags: script.Arrow, Y: block()})
	eachField(signature.Params, func(text string, t ast.Expr) {
		parameter := name(text)
		if _, isVariadic := t.(*ast.Ellipsis); isVariadic {
			parameter = &expr{Op: script.OpSpread, X: parameter}
		}
		converted.List = append(converted.List, parameter)
	})
	eachField(signature.Results, func(text string, t ast.Expr) {
		own.results, own.returnsError = append(own.results, text), isName(t, "error")
		if text != "" {
			converted.Y.List = append(converted.Y.List, assign(script.Let, name(text), &expr{Op: script.OpZero, X: c.typeOf(t)}))
		}
	})
	if body != nil {
		converted.Y.List = append(converted.Y.List, c.statements(body.List)...)
	}
	// A mistake may have cut off the statement that gives the result.
	givesValue := len(own.results) > 1 || len(own.results) == 1 && !own.returnsError
	if body == nil || own.hasGoto || givesValue && c.hasMistake(converted.Start, end) {
		converted.Flags |= script.Obscure
	}
	return converted
}

func eachField(fields *ast.FieldList, visit func(name string, t ast.Expr)) {
	if fields == nil {
		return
	}
	for _, field := range fields.List {
		if len(field.Names) == 0 {
			visit("", field.Type)
		}
		for _, ident := range field.Names {
			visit(ident.Name, field.Type)
		}
	}
}

func isName(e ast.Expr, text string) bool {
	ident, ok := e.(*ast.Ident)
	return ok && ident.Name == text
}

// returning converts a return. One that gives an error is a throw, since its other results are not meant to be used.
// A caller still cannot know that there is no error.
func (c *converter) returning(s *ast.ReturnStmt) *expr {
	own, values := c.function, c.expressions(s.Results)
	if own.returnsError && own.fails(s.Results) {
		return &expr{Op: script.OpThrow, X: opaque(values...)}
	}
	if len(values) == 0 {
		for _, result := range own.results {
			values = append(values, name(result))
		}
	}
	if last := len(values) - 1; own.returnsError && len(values) == len(own.results) {
		values[last] = opaque(values[last])
	}
	switch len(values) {
	case 0:
		return &expr{Op: script.OpReturn}
	case 1:
		return &expr{Op: script.OpReturn, X: values[0]}
	}
	return &expr{Op: script.OpReturn, X: c.at(s, &expr{Op: script.OpArray, Flags: script.Tuple, List: values})}
}

func (f *function) fails(results []ast.Expr) bool {
	if len(results) == 0 {
		return f.failing
	}
	last := results[len(results)-1]
	if len(results) != len(f.results) || isName(last, "nil") {
		return false
	}
	if call, isCall := last.(*ast.CallExpr); isCall && (typeName(call.Fun) == "Errorf" || dotted(call.Fun) == "errors.New") {
		return true
	}
	return f.failing || len(results) > 1 && isName(results[0], "nil")
}

// dotted returns a name with its package, if it is no more than that.
func dotted(e ast.Expr) string {
	if selector, ok := e.(*ast.SelectorExpr); ok {
		if pkg, ok := selector.X.(*ast.Ident); ok {
			return pkg.Name + "." + selector.Sel.Name
		}
		return ""
	}
	return typeName(e)
}

// testsError reports whether a condition is like "err != nil".
func testsError(condition ast.Expr) bool {
	test, ok := condition.(*ast.BinaryExpr)
	return ok && test.Op == token.NEQ && isName(test.Y, "nil") && strings.Contains(strings.ToLower(typeName(test.X)), "err")
}

// endsProgram reports whether an expression is a call that never returns.
func endsProgram(e ast.Expr) bool {
	call, isCall := e.(*ast.CallExpr)
	if !isCall {
		return false
	}
	callee := dotted(call.Fun)
	return callee == "panic" || callee == "os.Exit" || strings.HasPrefix(callee, "log.Fatal") || strings.HasPrefix(callee, "log.Panic")
}
