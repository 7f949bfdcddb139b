package typescript

import (
	"strconv"

	"pulumi-k8s-lsp/internal/syntax/script"
)

// newTemporary returns a name that no program can use.
func (p *parser) newTemporary() *expr {
	p.temporary++
	return name(" " + strconv.Itoa(p.temporary))
}

// pattern parses a name, or a literal that takes a value apart.
func (p *parser) pattern() *expr {
	if p.Kind() == script.Word || p.Is("{") || p.Is("[") {
		return p.primary()
	}
	return p.Broken(p.Start())
}

func (p *parser) decorators() {
	for p.Eat("@") {
		for p.Next(); p.Eat("."); {
			p.Next()
		}
		if p.Is("(") {
			p.Skip()
		}
	}
}

// function parses one that starts with the keyword. A mere signature has no body.
func (p *parser) function() *expr {
	start, function := p.Start(), &expr{Op: script.OpFunction}
	p.Eat("async")
	p.Next()
	p.Eat("*")
	if p.Kind() == script.Word {
		function.Text = p.Next()
	}
	return p.Finish(start, p.signatureAndBody(function))
}

func (p *parser) signatureAndBody(function *expr) *expr {
	p.parameters(function)
	if p.annotation(); p.Is("{") {
		p.body(function, p.block)
	}
	return function
}

func (p *parser) body(function *expr, parse func() *expr) {
	outer := p.generator
	p.generator = false
	if function.Y = parse(); p.generator {
		function.Flags |= script.Obscure
	}
	p.generator = outer
}

func (p *parser) parameters(function *expr) {
	if p.typeArguments(); !p.Is("(") {
		p.Mistakes++
		return
	}
	p.Items(function, func() *expr {
		p.decorators()
		var flags script.Flags
		for isModifier(p.Ahead(0)) && p.Peek(1).Kind == script.Word {
			p.Next()
			flags = script.Property
		}
		spread := p.Eat("...")
		parameter := p.pattern()
		p.Eat("?")
		switch p.annotation(); {
		case parameter.Text == "this":
			return nil
		case spread:
			parameter = &expr{Op: script.OpSpread, X: parameter}
		case p.Eat("="):
			parameter = &expr{Op: script.OpDefault, X: parameter, Y: p.assignment()}
		}
		parameter.Flags |= flags
		return parameter
	})
	if function.Flags&script.Partial != 0 {
		function.Flags |= script.Obscure
	}
}

func isModifier(word string) bool {
	switch word {
	case "public", "private", "protected", "readonly", "override", "abstract", "declare", "accessor", "static", "async", "get", "set":
		return true
	}
	return false
}

// startsArrow looks ahead for the arrow of a function that starts here.
func (p *parser) startsArrow() bool {
	start, mistakes := p.At, p.Mistakes
	defer func() { p.At, p.Mistakes = start, mistakes }()
	if p.Is("async") && p.Ahead(1) != "=>" && !p.Peek(1).NewLine {
		p.Next()
	}
	if p.Kind() == script.Word {
		return p.Ahead(1) == "=>"
	}
	if p.typeArguments(); !p.Is("(") || p.Peek(0).Match == 0 {
		return false
	}
	// In "a ? (b) : c => d" the colon is the conditional's, unless the parentheses hold a typed parameter.
	typed := p.Ahead(2) == ":" || p.Ahead(1) == ")"
	if p.Skip(); !p.inArm || typed {
		p.annotation()
	}
	return p.Is("=>")
}

func (p *parser) arrow() *expr {
	start, function := p.Start(), &expr{Op: script.OpFunction, Flags: script.Arrow}
	if p.Ahead(1) != "=>" {
		p.Eat("async")
	}
	if p.Kind() == script.Word {
		function.List = []*expr{p.primary()}
	} else {
		p.parameters(function)
		p.annotation()
	}
	p.Eat("=>")
	p.body(function, func() *expr {
		if p.Is("{") {
			return p.block()
		}
		return &expr{Op: script.OpReturn, X: p.assignment()}
	})
	return p.Finish(start, function)
}

func (p *parser) class() *expr {
	start, class := p.Start(), &expr{Op: script.OpClass}
	p.Eat("abstract")
	p.Next()
	if p.Kind() == script.Word && !p.Is("extends") && !p.Is("implements") {
		class.Text = p.Next()
	}
	if p.typeArguments(); p.Eat("extends") {
		class.X = p.postfix(p.primary(), true)
		p.typeArguments()
	}
	for p.Eat("implements") || p.Eat(",") {
		p.skipType()
	}
	if !p.Is("{") {
		return p.Broken(start)
	}
	members := func() {
		for p.Kind() != script.End {
			first := p.At
			if member := p.classMember(); member != nil {
				class.List = append(class.List, member)
			}
			if p.At == first {
				p.Skip()
			}
		}
	}
	if !p.Inside(members) {
		members()
	}
	return p.Finish(start, class)
}

// modifiers passes over the words before a member's name. It reports whether one is "set".
func (p *parser) modifiers() (flags script.Flags, setter bool) {
	for isModifier(p.Ahead(0)) && !p.Peek(1).NewLine {
		if kind, next := p.Peek(1).Kind, p.Ahead(1); kind != script.Word && kind != script.Quoted && next != "[" && next != "*" && next != "{" {
			break
		}
		switch p.Next() {
		case "static":
			flags |= script.Static
		case "get":
			flags |= script.Getter
		case "set":
			setter = true
		}
	}
	p.Eat("*")
	return flags, setter
}

func (p *parser) classMember() *expr {
	p.decorators()
	start := p.Start()
	flags, setter := p.modifiers()
	if p.Is("{") {
		return p.block()
	}
	if p.Kind() == script.Symbol {
		return nil
	}
	member := &expr{Op: script.OpField, Flags: flags, X: p.key()}
	_ = p.Eat("?") || p.Eat("!")
	if p.Is("(") || p.Is("<") {
		member.Y = p.Finish(start, p.signatureAndBody(&expr{Op: script.OpFunction, Flags: flags, Text: member.X.Text}))
		if member.Y.Y == nil || setter {
			return nil
		}
	} else if p.annotation(); p.Eat("=") {
		member.Y = p.ended(p.assignment)
	}
	return p.Finish(start, member)
}
