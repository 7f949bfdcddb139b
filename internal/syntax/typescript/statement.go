package typescript

import "pulumi-k8s-lsp/internal/syntax/script"

func (p *parser) statements() []*expr {
	var list []*expr
	for p.Kind() != script.End {
		first := p.At
		if list = p.statement(list); p.At == first {
			p.Next()
		}
	}
	return list
}

func (p *parser) block() *expr {
	start, block := p.Start(), &expr{Op: script.OpBlock}
	if !p.Is("{") {
		return p.Broken(start)
	}
	p.bracketed(func() {
		if closed := p.Inside(func() { block.List = p.statements() }); !closed {
			block.List = p.statements()
		}
	})
	return p.Finish(start, block)
}

// single parses the one statement that is the body of another.
func (p *parser) single() *expr {
	return &expr{Op: script.OpBlock, List: p.statement(nil)}
}

// statement appends what one statement comes to.
func (p *parser) statement(list []*expr) []*expr {
	defer p.Leave()
	if !p.Enter() {
		return list
	}
	switch word, next := p.Ahead(0), p.Peek(1); {
	case word == ";":
		p.Next()
		return list
	case word == "{":
		return append(list, p.block())
	case word == "@":
		p.decorators()
		return p.statement(list)
	case word == "import" && p.Ahead(1) != "(" && p.Ahead(1) != ".":
		return p.imports(list)
	case word == "export":
		return p.exports(list)
	case p.Kind() == script.Word && p.Ahead(1) == ":" && word != "default":
		p.At += 2
		return p.statement(list)
	case word == "const" || word == "var" || (word == "let" || word == "using") && (next.Kind == script.Word || next.Kind == script.Opener):
		if p.Ahead(1) == "enum" {
			p.Next()
			return append(list, p.enum())
		}
		return p.declarations(list)
	}
	if declaration, found := p.declaration(); found {
		if declaration != nil {
			list = append(list, declaration)
		}
		return list
	}
	if control := p.control(); control != nil {
		return append(list, control)
	}
	return append(list, p.ended(p.sequence))
}

// ended parses an expression that must end its statement.
func (p *parser) ended(parse func() *expr) *expr {
	start, mistakes := p.Start(), p.Mistakes
	e := parse()
	if p.Eat(";") || p.Kind() == script.End || p.Peek(0).NewLine {
		if p.Mistakes == mistakes {
			return e
		}
	}
	return p.Broken(start, e)
}

func declare(mode script.Flags, pattern, value *expr) *expr {
	return &expr{Op: script.OpAssign, Flags: mode, X: pattern, Y: value}
}

func name(text string) *expr { return &expr{Op: script.OpName, Text: text} }

func (p *parser) mode() script.Flags {
	if p.Next() == "var" {
		return script.Var
	}
	return script.Let
}

func (p *parser) declarations(list []*expr) []*expr {
	first, mistakes, mode := len(list), p.Mistakes, p.mode()
	for more := true; more; more = p.Eat(",") {
		assign := declare(mode, p.pattern(), nil)
		p.Eat("!")
		if p.annotation(); p.Eat("=") {
			assign.Y = p.assignment()
		}
		list = append(list, assign)
	}
	// Text that is left over may belong to a literal that was closed too early.
	if !p.Eat(";") && p.Kind() != script.End && !p.Peek(0).NewLine || p.Mistakes > mistakes {
		for _, assign := range list[first:] {
			assign.Y = p.Broken(p.Start(), assign.Y)
		}
	}
	return list
}

// declaration parses a function, class, enum or type, if one starts here. A type gives nil.
func (p *parser) declaration() (declared *expr, found bool) {
	named := p.Peek(1).Kind == script.Word && !p.Peek(1).NewLine
	switch word := p.Ahead(0); {
	case word == "function" || word == "async" && p.Ahead(1) == "function":
		function := p.function()
		if function.Y == nil {
			return nil, true
		}
		own := name(function.Text)
		function.Text = ""
		return declare(script.Let|script.Hoisted, own, function), true
	case word == "class" || word == "abstract" && p.Ahead(1) == "class":
		class := p.class()
		return declare(script.Let, name(class.Text), class), true
	case word == "enum" && named:
		return p.enum(), true
	case word == "type" && named:
		p.At += 2
		if p.typeArguments(); p.Eat("=") {
			p.skipType()
		}
		return nil, true
	case word == "declare" && named:
		for p.Next(); p.Kind() != script.End && !p.Peek(0).NewLine; {
			p.Skip()
		}
		return nil, true
	case word == "interface" && named:
		p.At += 2
		for p.typeArguments(); p.Eat("extends") || p.Eat(","); {
			p.skipType()
		}
		p.Skip()
		return nil, true
	case (word == "namespace" || word == "module") && named:
		p.Next()
		own := name(p.Next())
		for p.Eat(".") {
			p.Next()
		}
		body := &expr{Op: script.OpFunction, Flags: script.Arrow, Y: p.block()}
		return declare(script.Let, own, &expr{Op: script.OpOpaque, X: body}), true
	}
	return nil, false
}

func (p *parser) enum() *expr {
	p.Next()
	own, start := name(p.Next()), p.Start()
	members := &expr{Op: script.OpObject}
	p.Items(members, func() *expr {
		start := p.Start()
		member := &expr{Op: script.OpField, X: p.key(), Y: &expr{Op: script.OpOpaque}}
		if p.Eat("=") {
			member.Y = p.assignment()
		}
		return p.Finish(start, member)
	})
	return declare(script.Let, own, p.Finish(start, members))
}

// control parses a statement that directs the flow, or returns nil.
func (p *parser) control() *expr {
	switch p.Ahead(0) {
	case "if":
		p.Next()
		branch := &expr{Op: script.OpIf, X: p.condition(), Y: p.single()}
		if p.Eat("else") {
			branch.Z = p.single()
		}
		return branch
	case "for":
		return p.forLoop()
	case "while":
		p.Next()
		return &expr{Op: script.OpLoop, Y: p.condition(), Z: p.single()}
	case "do":
		p.Next()
		loop := &expr{Op: script.OpLoop, Z: p.single()}
		if p.Eat("while") {
			loop.Y = p.condition()
		}
		return loop
	case "switch":
		return p.switchStatement()
	case "try":
		return p.try()
	case "return", "throw":
		statement := &expr{Op: script.OpReturn}
		if p.Next() == "throw" {
			statement.Op = script.OpThrow
		}
		if !p.Eat(";") && p.Kind() != script.End && !p.Peek(0).NewLine {
			statement.X = p.ended(p.sequence)
		}
		return statement
	case "break", "continue":
		if p.Next(); p.Kind() == script.Word && !p.Peek(0).NewLine {
			p.Next()
		}
		p.Eat(";")
		return &expr{Op: script.OpJump}
	}
	return nil
}

func (p *parser) condition() *expr {
	if !p.Is("(") {
		return p.Broken(p.Start())
	}
	return p.parenthesized()
}

func (p *parser) forLoop() *expr {
	p.Next()
	p.Eat("await")
	loop := &expr{Op: script.OpLoop}
	var before, each []*expr
	p.Inside(func() {
		head := p.At
		if p.Is("const") || p.Is("let") || p.Is("var") {
			loop.Flags = p.mode()
		}
		if p.Kind() == script.Word && (p.Ahead(1) == "of" || p.Ahead(1) == "in") || loop.Flags != 0 && p.FollowsGroup("of") {
			if loop.X = p.pattern(); p.Next() == "in" {
				loop.Flags |= script.Keys
			}
			loop.Y = p.sequence()
			return
		}
		p.At, p.noIn = head, true
		before = p.statement(nil)
		p.noIn = false
		each = p.statements()
	})
	loop.Z = &expr{Op: script.OpBlock, List: append(each, p.single())}
	return &expr{Op: script.OpBlock, List: append(before, loop)}
}

// switchStatement becomes a chain of conditions. An arm that runs on into the next is read alone.
func (p *parser) switchStatement() *expr {
	p.Next()
	subject := p.newTemporary()
	whole := &expr{Op: script.OpBlock, List: []*expr{declare(script.Let, subject, p.condition())}}
	var arms []*expr
	var otherwise *expr
	p.Inside(func() {
		for p.Kind() != script.End {
			var test *expr
			isDefault := false
			for p.Is("case") || p.Is("default") {
				if p.Next() == "default" {
					isDefault = true
				} else if equal := (&expr{Op: script.OpBinary, Text: "===", X: subject, Y: p.arm(p.sequence)}); test == nil {
					test = equal
				} else {
					test = &expr{Op: script.OpBinary, Text: "||", X: test, Y: equal}
				}
				p.Eat(":")
			}
			if body := p.caseBody(); isDefault || test == nil {
				otherwise = body
			} else {
				arms = append(arms, &expr{Op: script.OpIf, X: test, Y: body})
			}
		}
	})
	for i := len(arms) - 1; i >= 0; i-- {
		arms[i].Z, otherwise = otherwise, arms[i]
	}
	if otherwise != nil {
		whole.List = append(whole.List, otherwise)
	}
	return whole
}

func (p *parser) caseBody() *expr {
	body := &expr{Op: script.OpBlock}
	for p.Kind() != script.End && !p.Is("case") && !p.Is("default") {
		first := p.At
		if body.List = p.statement(body.List); p.At == first {
			p.Next()
		}
	}
	// The break that ends an arm leaves only the switch.
	for last := body; len(last.List) > 0; {
		end := len(last.List) - 1
		if last.List[end].Op == script.OpJump {
			last.List = last.List[:end]
			break
		}
		if last = last.List[end]; last.Op != script.OpBlock {
			break
		}
	}
	return body
}

func (p *parser) try() *expr {
	p.Next()
	arms := &expr{Op: script.OpAny, List: []*expr{p.block()}}
	if p.Eat("catch") {
		handler := &expr{Op: script.OpBlock}
		if p.Is("(") {
			p.Inside(func() {
				handler.List = append(handler.List, declare(script.Let, p.pattern(), &expr{Op: script.OpOpaque}))
			})
		}
		handler.List = append(handler.List, p.block())
		arms.List = append(arms.List, handler)
	}
	if p.Eat("finally") {
		return &expr{Op: script.OpBlock, List: []*expr{arms, p.block()}}
	}
	return arms
}
