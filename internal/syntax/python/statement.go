package python

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax/script"
)

// indent returns the column of the current token, which starts a line.
func (p *parser) indent() int {
	return p.Start() - strings.LastIndexAny(p.Text[:p.Start()], "\r\n") - 1
}

// line runs parse with the end set to that of the current logical line, and passes the line.
func (p *parser) line(parse func()) {
	start, limit := p.At, p.Limit
	for p.Skip(); p.Kind() != script.End && !p.Peek(0).NewLine; {
		p.Skip()
	}
	end := p.At
	p.At, p.Limit = start, end
	parse()
	p.At, p.Limit = end, limit
}

// suite parses the lines that are indented beyond a column.
func (p *parser) suite(beyond int) []*expr {
	defer p.Leave()
	var list []*expr
	for within := p.Enter(); within && p.Kind() != script.End && p.indent() > beyond; {
		first, indent := len(list), p.indent()
		list = p.statement(list)
		if p.Kind() == script.End || p.indent() <= indent && !p.strayLine() {
			continue
		}
		// Lines that are indented for no reason belong to a literal whose brackets went wrong.
		for _, statement := range list[first:] {
			switch {
			case statement.Op == script.OpAssign && statement.Flags&script.Lazy == 0 && statement.Y.Op != script.OpFunction && statement.Y.Op != script.OpClass:
				statement.Y = p.Broken(p.Start())
			case statement.Op == script.OpReturn:
				statement.X = p.Broken(p.Start())
			case statement.Op == script.OpCall || statement.Op == script.OpArray:
				*statement = *p.Broken(p.Start())
			}
		}
		for p.Kind() != script.End && (p.indent() > indent || p.strayLine()) {
			p.line(func() {})
		}
	}
	return list
}

func (p *parser) strayLine() bool {
	return p.Kind() == script.Symbol && strings.ContainsAny(p.Ahead(0), ")]},")
}

// clause parses a header line with head, and the body that follows its colon.
func (p *parser) clause(head func()) *expr {
	indent, body := p.indent(), &expr{Op: script.OpBlock}
	p.line(func() {
		p.Eat("async")
		p.Next()
		if head(); p.Eat(":") {
			body.List = p.simpleStatements(nil)
		}
	})
	body.List = append(body.List, p.suite(indent)...)
	return body
}

// continues reports whether the next line goes on with the statement at a column.
func (p *parser) continues(indent int, word string) bool { return p.Is(word) && p.indent() == indent }

func (p *parser) statement(list []*expr) []*expr {
	word := p.Ahead(0)
	if word == "async" {
		word = p.Ahead(1)
	}
	switch word {
	case "if":
		return append(list, p.branch())
	case "for", "while":
		return p.loop(list, word)
	case "try":
		return p.try(list)
	case "with":
		body := p.clause(func() { list = p.withItems(list) })
		return append(list, body)
	case "@", "def", "class":
		if definition := p.definition(); definition != nil {
			list = append(list, definition)
		}
		return list
	case "match":
		if p.startsMatch() {
			return append(list, p.match())
		}
	}
	p.line(func() { list = p.simpleStatements(list) })
	return list
}

func (p *parser) branch() *expr {
	indent, first := p.indent(), &expr{Op: script.OpIf}
	for current := first; ; current = current.Z {
		current.Y = p.clause(func() { current.X = p.expression() })
		if !p.continues(indent, "elif") {
			if p.continues(indent, "else") {
				current.Z = p.clause(func() {})
			}
			return first
		}
		current.Z = &expr{Op: script.OpIf}
	}
}

func (p *parser) loop(list []*expr, word string) []*expr {
	indent, loop := p.indent(), &expr{Op: script.OpLoop, Flags: script.Var}
	loop.Z = p.clause(func() {
		if word == "for" {
			loop.X = p.tuple(p.target)
			p.Eat("in")
		}
		loop.Y = p.tuple(p.element)
	})
	if list = append(list, loop); p.continues(indent, "else") {
		list = append(list, &expr{Op: script.OpIf, X: &expr{Op: script.OpOpaque}, Y: p.clause(func() {})})
	}
	return list
}

// skipHead passes over the rest of a header, up to its colon.
func (p *parser) skipHead() {
	for p.Kind() != script.End && !p.Is(":") {
		p.Skip()
	}
}

func (p *parser) try(list []*expr) []*expr {
	indent := p.indent()
	body := p.clause(p.skipHead)
	arms := &expr{Op: script.OpAny, List: []*expr{body}}
	for p.continues(indent, "except") {
		arms.List = append(arms.List, p.clause(p.skipHead))
	}
	if p.continues(indent, "else") {
		body.List = append(body.List, p.clause(p.skipHead))
	}
	if list = append(list, arms); p.continues(indent, "finally") {
		list = append(list, p.clause(p.skipHead))
	}
	return list
}

func (p *parser) withItems(list []*expr) []*expr {
	if p.Is("(") && p.FollowsGroup(":") {
		p.Inside(func() { list = p.withItems(list) })
		return list
	}
	for more := true; more && p.Kind() != script.End; more = p.Eat(",") {
		manager := &expr{Op: script.OpOpaque, X: p.expression()}
		if p.Eat("as") {
			manager = assign(p.target(), manager)
		}
		list = append(list, manager)
	}
	p.skipHead()
	return list
}

// startsMatch tells the statement from a variable of that name.
func (p *parser) startsMatch() bool {
	start, found := p.At, false
	p.line(func() { found = p.Limit-p.At > 2 && p.Ahead(p.Limit-p.At-1) == ":" })
	p.At = start
	return found
}

// match becomes conditions that inspect the subject in an unknown way.
func (p *parser) match() *expr {
	indent, subject := p.indent(), &expr{Op: script.OpOpaque}
	p.line(func() {
		p.Next()
		subject.X = p.tuple(p.element)
	})
	arms := &expr{Op: script.OpAny}
	for p.Is("case") && p.indent() > indent {
		arms.List = append(arms.List, p.clause(p.skipHead))
	}
	return &expr{Op: script.OpIf, X: subject, Y: arms}
}

func assign(target, value *expr) *expr {
	return &expr{Op: script.OpAssign, Flags: script.Var, X: target, Y: value}
}

func (p *parser) simpleStatements(list []*expr) []*expr {
	for more := true; more && p.Kind() != script.End; more = p.Eat(";") {
		switch p.Ahead(0) {
		case "import":
			list = p.importModules(list)
		case "from":
			list = p.importNames(list)
		case "global", "nonlocal":
			for p.Next(); p.Kind() == script.Word && p.outer != nil; p.Eat(",") {
				p.outer[p.Next()] = true
			}
		case "pass":
			p.Next()
		case "break", "continue":
			p.Next()
			list = append(list, &expr{Op: script.OpJump})
		case "raise":
			p.At = p.Limit
			list = append(list, &expr{Op: script.OpThrow})
		case "return":
			statement := &expr{Op: script.OpReturn}
			if p.Next(); p.Kind() != script.End && !p.Is(";") {
				statement.X = p.value()
			}
			list = append(list, statement)
		case "del":
			for p.Next(); p.Kind() == script.Word; p.Eat(",") {
				first := p.At
				if list = append(list, &expr{Op: script.OpDelete, X: p.target()}); p.At == first {
					break
				}
			}
		case "assert":
			p.Next()
			list = append(list, p.value())
		default:
			list = append(list, p.assignment())
		}
	}
	return list
}

// value parses the rest of a statement. If any is left over, it is not to be trusted.
func (p *parser) value() *expr {
	defer p.Leave()
	start, mistakes := p.Start(), p.Mistakes
	if !p.Enter() {
		return p.Broken(start)
	}
	e := p.tuple(p.element)
	if p.Eat("=") {
		return p.Finish(start, assign(e, p.value()))
	}
	if p.Kind() != script.End && !p.Is(";") || p.Mistakes > mistakes {
		return p.Broken(start)
	}
	return e
}

// assignment parses an expression, or an assignment of any form. An annotation alone gives a field without a value.
func (p *parser) assignment() *expr {
	start, first := p.Start(), p.At
	left := p.tuple(p.element)
	annotation := ""
	if p.Eat(":") {
		from := p.Start()
		p.expression()
		annotation = p.Text[from:max(from, p.LastEnd())]
		if p.Kind() == script.End && left.Op == script.OpName {
			return &expr{Op: script.OpField, Text: annotation, X: &expr{Op: script.OpString, Text: left.Text}}
		}
	}
	switch operator := p.Ahead(0); {
	case p.Eat("="):
		assigned := assign(left, p.value())
		assigned.Text = annotation
		return p.Finish(start, assigned)
	case p.Kind() == script.Symbol && strings.HasSuffix(operator, "="):
		p.Next()
		return p.Finish(start, &expr{Op: script.OpUpdate, Text: strings.TrimSuffix(operator, "="), X: left, Y: p.value()})
	case p.Kind() != script.End && !p.Is(";") || p.At == first:
		return p.Broken(start)
	}
	return left
}
