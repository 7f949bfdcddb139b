package python

import (
	"strings"

	"pulumi-k8s-lsp/internal/syntax/script"
)

// tuple parses one item, or several that commas join.
func (p *parser) tuple(item func() *expr) *expr {
	start, first := p.Start(), item()
	if !p.Is(",") {
		return first
	}
	tuple := &expr{Op: script.OpArray, List: []*expr{first}}
	for p.Eat(",") && p.Kind() != script.End && !p.Is("=") && !p.Is(":") && !p.Is("in") {
		tuple.List = append(tuple.List, item())
	}
	return p.Finish(start, tuple)
}

// target parses what a loop or "as" assigns to.
func (p *parser) target() *expr {
	if start := p.Start(); p.Eat("*") {
		return p.Finish(start, &expr{Op: script.OpSpread, X: p.postfix()})
	}
	return p.postfix()
}

func (p *parser) element() *expr {
	if start := p.Start(); p.Eat("*") {
		return p.Finish(start, &expr{Op: script.OpSpread, X: p.expression()})
	}
	return p.expression()
}

func (p *parser) expression() *expr {
	start := p.Start()
	defer p.Leave()
	switch {
	case !p.Enter():
		return p.Broken(start)
	case p.Is("lambda"):
		return p.lambda()
	case p.Eat("yield"):
		p.generator = true
		if p.Eat("from"); p.Kind() == script.End {
			return p.Finish(start, &expr{Op: script.OpOpaque})
		}
		return p.Finish(start, &expr{Op: script.OpOpaque, X: p.tuple(p.element)})
	}
	e := p.binary(0)
	if p.Eat(":=") {
		return p.Finish(start, assign(e, p.expression()))
	}
	if !p.Eat("if") {
		return e
	}
	choice := &expr{Op: script.OpChoose, X: p.binary(0), Y: e}
	if !p.Eat("else") {
		return p.Broken(start, e)
	}
	choice.Z = p.expression()
	return p.Finish(start, choice)
}

// The precedences that unary operators refer to.
const (
	belowComparison = 2
	belowPower      = 9
)

// operator returns the binary operator that starts here in the model's spelling, with its precedence.
func (p *parser) operator() (string, int) {
	switch text := p.Ahead(0); text {
	case "or":
		return "||", 1
	case "and":
		return "&&", 2
	case "is":
		return "==", 3
	case "not":
		if p.Ahead(1) == "in" {
			return "in", 3
		}
	case "==", "!=", "<", ">", "<=", ">=", "in":
		return text, 3
	case "|":
		return text, 4
	case "^", "&":
		return text, 5
	case "<<", ">>":
		return text, 6
	case "+", "-":
		return text, 7
	case "*", "/", "//", "%", "@":
		return text, 8
	case "**":
		return text, 10
	}
	return "", 0
}

// binary parses operators that bind more tightly than the given precedence.
func (p *parser) binary(above int) *expr {
	start, left := p.Start(), p.unary()
	for compared := false; ; {
		operator, precedence := p.operator()
		if precedence <= above {
			return left
		}
		negated := p.Eat("not")
		negated = p.Next() == "is" && p.Eat("not") || negated
		left = p.Finish(start, &expr{Op: script.OpBinary, Text: operator, X: left, Y: p.binary(precedence)})
		if precedence == belowComparison+1 {
			// "a < b < c" compares b twice, which the model cannot say.
			if compared {
				left.Op = script.OpOpaque
			}
			compared = true
		}
		if negated {
			left = p.Finish(start, &expr{Op: script.OpNot, X: left})
		}
	}
}

func (p *parser) unary() *expr {
	start := p.Start()
	defer p.Leave()
	switch {
	case !p.Enter():
		return p.Broken(start)
	case p.Eat("not"):
		return p.Finish(start, &expr{Op: script.OpNot, X: p.binary(belowComparison)})
	case p.Eat("-"):
		return p.Finish(start, script.Negative(p.binary(belowPower)))
	case p.Eat("+") || p.Eat("~"):
		return p.Finish(start, &expr{Op: script.OpOpaque, X: p.binary(belowPower)})
	case p.Eat("await"):
		return p.Finish(start, &expr{Op: script.OpGroup, X: p.unary()})
	}
	return p.postfix()
}

func (p *parser) postfix() *expr {
	start := p.Start()
	for e := p.primary(); ; e = p.Finish(start, e) {
		switch {
		case p.Eat("."):
			token := p.Peek(0)
			if token.Kind != script.Word || token.NewLine && p.Ahead(1) == "=" {
				return p.Broken(start, e)
			}
			if name := p.Next(); e.Op != script.OpName || e.Text != "super" || name != "__init__" {
				e = &expr{Op: script.OpMember, X: e, Y: script.StringAt(name, token)}
			}
		case p.Is("(") && e.Op == script.OpName && e.Text == "super" && p.Tokens[p.At-1].End == int32(start+len("super")):
			p.Skip()
		case p.Is("("):
			e = p.call(e)
		case p.Is("["):
			e = p.subscript(e)
		default:
			return e
		}
	}
}

func (p *parser) subscript(holder *expr) *expr {
	start, e := p.Start(), &expr{Op: script.OpOpaque, X: holder}
	closed := p.Inside(func() {
		if p.Is(":") {
			return
		}
		if key := p.tuple(p.element); p.Kind() == script.End {
			e.Op, e.Y = script.OpMember, key
		}
	})
	if !closed {
		return p.Broken(start, holder)
	}
	return e
}

// items parses a bracketed list into e. If its brackets do not pair up, no level of it can be trusted.
func (p *parser) items(e *expr, parse func() *expr) *expr {
	start := p.Start()
	if !p.Items(e, parse) {
		return p.Broken(start)
	}
	return p.Finish(start, e)
}

func (p *parser) call(callee *expr) *expr {
	call := p.items(&expr{Op: script.OpCall, X: callee}, p.argument)
	// A dict that was closed too early spills its fields among the positional arguments.
	keyword := false
	for _, argument := range call.List {
		named := argument.Op == script.OpField || argument.Op == script.OpSpread
		if argument.Op == script.OpBroken && keyword && p.Text[min(argument.Start, len(p.Text)-1)] == '"' {
			return p.Broken(call.Start)
		}
		keyword = keyword || named
	}
	return call
}

func (p *parser) argument() *expr {
	start, token := p.Start(), p.Peek(0)
	switch {
	case p.Eat("**"):
		return p.Finish(start, &expr{Op: script.OpSpread, Flags: script.Keys, X: p.expression()})
	case token.Kind != script.Word || p.Ahead(1) != "=":
		return p.comprehension(p.element(), 0)
	}
	field := &expr{Op: script.OpField, X: script.StringAt(p.Next(), token)}
	p.Next()
	field.Y = p.fieldValue("=")
	return p.Finish(start, field)
}

// fieldValue parses a value, unless it is yet to be typed and the next line has the next field.
func (p *parser) fieldValue(separator string) *expr {
	if p.Peek(0).NewLine && p.Ahead(1) == separator && !p.Is("lambda") {
		return p.Broken(p.LastEnd())
	}
	return p.expression()
}

// comprehension parses the clauses after an item, if there are any.
func (p *parser) comprehension(item *expr, flags script.Flags) *expr {
	if !p.Is("for") && !p.Is("async") {
		return item
	}
	collect := &expr{Op: script.OpCollect, Flags: flags}
	body := &collect.X
	for {
		switch p.Eat("async"); {
		case p.Eat("for"):
			loop := &expr{Op: script.OpLoop, Flags: script.Let, X: p.tuple(p.target)}
			p.Eat("in")
			loop.Y = p.binary(0)
			*body, body = loop, &loop.Z
		case p.Eat("if"):
			filter := &expr{Op: script.OpIf, X: p.binary(0)}
			*body, body = filter, &filter.Y
		default:
			*body = &expr{Op: script.OpYield, X: item}
			return p.Finish(item.Start, collect)
		}
	}
}

func (p *parser) primary() *expr {
	start := p.Start()
	switch text := p.Ahead(0); {
	case p.Kind() == script.Word:
		return p.word()
	case p.Kind() == script.Digits:
		p.Next()
		return p.Finish(start, script.NumberExpr(text))
	case p.startsString():
		return p.strings()
	case text == "(" || text == "[":
		return p.sequence()
	case text == "{":
		return p.braces()
	case p.Eat("..."):
		return p.Finish(start, &expr{Op: script.OpOpaque})
	case p.Kind() == script.Other:
		p.Next()
	}
	return p.Broken(start)
}

func (p *parser) word() *expr {
	start, e := p.Start(), &expr{Op: script.OpName, Text: p.Ahead(0)}
	switch e.Text {
	case "True", "False":
		e.Op, e.Text = script.OpBool, strings.ToLower(e.Text)
	case "None":
		e.Op = script.OpNull
	case "if", "else", "for", "in", "is", "and", "or", "as":
		return p.Broken(start)
	}
	if p.Next(); p.outer[e.Text] {
		e.Flags |= script.Outer
	}
	return p.Finish(start, e)
}

// sequence parses a list, a tuple, or an expression in parentheses.
func (p *parser) sequence() *expr {
	round, generated := p.Is("("), false
	e := p.items(&expr{Op: script.OpArray}, func() *expr {
		item := p.element()
		whole := p.comprehension(item, 0)
		generated = whole != item
		return whole
	})
	if e.Op == script.OpArray && len(e.List) == 1 && (generated || round && p.Text[p.Tokens[p.At-2].Start] != ',') {
		return &expr{Op: script.OpGroup, Start: e.Start, End: e.End, X: e.List[0]}
	}
	return e
}

// braces parses a dict or a set.
func (p *parser) braces() *expr {
	var generated *expr
	keyless := 0
	e := p.items(&expr{Op: script.OpObject}, func() *expr {
		start := p.Start()
		if p.Eat("**") {
			return p.Finish(start, &expr{Op: script.OpSpread, X: p.expression()})
		}
		key := p.element()
		if !p.Eat(":") {
			p.comprehension(key, 0)
			keyless++
			return nil
		}
		field := p.Finish(start, &expr{Op: script.OpField, X: key, Y: p.fieldValue(":")})
		if whole := p.comprehension(field, script.Keys); whole != field {
			generated = whole
		}
		return field
	})
	switch {
	case generated != nil:
		return &expr{Op: script.OpGroup, Start: e.Start, End: e.End, X: generated}
	case keyless > 0 && len(e.List) == 0:
		e.Op = script.OpOpaque
	case keyless > 0:
		e.Flags |= script.Partial
	}
	return e
}
