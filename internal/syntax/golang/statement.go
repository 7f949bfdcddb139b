package golang

import (
	"go/ast"
	"go/token"
	"slices"

	"pulumi-k8s-lsp/internal/syntax/script"
)

func (c *converter) statements(list []ast.Stmt) (all []*expr) {
	for _, s := range list {
		if declaration, ok := s.(*ast.DeclStmt); ok {
			if general, ok := declaration.Decl.(*ast.GenDecl); ok {
				all = append(all, c.general(general, script.Let)...)
			}
		} else if converted := c.statement(s); converted != nil {
			all = append(all, converted)
		}
	}
	return all
}

// statement returns nil for one that does nothing.
func (c *converter) statement(s ast.Stmt) *expr {
	if s == nil || !c.enter(s) {
		return nil
	}
	defer c.leave()
	switch s := s.(type) {
	case *ast.ExprStmt:
		if c.broken[s] {
			return c.unknownOver(s)
		}
		if endsProgram(s.X) {
			return &expr{Op: script.OpThrow, X: c.expression(s.X)}
		}
		return c.expression(s.X)
	case *ast.AssignStmt:
		return c.assignment(s)
	case *ast.IncDecStmt:
		operator := token.ADD
		if s.Tok == token.DEC {
			operator = token.SUB
		}
		return c.update(s.X, operator, script.NumberExpr("1"))
	case *ast.ReturnStmt:
		if c.broken[s] {
			return &expr{Op: script.OpReturn, X: c.unknownOver(s)}
		}
		return c.returning(s)
	case *ast.BlockStmt:
		return block(c.statements(s.List)...)
	case *ast.IfStmt:
		return c.branch(s)
	case *ast.ForStmt:
		return c.loop(s)
	case *ast.RangeStmt:
		return c.rangeLoop(s)
	case *ast.SwitchStmt:
		return c.switchOf(s)
	case *ast.TypeSwitchStmt:
		return block(c.statement(s.Init), c.typeGuard(s.Assign), c.anyArm(s.Body))
	case *ast.SelectStmt:
		return c.anyArm(s.Body)
	case *ast.BranchStmt:
		return c.jump(s)
	case *ast.LabeledStmt:
		return c.statement(s.Stmt)
	case *ast.GoStmt:
		return &expr{Op: script.OpIf, X: opaque(), Y: c.expression(s.Call)}
	case *ast.DeferStmt:
		return &expr{Op: script.OpIf, X: opaque(), Y: c.expression(s.Call)}
	case *ast.SendStmt:
		return &expr{Op: script.OpCall, X: opaque(), List: []*expr{c.expression(s.Value)}}
	}
	return nil
}

func (c *converter) assignment(s *ast.AssignStmt) *expr {
	var mode script.Flags
	if s.Tok == token.DEFINE {
		mode = script.Let
	}
	targets := &expr{Op: script.OpArray, List: c.expressions(s.Lhs)}
	for _, target := range s.Lhs {
		if mode == 0 {
			c.noteChanged(target)
		}
	}
	switch {
	case c.broken[s] || len(s.Rhs) == 0:
		return assign(mode, targets, c.unknownOver(s))
	case s.Tok != token.DEFINE && s.Tok != token.ASSIGN:
		return c.update(s.Lhs[0], s.Tok+token.ADD-token.ADD_ASSIGN, c.expression(s.Rhs[0]))
	case len(s.Lhs) != len(s.Rhs):
		return assign(mode, targets, c.results(s.Rhs[0]))
	case len(s.Lhs) > 1:
		return assign(mode, targets, &expr{Op: script.OpArray, List: c.expressions(s.Rhs)})
	}
	if call, ok := s.Rhs[0].(*ast.CallExpr); ok && isName(call.Fun, "append") && len(call.Args) > 0 && isName(call.Args[0], targets.List[0].Text) {
		mode |= script.Grows
	}
	return assign(mode, targets.List[0], c.expression(s.Rhs[0]))
}

func (c *converter) update(target ast.Expr, operator token.Token, operand *expr) *expr {
	c.noteChanged(target)
	converted := c.expression(target)
	return assign(0, converted, operation(converted, operator, operand))
}

func (c *converter) branch(s *ast.IfStmt) *expr {
	before, own := c.statement(s.Init), c.function
	branch, failing := &expr{Op: script.OpIf, X: c.expression(s.Cond)}, own.failing
	own.failing = failing || testsError(s.Cond)
	branch.Y = c.statement(s.Body)
	own.failing = failing
	branch.Z = c.statement(s.Else)
	if before == nil {
		return branch
	}
	return block(before, branch)
}

func (c *converter) jump(s *ast.BranchStmt) *expr {
	switch s.Tok {
	case token.GOTO:
		c.function.hasGoto = true
		return nil
	case token.FALLTHROUGH:
		c.function.breaks++
		return nil
	case token.BREAK:
		c.function.breaks++
	}
	return &expr{Op: script.OpJump}
}

// loopBody converts one, whose breaks are its own.
func (c *converter) loopBody(body *ast.BlockStmt) *expr {
	breaks := c.function.breaks
	defer func() { c.function.breaks = breaks }()
	return block(c.statements(body.List)...)
}

func (c *converter) loop(s *ast.ForStmt) *expr {
	changed := len(c.reassigned)
	body := c.loopBody(s.Body)
	if counter, numbers := c.counting(s); counter != "" && !slices.Contains(c.reassigned[changed:], counter) {
		return &expr{Op: script.OpLoop, Flags: script.Let, X: name(counter), Y: numbers, Z: body}
	}
	return block(c.statement(s.Init), &expr{Op: script.OpLoop, Y: c.expression(s.Cond), Z: block(c.statement(s.Post), body)})
}

// counting returns the variable of a loop like "for i := a; i < b; i++", or "", and the numbers that it takes.
func (c *converter) counting(s *ast.ForStmt) (counter string, numbers *expr) {
	start, isAssignment := s.Init.(*ast.AssignStmt)
	test, isTest := s.Cond.(*ast.BinaryExpr)
	step, isStep := s.Post.(*ast.IncDecStmt)
	if !isAssignment || !isTest || !isStep || start.Tok != token.DEFINE || len(start.Rhs) != 1 || step.Tok != token.INC {
		return "", nil
	}
	counter = typeName(start.Lhs[0])
	if !isName(test.X, counter) || !isName(step.X, counter) || test.Op != token.LSS && test.Op != token.LEQ {
		return "", nil
	}
	end := c.expression(test.Y)
	if test.Op == token.LEQ {
		end = binary(end, "+", script.NumberExpr("1"))
	}
	return counter, c.at(test, &expr{Op: script.OpCall, X: name(countFunction), List: []*expr{c.expression(start.Rhs[0]), end}})
}

func (c *converter) rangeLoop(s *ast.RangeStmt) *expr {
	pairs := c.at(s.X, &expr{Op: script.OpCall, X: name(pairsFunction), List: []*expr{c.expression(s.X)}})
	loop := &expr{Op: script.OpLoop, X: &expr{Op: script.OpArray}, Y: pairs, Z: c.loopBody(s.Body)}
	if s.Tok == token.DEFINE {
		loop.Flags = script.Let
	}
	for _, variable := range []ast.Expr{s.Key, s.Value} {
		if variable != nil {
			loop.X.List = append(loop.X.List, c.expression(variable))
		}
	}
	return loop
}

// arms converts the bodies of a switch or select, and reports whether any is left early.
func (c *converter) arms(body *ast.BlockStmt) (arms []*expr, leftEarly bool) {
	breaks := c.function.breaks
	defer func() { c.function.breaks = breaks }()
	for _, clause := range body.List {
		var list []ast.Stmt
		switch clause := clause.(type) {
		case *ast.CaseClause:
			list = clause.Body
		case *ast.CommClause:
			list = append([]ast.Stmt{clause.Comm}, clause.Body...)
		}
		if len(list) > 0 {
			if last, ok := list[len(list)-1].(*ast.BranchStmt); ok && last.Tok == token.BREAK && last.Label == nil {
				list = list[:len(list)-1]
			}
		}
		arms = append(arms, block(c.statements(list)...))
	}
	return arms, c.function.breaks > breaks
}

// anyArm converts arms of which any, or none, may run.
func (c *converter) anyArm(body *ast.BlockStmt) *expr { return anyOf(c.arms(body)) }

func anyOf(arms []*expr, leftEarly bool) *expr {
	choice := &expr{Op: script.OpAny, List: append(arms, block())}
	if leftEarly {
		// A loop is what a break leaves in the model.
		return &expr{Op: script.OpLoop, Z: choice}
	}
	return choice
}

// typeGuard converts the "v := x.(type)" of a switch, after which v is not known to be x.
func (c *converter) typeGuard(guard ast.Stmt) *expr {
	converted := c.statement(guard)
	if converted != nil && converted.Op == script.OpAssign {
		converted.Y = opaque(converted.Y)
		return converted
	}
	return opaque(converted)
}

// switchOf converts a switch to a chain of conditions.
func (c *converter) switchOf(s *ast.SwitchStmt) *expr {
	subject, whole := name("switch"), block(c.statement(s.Init))
	if s.Tag != nil {
		whole.List = append(whole.List, assign(script.Let, subject, c.expression(s.Tag)))
	}
	arms, leftEarly := c.arms(s.Body)
	if leftEarly || len(arms) > maxChained {
		return block(append(whole.List, anyOf(arms, leftEarly))...)
	}
	var chain []*expr
	var otherwise *expr
	for i, clause := range s.Body.List {
		var test *expr
		for _, value := range c.expressions(clause.(*ast.CaseClause).List) {
			if s.Tag != nil {
				value = operation(subject, token.EQL, value)
			}
			if test != nil {
				value = binary(test, "||", value)
			}
			test = value
		}
		if test == nil {
			otherwise = arms[i]
		} else {
			chain = append(chain, &expr{Op: script.OpIf, X: test, Y: arms[i]})
		}
	}
	for _, branch := range slices.Backward(chain) {
		branch.Z, otherwise = otherwise, branch
	}
	return block(append(whole.List, otherwise)...)
}

// maxChained bounds the conditions that a switch becomes, since each nests within the last.
const maxChained = 64
