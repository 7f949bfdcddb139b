package typescript

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax/script"
)

// sequence parses expressions that commas join.
func (p *parser) sequence() *expr {
	e := p.assignment()
	for p.Eat(",") {
		e = p.Finish(e.Start, &expr{Op: script.OpBinary, Text: ",", X: e, Y: p.assignment()})
	}
	return e
}

// arm parses what a colon ends.
func (p *parser) arm(parse func() *expr) *expr {
	outer := p.inArm
	p.inArm = true
	e := parse()
	p.inArm = outer
	return e
}

func (p *parser) assignment() *expr {
	start := p.Start()
	defer p.Leave()
	switch {
	case !p.Enter():
		return p.Broken(start)
	case p.startsArrow():
		return p.arrow()
	case p.Eat("yield"):
		p.generator = true
		if p.Eat("*"); p.Kind() == script.End || p.Kind() == script.Symbol || p.Peek(0).NewLine {
			return p.Finish(start, &expr{Op: script.OpOpaque})
		}
		return p.Finish(start, &expr{Op: script.OpOpaque, X: p.assignment()})
	}
	left := p.binary(0)
	if p.Eat("?") {
		choice := &expr{Op: script.OpChoose, X: left, Y: p.arm(p.assignment)}
		if !p.Eat(":") {
			return p.Broken(start, left, choice.Y)
		}
		choice.Z = p.assignment()
		return p.Finish(start, choice)
	}
	operator, length := p.operator()
	if !strings.HasSuffix(operator, "=") || precedence(operator) > 0 {
		return left
	}
	p.At += length
	value := p.assignment()
	if operator != "=" {
		value = p.Finish(start, &expr{Op: script.OpBinary, Text: strings.TrimSuffix(operator, "="), X: left, Y: value})
	}
	return p.Finish(start, declare(0, left, value))
}

// operator returns the operator that starts here, and how many tokens it takes.
func (p *parser) operator() (string, int) {
	if p.Kind() != script.Symbol && p.Kind() != script.Word {
		return "", 0
	}
	length := 1
	for p.Ahead(length-1) == ">" && length < 4 && p.Peek(length).Start == p.Peek(length-1).End && (p.Ahead(length) == ">" || p.Ahead(length) == "=") {
		length++
	}
	return p.Text[p.Start():p.Peek(length-1).End], length
}

func precedence(operator string) int {
	switch operator {
	case "??", "||":
		return 1
	case "&&":
		return 2
	case "|", "^", "&":
		return 3
	case "==", "!=", "===", "!==":
		return 4
	case "<", ">", "<=", ">=", "in", "instanceof", "as", "satisfies":
		return 5
	case "<<", ">>", ">>>":
		return 6
	case "+", "-":
		return 7
	case "*", "/", "%":
		return 8
	case "**":
		return 9
	}
	return 0
}

// binary parses operators that bind more tightly than the given precedence.
func (p *parser) binary(above int) *expr {
	start, left := p.Start(), p.unary()
	for {
		operator, length := p.operator()
		cast := operator == "as" || operator == "satisfies"
		if precedence(operator) <= above || operator == "in" && p.noIn || cast && p.Peek(0).NewLine {
			return left
		}
		if p.At += length; cast {
			p.skipType()
			left = p.Finish(start, &expr{Op: script.OpGroup, X: left})
		} else {
			left = p.Finish(start, &expr{Op: script.OpBinary, Text: operator, X: left, Y: p.binary(precedence(operator))})
		}
	}
}

func (p *parser) unary() *expr {
	start, op := p.Start(), script.OpOpaque
	defer p.Leave()
	if !p.Enter() {
		return p.Broken(start)
	}
	switch p.Ahead(0) {
	case "!":
		op = script.OpNot
	case "await":
		op = script.OpGroup
	case "delete":
		op = script.OpDelete
	case "+", "~", "typeof", "void":
	case "-":
		p.Next()
		return p.Finish(start, script.Negative(p.unary()))
	case "++", "--":
		p.Next()
		return p.Finish(start, declare(0, p.unary(), &expr{Op: script.OpOpaque}))
	case "<":
		if !p.typeArguments() {
			return p.Broken(start)
		}
		return p.Finish(start, &expr{Op: script.OpGroup, X: p.unary()})
	default:
		return p.postfix(p.primary(), true)
	}
	p.Next()
	return p.Finish(start, &expr{Op: op, X: p.unary()})
}

// postfix parses the members, and if allowed the calls, that follow an operand.
func (p *parser) postfix(e *expr, calls bool) *expr {
	for start := e.Start; ; e = p.Finish(start, e) {
		dotted := p.Eat(".") || p.Eat("?.")
		switch token := p.Peek(0); {
		case dotted && token.Kind == script.Word && (!token.NewLine || p.Ahead(1) != ":"):
			e = &expr{Op: script.OpMember, X: e, Y: script.StringAt(p.Next(), token)}
		case p.Is("["):
			e = &expr{Op: script.OpMember, X: e, Y: p.parenthesized()}
			if inner := e.Y.X; inner != nil {
				e.Y = inner
			}
		case calls && (p.Is("(") || p.typedCall()):
			e = p.arguments(&expr{Op: script.OpCall, X: e})
		case dotted:
			return p.Broken(start, e)
		case p.Is("`"):
			template := p.template()
			template.Flags |= script.Tagged
			e = &expr{Op: script.OpCall, X: e, List: []*expr{template}}
		case token.NewLine:
			return e
		case p.Eat("!"):
			e = &expr{Op: script.OpGroup, X: e}
		case p.Eat("++") || p.Eat("--"):
			e = declare(0, e, &expr{Op: script.OpOpaque})
		default:
			return e
		}
	}
}

// typedCall passes over type arguments if a call follows them.
func (p *parser) typedCall() bool {
	start := p.At
	if p.typeArguments() && p.Is("(") {
		return true
	}
	p.At = start
	return false
}

// items parses a bracketed list into e. If its brackets do not pair up, no level of it can be trusted.
func (p *parser) items(e *expr, parse func() *expr) *expr {
	start, paired := p.Start(), false
	p.bracketed(func() { paired = p.Items(e, parse) })
	if !paired {
		return p.Broken(start, e.X)
	}
	return p.Finish(start, e)
}

func (p *parser) arguments(call *expr) *expr {
	call = p.items(call, func() *expr {
		if p.Is(",") {
			return p.Broken(p.Start())
		}
		return p.element()
	})
	if call.Op == script.OpCall && call.Flags&script.Partial != 0 {
		// A literal that was closed too early spills its fields into the arguments.
		for i, argument := range call.List {
			call.List[i] = &expr{Op: script.OpBroken, Start: argument.Start, End: argument.End, List: []*expr{argument}}
		}
	}
	return call
}

func (p *parser) element() *expr {
	start := p.Start()
	switch {
	case p.Is(","):
		return p.Finish(start, &expr{Op: script.OpUndefined})
	case p.Eat("..."):
		return p.Finish(start, &expr{Op: script.OpSpread, X: p.assignment()})
	}
	return p.assignment()
}

// parenthesized parses the expression that the current opener encloses.
func (p *parser) parenthesized() *expr {
	start := p.Start()
	var inner *expr
	p.bracketed(func() { p.Inside(func() { inner = p.ended(p.sequence) }) })
	if inner == nil {
		return p.Broken(start)
	}
	return p.Finish(start, &expr{Op: script.OpGroup, X: inner})
}

func (p *parser) primary() *expr {
	start := p.Start()
	switch text := p.Ahead(0); {
	case p.Kind() == script.Word:
		return p.word()
	case p.Kind() == script.Digits:
		p.Next()
		return p.Finish(start, script.NumberExpr(text))
	case p.Kind() == script.Quoted:
		return p.quoted()
	case p.Kind() == script.Other:
		if p.Next(); text[0] == '/' {
			return p.Finish(start, &expr{Op: script.OpOpaque})
		}
	case text == "(":
		return p.parenthesized()
	case text == "[":
		return p.items(&expr{Op: script.OpArray}, p.element)
	case text == "{":
		return p.items(&expr{Op: script.OpObject}, p.field)
	case text == "`":
		return p.template()
	}
	return p.Broken(start)
}

func (p *parser) word() *expr {
	start := p.Start()
	switch text := p.Ahead(0); {
	case text == "function" || text == "async" && p.Ahead(1) == "function":
		return p.function()
	case text == "class":
		return p.class()
	case text == "new" && p.Ahead(1) != ".":
		defer p.Leave()
		if p.Next(); !p.Enter() {
			return p.Broken(start)
		}
		call := &expr{Op: script.OpCall, Flags: script.New, X: p.postfix(p.primary(), false)}
		if p.typeArguments(); !p.Is("(") {
			return p.Finish(start, &expr{Op: script.OpOpaque})
		}
		return p.Finish(start, p.arguments(call))
	case p.Peek(0).NewLine && p.Peek(1).Kind == script.Word && !p.Peek(1).NewLine && (text == "const" || text == "let" || text == "export"):
		// The next statement has begun, so an operand is missing.
		return p.Broken(start)
	}
	e := name(p.Next())
	switch e.Text {
	case "true", "false":
		e.Op = script.OpBool
	case "null":
		e.Op = script.OpNull
	case "undefined":
		e.Op = script.OpUndefined
	}
	return p.Finish(start, e)
}

func (p *parser) quoted() *expr {
	start, text := p.Start(), p.Next()
	value, certain := script.Escapes{}.Unescape(text[1 : len(text)-1])
	if !certain {
		return p.Finish(start, &expr{Op: script.OpTemplate, List: []*expr{{Op: script.OpHole}}})
	}
	return p.Finish(start, &expr{Op: script.OpString, Text: value})
}

func (p *parser) template() *expr {
	start, template := p.Start(), &expr{Op: script.OpTemplate}
	closed := p.Inside(func() {
		for p.Kind() != script.End {
			part := &expr{Op: script.OpHole}
			if token := p.Peek(0); token.Kind == script.Fragment {
				if text, certain := (script.Escapes{}).Unescape(p.Text[token.Start:token.End]); certain {
					part = script.StringAt(text, token)
				}
				p.Next()
			} else {
				part.X = p.parenthesized()
				part.Start, part.End = part.X.Start, part.X.End
			}
			template.List = append(template.List, part)
		}
	})
	switch {
	case !closed:
		return p.Broken(start)
	case len(template.List) == 1 && template.List[0].Op == script.OpString:
		template = template.List[0]
	}
	return p.Finish(start, template)
}

// key parses the name of a field or member.
func (p *parser) key() *expr {
	switch token := p.Peek(0); {
	case token.Kind == script.Word:
		return script.StringAt(p.Next(), token)
	case token.Kind == script.Quoted || token.Kind == script.Digits:
		return p.primary()
	case p.Is("["):
		return p.parenthesized()
	}
	return p.Broken(p.Start())
}

func (p *parser) field() *expr {
	start := p.Start()
	if p.Is("...") {
		return p.element()
	}
	flags, _ := p.modifiers()
	plain := p.Kind() == script.Word
	field := &expr{Op: script.OpField, Flags: flags, X: p.key()}
	switch {
	case p.Eat(":"):
		if p.Peek(0).NewLine && p.Ahead(1) == ":" {
			// The value is yet to be typed, and the next line has the next field.
			field.Y = p.Broken(p.LastEnd())
		} else {
			field.Y = p.assignment()
		}
	case p.Is("(") || p.Is("<"):
		field.Y = p.Finish(start, p.signatureAndBody(&expr{Op: script.OpFunction}))
	case plain:
		field.Flags |= script.Shorthand
		if field.Y = p.Finish(start, name(field.X.Text)); p.Eat("=") {
			field.Y = p.Finish(start, declare(0, field.Y, p.assignment()))
		}
	default:
		p.Mistakes++
		return nil
	}
	return p.Finish(start, field)
}
