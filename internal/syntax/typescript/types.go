package typescript

import "pulumi-k8s-lsp/internal/syntax/script"

// annotation passes over ": Type", if it is there.
func (p *parser) annotation() {
	if p.Eat(":") {
		p.skipType()
	}
}

// skipType passes over a type.
func (p *parser) skipType() {
	defer p.Leave()
	if !p.Enter() {
		return
	}
	for more := true; more; more = p.Is("|") || p.Is("&") {
		_ = p.Eat("|") || p.Eat("&")
		p.skipTypeOperand()
	}
	if p.Peek(0).NewLine {
		return
	}
	if p.Eat("is") {
		p.skipType()
	} else if p.Eat("extends") {
		if p.skipType(); p.Eat("?") {
			p.skipType()
			p.annotation()
		}
	}
}

func (p *parser) skipTypeOperand() {
	for prefix := true; prefix; {
		switch p.Ahead(0) {
		case "typeof", "keyof", "readonly", "unique", "infer", "asserts", "abstract", "new", "-":
			if prefix = p.Peek(1).Kind != script.Symbol && p.Peek(1).Kind != script.End; prefix {
				p.Next()
			}
		default:
			prefix = false
		}
	}
	p.typeArguments()
	switch kind := p.Kind(); {
	case p.Is("(") && p.FollowsGroup("=>") && p.holdsParameters():
		p.Skip()
		p.Next()
		p.skipType()
		return
	case kind == script.Symbol || kind == script.End:
		return
	case p.Eat("import"):
	}
	p.Skip()
	for {
		switch {
		case p.Eat("."):
			p.Next()
		case p.Is("[") && !p.Peek(0).NewLine:
			p.Skip()
		case p.Peek(0).NewLine || !p.typeArguments():
			return
		}
	}
}

// holdsParameters tells "(a: T) => U" from a return type in parentheses that an arrow follows.
func (p *parser) holdsParameters() bool {
	switch p.Ahead(1) {
	case ")", "...", "{", "[":
		return true
	}
	after := p.Ahead(2)
	return after == ":" || after == "," || after == "?" || after == ")"
}

// maxTypeTokens bounds the look ahead for the end of type arguments, not counting what is in brackets.
const maxTypeTokens = 256

// typeArguments passes over "<…>", if that is what starts here.
func (p *parser) typeArguments() bool {
	if !p.Is("<") {
		return false
	}
	start, depth := p.At, 0
	for i := 0; i < maxTypeTokens && p.Kind() != script.End; i++ {
		if p.Kind() == script.Symbol {
			switch p.Ahead(0) {
			case "<":
				depth++
			case ">":
				depth--
			case ",", ".", "|", "&", "?", ":", "=>", "=", "-", "...":
			default:
				i = maxTypeTokens
			}
		}
		if p.Skip(); depth == 0 {
			return true
		}
	}
	p.At = start
	return false
}
