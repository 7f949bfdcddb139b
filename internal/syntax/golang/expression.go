package golang

import (
	"go/ast"
	"go/token"
	"strconv"

	"pulumi-k8s-lsp/internal/syntax/script"
)

func (c *converter) expression(e ast.Expr) *expr {
	if e == nil || !c.enter(e) {
		return opaque()
	}
	defer c.leave()
	return c.at(e, c.convert(e))
}

func (c *converter) expressions(list []ast.Expr) (all []*expr) {
	for _, e := range list {
		all = append(all, c.expression(e))
	}
	return all
}

func (c *converter) convert(e ast.Expr) *expr {
	switch e := e.(type) {
	case *ast.Ident:
		return c.identifier(e)
	case *ast.BasicLit:
		return literal(e)
	case *ast.CompositeLit:
		return c.composite(e, e.Type)
	case *ast.FuncLit:
		return c.functionOf(e, e.Type, e.Body, c.offset(e.End()))
	case *ast.ParenExpr:
		return &expr{Op: script.OpGroup, X: c.expression(e.X)}
	case *ast.TypeAssertExpr:
		return &expr{Op: script.OpGroup, X: c.expression(e.X)}
	case *ast.SelectorExpr:
		return &expr{Op: script.OpMember, X: c.expression(e.X), Y: c.at(e.Sel, &expr{Op: script.OpString, Text: e.Sel.Name})}
	case *ast.IndexExpr:
		return &expr{Op: script.OpMember, Flags: script.Zeroed, X: c.expression(e.X), Y: c.expression(e.Index)}
	case *ast.IndexListExpr:
		return &expr{Op: script.OpGroup, X: c.expression(e.X)}
	case *ast.SliceExpr:
		return opaque(c.expression(e.X))
	case *ast.StarExpr:
		return &expr{Op: script.OpPointee, X: c.expression(e.X)}
	case *ast.CallExpr:
		return c.call(e)
	case *ast.UnaryExpr:
		return c.unary(e)
	case *ast.BinaryExpr:
		return operation(c.expression(e.X), e.Op, c.expression(e.Y))
	}
	return opaque()
}

func (c *converter) identifier(ident *ast.Ident) *expr {
	switch ident.Name {
	case "nil":
		return &expr{Op: script.OpNull}
	case "true", "false":
		return &expr{Op: script.OpBool, Text: ident.Name}
	case "iota":
		// It is computed, so that no fix rewrites it as a literal.
		return binary(script.NumberExpr(strconv.Itoa(c.iota)), "+", script.NumberExpr("0"))
	}
	return name(ident.Name)
}

func literal(e *ast.BasicLit) *expr {
	if e.Kind == token.INT || e.Kind == token.FLOAT {
		return script.NumberExpr(e.Value)
	}
	if text, err := strconv.Unquote(e.Value); e.Kind == token.STRING && err == nil {
		return &expr{Op: script.OpString, Text: text}
	}
	return opaque()
}

func (c *converter) unary(e *ast.UnaryExpr) *expr {
	operand := c.expression(e.X)
	switch e.Op {
	case token.AND:
		c.noteChanged(e.X)
		return &expr{Op: script.OpAddress, X: operand}
	case token.NOT:
		return &expr{Op: script.OpNot, X: operand}
	case token.SUB:
		return script.Negative(operand)
	}
	return opaque(operand)
}

func operation(x *expr, operator token.Token, y *expr) *expr {
	switch operator {
	case token.EQL, token.NEQ:
		if x.Op == script.OpNull || y.Op == script.OpNull {
			return binary(x, operator.String(), y)
		}
		return binary(x, operator.String()+"=", y)
	case token.ADD, token.SUB, token.MUL, token.LAND, token.LOR, token.LSS, token.LEQ, token.GTR, token.GEQ:
		return binary(x, operator.String(), y)
	}
	return opaque(x, y)
}

// composite converts a literal of a type, which for an item may be the one that its collection implies, or nil.
func (c *converter) composite(e *ast.CompositeLit, t ast.Expr) *expr {
	if pointer, isPointer := t.(*ast.StarExpr); isPointer && e.Type == nil {
		return &expr{Op: script.OpAddress, X: c.at(e, c.composite(e, pointer.X))}
	}
	var implied ast.Expr
	switch t := t.(type) {
	case *ast.ArrayType:
		implied = t.Elt
	case *ast.MapType:
		implied = t.Value
	}
	item := func(value ast.Expr) *expr {
		inner, isLiteral := value.(*ast.CompositeLit)
		if !isLiteral || inner.Type != nil || !c.enter(value) {
			return c.expression(value)
		}
		defer c.leave()
		return c.at(value, c.composite(inner, implied))
	}
	whole := &expr{Op: script.OpComposite, X: c.typeOf(t), List: make([]*expr, 0, len(e.Elts))}
	for _, element := range e.Elts {
		if field, isKeyed := element.(*ast.KeyValueExpr); isKeyed {
			whole.List = append(whole.List, c.at(field, &expr{Op: script.OpField, X: c.expression(field.Key), Y: item(field.Value)}))
		} else {
			whole.List = append(whole.List, item(element))
		}
	}
	return whole
}

func (c *converter) call(e *ast.CallExpr) *expr {
	switch callee := ast.Unparen(e.Fun).(type) {
	case *ast.Ident:
		if made := c.allocation(callee.Name, e); made != nil {
			return made
		}
		if callee.Name == "delete" && len(e.Args) > 0 {
			c.noteChanged(e.Args[0])
		}
	case *ast.SelectorExpr:
		// A method may change its receiver.
		c.noteChanged(callee.X)
	case *ast.MapType, *ast.InterfaceType:
		if len(e.Args) == 1 {
			return &expr{Op: script.OpGroup, X: c.expression(e.Args[0])}
		}
	}
	call := &expr{Op: script.OpCall, X: c.expression(e.Fun), List: c.expressions(e.Args)}
	for _, argument := range call.List {
		if argument.Op == script.OpAddress {
			argument.Flags |= script.ByPointer
		}
	}
	if last := len(call.List) - 1; e.Ellipsis.IsValid() && last >= 0 {
		call.List[last] = c.at(e.Args[last], &expr{Op: script.OpSpread, X: call.List[last]})
	}
	return call
}

// allocation converts a call of make or new, and returns nil for any other.
func (c *converter) allocation(function string, e *ast.CallExpr) *expr {
	if len(e.Args) == 0 || function != "make" && function != "new" {
		return nil
	}
	t := c.typeOf(e.Args[0])
	if function == "new" {
		if t.Op == script.OpType {
			return opaque(c.expression(e.Args[0]))
		}
		return &expr{Op: script.OpAddress, X: &expr{Op: script.OpZero, X: t}}
	}
	made := &expr{Op: script.OpComposite, Flags: script.Obscure, X: t}
	// A slice with a length has items already. For a map that is only its room, which is not worth telling apart.
	if len(e.Args) > 1 && c.expression(e.Args[1]).Text != "0" && t.Text != string(script.MapShape) {
		made.Flags |= script.Partial
	}
	return made
}

// results converts an expression that gives several values.
func (c *converter) results(e ast.Expr) *expr {
	value := c.expression(e)
	switch ast.Unparen(e).(type) {
	case *ast.CallExpr:
		return value
	case *ast.IndexExpr:
		if value.Op == script.OpMember {
			return &expr{Op: script.OpArray, List: []*expr{value, binary(value.Y, "in", value.X)}}
		}
	}
	// After an assertion that may fail, the value is not known to be the operand.
	return opaque(value)
}

// noteChanged records that the variable at the root of an expression may change.
func (c *converter) noteChanged(e ast.Expr) {
	for {
		switch inner := e.(type) {
		case *ast.Ident:
			c.reassigned = append(c.reassigned, inner.Name)
			return
		case *ast.SelectorExpr:
			e = inner.X
		case *ast.IndexExpr:
			e = inner.X
		case *ast.StarExpr:
			e = inner.X
		case *ast.ParenExpr:
			e = inner.X
		default:
			return
		}
	}
}
